"""Fit the weights of the dictionary's traits, and print them for `text/english/spelling.py`.

python scripts/fit_spelling.py data

The training sets show which word was meant. The embedded model has learnt them, so what its own edits are
worth, and how often a rare word is right, comes from the development sets and from clean text, some of
which is given a typist's slips.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import regex
import torch

from emendo.corpus.pairs import Pair
from emendo.pseudo.spelling import SpellingNoise
from emendo.runtime.changes import changes_to
from emendo.runtime.description import EMBEDDED
from emendo.runtime.exported import ExportedEngine
from emendo.text.alignment import differences
from emendo.text.english.readings import Traits, respellable
from emendo.text.english.spelling import contenders
from emendo.text.passages import Scored
from emendo.training.config import CorpusConfig
from emendo.training.corpora import read_corpus

LEARNT = ["wi_locness/json/*.train.json", "fce/json/fce.train.json"]
PROSE = "clean/edited-prose.txt"
# With how many times a word that is right counts. Learners use far less jargon than other writers.
UNSEEN = [
    (CorpusConfig(path="wi_locness/json/*.dev.json"), 1),
    (CorpusConfig(path="fce/json/fce.dev.json"), 1),
    (CorpusConfig(path=PROSE, clean=True), 6),
    (CorpusConfig(path="mono/[bos]*.txt.xz", clean=True, exclude=PROSE, sample=40_000), 3),
    (CorpusConfig(path="mono/wiki*.txt.xz", clean=True, exclude=PROSE, sample=20_000), 3),
    # Unlike the two above, this gave the lexicon none of its jargon.
    (CorpusConfig(path="cweb/*.dev.source", clean=True), 15),
]
# A typist's slips stand alone in fluent text, unlike a learner's.
MISTYPED = [
    CorpusConfig(path=f"mono/{files}.txt.xz", clean=True, exclude=PROSE, sample=sample)
    for files, sample in {"[bos]*": 2500, "[ct]*": 1500, "wiki*": 1000}.items()
]
LOST_SPACES, LOST_APOSTROPHES = 0.2, 0.4
# Editors miss slips, so a word that they left may yet be wrong.
OVERLOOKED = 0.2
# A slip that is missed costs more than a rare word that is queried.
SLIP_WEIGHT = 2.5
NOISE = SpellingNoise(rate=1)
RIDGE = 0.1


class Example(NamedTuple):
    traits: list[Traits]
    right: Sequence[float]
    weight: float


def judged(pair: Pair, changes: Sequence[Scored]) -> Iterator[tuple[list[Traits], list[bool], bool]]:
    """For each rare word, its readings' traits, which of them the target has, and whether it is untouched."""
    for word, traits in contenders(pair.source, changes):
        edits = [edit for edit in differences(*pair) if edit.start < word.end() and word.start() < edit.end]
        written = " ".join(pair.target[edit.target_start : edit.target_end] for edit in edits)
        words = " ".join(["", *regex.findall(r"\w+(?:'\w+)?", written.lower()), ""])
        right = [f" {reading.lower()} " in words for reading in traits][:-1]
        # The last is the word as it stands, which is also the best answer if no other is right.
        yield list(traits.values()), [*right, not any(right)], not edits


def mistyped(sentence: str, rng: Random) -> Pair:
    if "'s " in sentence and rng.random() < LOST_APOSTROPHES:
        return Pair(sentence.replace("'s ", "s ", 1), sentence)
    word = rng.choice(list(regex.finditer(r"(\w+)( ?)", sentence)))
    wrong = word[1] if rng.random() < LOST_SPACES else NOISE.misspelt(word[1], rng) + word[2]
    return Pair(sentence[: word.start()] + wrong + sentence[word.end() :], sentence)


def unseen(data: Path) -> Iterator[tuple[list[Pair], float]]:
    for corpus, weight in UNSEEN:
        yield list(read_corpus(corpus, data, seed=0)), weight
    rng = Random(0)
    for corpus in MISTYPED:
        yield [mistyped(pair.target, rng) for pair in read_corpus(corpus, data, seed=1)], 1


def examples(data: Path) -> Iterator[Example]:
    for path in LEARNT:
        for pair in read_corpus(CorpusConfig(path=path), data, seed=0):
            for traits, right, _ in judged(pair, []):
                if not right[-1]:
                    yield Example(traits[:-1], right[:-1], 1)
    engine = ExportedEngine(EMBEDDED)
    for every, weight in unseen(data):
        pairs = [pair for pair in every if any(respellable(pair.source))]
        for pair, written in zip(pairs, changes_to(engine, [pair.source for pair in pairs]), strict=True):
            for traits, right, untouched in judged(pair, [one.scored for one in written]):
                left = [OVERLOOKED] * (len(right) - 1) + [1]
                yield Example(traits, left, weight) if untouched else Example(traits, right, SLIP_WEIGHT)


def fit(examples: list[Example]) -> Traits:
    rows = [traits for example in examples for traits in example.traits]
    names = sorted({name for row in rows for name in row})
    values = torch.tensor([[row.get(name, 0) for name in names] for row in rows], dtype=torch.double)
    owners = torch.tensor([number for number, example in enumerate(examples) for _ in example.traits])
    right = torch.tensor([right for example in examples for right in example.right])
    counts = torch.tensor([example.weight for example in examples], dtype=torch.double)
    weights = torch.zeros(len(names), dtype=torch.double, requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        odds = (values @ weights).exp()
        every, good = (torch.zeros_like(counts).index_add(0, owners, part) for part in (odds, odds * right))
        value = counts @ (every / good).log() + RIDGE * weights.square().sum()
        value.backward()
        return value

    optimizer.step(loss)
    return {name: round(weight, 2) for name, weight in zip(names, weights.tolist(), strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    print(json.dumps(fit(list(examples(parser.parse_args().data))), indent=4))


if __name__ == "__main__":
    main()
