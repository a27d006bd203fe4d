"""Time Emendo beside other correctors, in one run, on sentences that nothing was tuned on.

python benchmarks/speed.py data [--harper FOLDER]

Needs the `train` extra and `pip install ctranslate2`.
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

import engines
import torch

from emendo.corpus.m2 import M2Sentence, format_m2, read_m2
from emendo.corpus.parallel import corpus_lines
from emendo.models.folder import load
from emendo.runtime.description import EMBEDDED
from emendo.scoring.m2 import M2
from emendo.studies.pipeline.decoding import retokenize
from emendo.text.tokenized import detokenize

JOBS = "one sentence at a time", "a file of learner text", "a file of edited prose"
ONE_BY_ONE = 40
WARM_UP = 64


def milliseconds(system: engines.System, batches: list[list[str]]) -> tuple[float, list[str]]:
    """The time for a sentence, and the output."""
    system(["This sentence warm the system up."])
    start = time.perf_counter()
    output = [text for batch in batches for text in system(batch)]
    return (time.perf_counter() - start) * 1000 / len(output), output


def f_score(gold: list[M2Sentence], output: list[str]) -> float:
    """M² of natural text, whose changes are carried back to the gold file's tokens."""
    lines = [retokenize(sentence.source, text, False) for sentence, text in zip(gold, output, strict=True)]
    return 100 * M2(format_m2(gold).splitlines()).score(lines).f


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--harper", type=Path, help="a folder in which `npm install harper.js` was run")
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    torch.set_num_threads(args.threads)

    conll = read_m2(args.data / "conll14/official-2014.combined.m2")
    gold, others = conll[::2], [detokenize(sentence.source, False) for sentence in conll[1::2][:WARM_UP]]
    learner = [detokenize(sentence.source, False) for sentence in gold]
    prose = random.Random(0).sample(list(corpus_lines(args.data / "mono/wikinews.txt.xz")), len(learner))
    jobs = [[[text] for text in learner[:: len(learner) // ONE_BY_ONE]], [learner], [prose]]

    print(f"| ms a sentence | {' | '.join(JOBS)} | F0.5 |\n|---|--:|--:|--:|--:|")
    ours: list[float] = []

    def row(name: str, *systems: engines.System) -> None:
        """With two systems, the first takes the single sentences and the second the files."""
        systems[-1](others)  # No engine's time includes loading its workers.
        results = [milliseconds(systems[-bool(number)], job) for number, job in enumerate(jobs)]
        times = [taken for taken, _ in results]
        cells = [
            f"{taken:.1f}" + (f" ({taken / ours[job]:.2f}x)" if ours else "")
            for job, taken in enumerate(times)
        ]
        print(f"| {name} | {' | '.join(cells)} | {f_score(gold, results[1][1]):.1f} |", flush=True)
        ours.extend([] if ours else times)

    row("Emendo", engines.ours(args.threads))
    # CTranslate2's converter scales a model's weights in place, so each engine loads its own.
    models = {"BART-base": engines.with_full_vocabulary(), "our trimmed weights": load(EMBEDDED)}
    for name, model in models.items():
        with tempfile.TemporaryDirectory() as folder:
            settings = engines.ctranslate2_settings(model, Path(folder) / "model", args.threads)
        best = min(settings, key=lambda setting: milliseconds(settings[setting], [learner])[0])
        row(f"CTranslate2 int8, {name} ({best})", next(iter(settings.values())), settings[best])
    row("transformers `generate`, fp32", engines.transformers_generate(load(EMBEDDED)))
    if args.harper:
        row("Harper (rules, one thread)", engines.harper(args.harper))


if __name__ == "__main__":
    main()
