"""Time Emendo beside other correctors, in one run, on sentences that nothing was tuned on.

python benchmarks/speed.py data [--harper FOLDER]

Needs the `train` extra and `pip install ctranslate2`.
"""

import argparse
import random
import tempfile
import time
from collections import defaultdict
from itertools import product
from pathlib import Path
from statistics import median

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
SLOW = "transformers `generate`, fp32"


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
    parser.add_argument("--rounds", type=int, default=5, help="a time is the median of so many")
    args = parser.parse_args()
    torch.set_num_threads(args.threads)

    conll = read_m2(args.data / "conll14/official-2014.combined.m2")
    gold, others = conll[::2], [detokenize(sentence.source, False) for sentence in conll[1::2][:WARM_UP]]
    learner = [detokenize(sentence.source, False) for sentence in gold]
    prose = random.Random(0).sample(list(corpus_lines(args.data / "mono/wikinews.txt.xz")), len(learner))
    jobs = [[[text] for text in learner[:: len(learner) // ONE_BY_ONE]], [learner], [prose]]

    # For each engine, the system that takes each job.
    systems = {"Emendo": [engines.ours(args.threads)] * len(jobs)}
    # CTranslate2's converter scales a model's weights in place, so each engine loads its own.
    models = {"BART-base": engines.with_full_vocabulary(), "our trimmed weights": load(EMBEDDED)}
    for name, model in models.items():
        with tempfile.TemporaryDirectory() as folder:
            settings = engines.ctranslate2_settings(model, Path(folder) / "model", args.threads)
        best = min(settings, key=lambda setting: milliseconds(settings[setting], [learner])[0])
        single = next(iter(settings.values()))
        systems[f"CTranslate2 int8, {name} ({best})"] = [single, settings[best], settings[best]]
    if args.harper:
        systems["Harper (rules, one thread)"] = [engines.harper(args.harper)] * len(jobs)
    systems[SLOW] = [engines.transformers_generate(load(EMBEDDED))] * len(jobs)
    for own in systems.values():
        own[-1](others)  # No engine's time includes loading its workers.

    # The engines take turns, since a shared machine's speed drifts.
    runs = defaultdict(list)
    for (job, batches), turn, name in product(enumerate(jobs), range(args.rounds), systems):
        if name != SLOW or not turn:
            runs[name, job].append(milliseconds(systems[name][job], batches))

    print(f"| ms a sentence | {' | '.join(JOBS)} | F0.5 |\n|---|--:|--:|--:|--:|")
    times = {key: median(taken for taken, _ in some) for key, some in runs.items()}
    for name in systems:
        cells = [f"{times[name, job]:.1f}" for job in range(len(jobs))]
        if name != "Emendo":
            cells = [f"{cell} ({times[name, j] / times['Emendo', j]:.2f}x)" for j, cell in enumerate(cells)]
        print(f"| {name} | {' | '.join(cells)} | {f_score(gold, runs[name, 1][0][1]):.1f} |")


if __name__ == "__main__":
    main()
