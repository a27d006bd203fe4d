"""Fit an exported model's confidence, choose each level's threshold, and write both into its description.

python scripts/calibrate.py MODEL data

The model has learnt its training sets, so they give only the precedents. Which edits are right comes from the
development sets, and from clean text, where none is. The default level takes the threshold with the best F0.5
on BEA-dev that leaves nearly all the edited prose alone; the thorough level, that with the best GLEU on
JFLEG dev.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

import emendo
from emendo.corpus.m2 import format_m2
from emendo.files import read_lines
from emendo.runtime.changes import changes_to
from emendo.runtime.confidence import precedent, traits
from emendo.runtime.description import Calibration
from emendo.runtime.drafts import Search
from emendo.runtime.engine import Hypothesis
from emendo.runtime.exported import ExportedEngine
from emendo.scoring.errant import Errant
from emendo.scoring.gleu import Gleu
from emendo.studies.judging import Judged, judge
from emendo.text.alignment import differences
from emendo.training.config import CorpusConfig
from emendo.training.corpora import read_corpus

LEARNT = ["wi_locness/json/*.train.json", "fce/json/fce.train.json"]
PROSE = "clean/edited-prose.txt"
CLEAN = CorpusConfig(path="mono/[bcost]*.txt.xz", clean=True, exclude=PROSE, sample=8000)
# How many times an edit counts in the fit. JFLEG's four references count fewer sound edits as wrong.
COUNTS = {"bea": 1, "jfleg": 3, "fce": 0.5, "web": 0.5, "clean": 1}
LONGEST_PRECEDENT = 4
RIDGE = 2
THRESHOLDS = {"default": np.arange(0.36, 0.56, 0.02), "thorough": np.arange(0, 0.25, 0.05)}
# The aim is 5%, and another processor rounds a few edits the other way.
MOST_PROSE_CHANGED = 0.047


class Example(NamedTuple):
    traits: dict[str, float]
    right: bool
    weight: float


class Remembering(ExportedEngine):
    """Decodes a source once, however the description changes."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.known: dict[tuple[Search, tuple[int, ...]], Hypothesis] = {}

    def generate(self, sources: Sequence[list[int]]) -> list[Hypothesis]:
        keys = [(self._search, tuple(source)) for source in sources]
        new = [key for key in keys if key not in self.known]
        self.known.update(zip(new, super().generate([list(source) for _, source in new]), strict=True))
        return [self.known[key] for key in keys]


def precedents(data: Path) -> list[str]:
    counts = Counter(
        precedent(source[start:end], target[target_start:target_end])
        for path in LEARNT
        for source, target in read_corpus(CorpusConfig(path=path), data, seed=0)
        for start, end, target_start, target_end in differences(source, target)
    )
    bands: list[list[str]] = [[] for _ in range(max(counts.values()).bit_length())]
    for change, count in sorted(counts.items()):
        if len(change.replace(">", " ").split()) <= LONGEST_PRECEDENT:
            bands[count.bit_length() - 1].append(change)
    return ["\t".join(band) for band in bands[1:]]


def examples(
    engine: Remembering, calibration: Calibration, judged: dict[str, list[Judged]]
) -> Iterator[Example]:
    """An uncalibrated edit is known by its confidence. That of a rule matches none of the model's changes."""
    sentences = [engine.tokenizer.decode(source).strip() for _, source in engine.known]
    changes = {
        written.scored[1]: (sentence, every, written)
        for sentence, every in zip(sentences, changes_to(engine, sentences), strict=True)
        for written in every
    }
    for name, some in judged.items():
        for edit, right, _ in some:
            if change := changes.get(edit.confidence):
                yield Example(traits(calibration, *change, edit.category), right, COUNTS[name])


def fit(examples: list[Example]) -> dict[str, float]:
    names = sorted({name for example in examples for name in example.traits})
    values = torch.tensor([[float(example.traits.get(name, 0)) for name in names] for example in examples])
    right, counts = torch.tensor([[float(example.right), example.weight] for example in examples]).T
    weights = torch.zeros(len(names), requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=500, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        misfit = torch.nn.functional.binary_cross_entropy_with_logits(
            values @ weights, right, counts, reduction="sum"
        )
        value = misfit + RIDGE * weights.square().sum()
        value.backward()
        return value

    optimizer.step(loss)
    return {name: round(weight, 3) for name, weight in zip(names, weights.tolist(), strict=True)}


def scorer_of_parallel_text(like: Errant, source: Path, references: list[Path]) -> Errant:
    sentences, *rewrites = ([line.split() for line in read_lines(path)] for path in [source, *references])
    extracted = like.extractor.extract(sentences, [(source.name, rewrite) for rewrite in rewrites])
    return Errant(format_m2(extracted).splitlines(), extractor=like.extractor)


def corrected(corrector: emendo.Corrector, errant: Errant) -> list[str]:
    text = "\n".join(sentence.source for sentence in errant.gold.sentences)
    return corrector.correct(text, "tokenized").text.split("\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("data", type=Path)
    args = parser.parse_args()
    data, engine = args.data, Remembering(args.model)
    model, jfleg = engine.description, data / "jfleg/dev.src"
    references = [jfleg.with_suffix(f".ref{number}") for number in range(4)]
    bea, gleu = Errant(data / "wi_locness/m2/ABCN.dev.gold.bea19.m2"), Gleu(jfleg, references)
    fluent = scorer_of_parallel_text(bea, jfleg, references)
    fce = scorer_of_parallel_text(bea, data / "fce/derived/fce.dev.src", [data / "fce/derived/fce.dev.tgt"])
    web = [Errant(data / f"cweb/CWEB-{part}.dev.m2", extractor=bea.extractor) for part in "GS"]
    clean, prose = [pair.source for pair in read_corpus(CLEAN, data, seed=0)], read_lines(data / PROSE)

    model.calibration = None
    eager = emendo.Corrector(engine, min_confidence=0)
    judged = {
        name: [one for errant in scorers for one in judge(eager, errant)]
        for name, scorers in {"bea": [bea], "jfleg": [fluent], "fce": [fce], "web": web}.items()
    }
    judged["clean"] = [Judged(e, False, "") for r in eager.correct_many(clean, "lines") for e in r.edits]
    calibration = Calibration(weights={}, precedents=precedents(data))
    calibration.weights = fit(list(examples(engine, calibration, judged)))
    model.calibration = calibration
    default = emendo.Corrector(engine)

    def merit(level: str, threshold: float) -> float:
        model.thresholds[level] = {"*": threshold}
        print(f"{level} at {threshold}: ", end="")
        if level == "thorough":
            score = gleu.score(corrected(default.with_options(level=level), fluent)).gleu
            print(f"GLEU {100 * score:.2f}")
            return score
        changed = sum(bool(result.edits) for result in default.correct_many(prose, "lines")) / len(prose)
        score = bea.score(corrected(default, bea)).f
        print(f"prose changed {changed:.1%}, F0.5 {100 * score:.2f}")
        return score if changed <= MOST_PROSE_CHANGED else -changed

    for level, thresholds in THRESHOLDS.items():
        merits = {threshold: merit(level, threshold) for threshold in thresholds.round(2).tolist()}
        model.thresholds[level] = {"*": max(merits, key=merits.__getitem__)}
    model.save(args.model)


if __name__ == "__main__":
    main()
