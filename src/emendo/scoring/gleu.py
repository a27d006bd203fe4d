"""GLEU (Napoles et al. 2016), with the values that JFLEG's script gives on Python 2."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from emendo.errors import EmendoError
from emendo.scoring.inputs import Input, Sentences, load, split_parallel, split_plain, warn
from emendo.scoring.signature import digest, signature

ORDER = 4
DRAWS = 500

NGram = tuple[str, ...]
# [sentence, reference, statistic]: the two lengths, then each order's matches, then each order's n-grams.
GleuStats = NDArray[np.int64]


@dataclass(frozen=True)
class GleuScore:
    """The mean and the standard deviation over draws of one reference a sentence."""

    gleu: float
    std: float
    signature: str

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


class Gleu:
    """Scores hypotheses against one source and its references."""

    def __init__(self, source: Input, references: Sequence[Input]) -> None:
        self.source = load(source, "source")
        self.sources = split_plain(self.source)
        if not any(self.sources):
            raise EmendoError(f"{self.source.name} holds no sentences")
        if not references:
            raise EmendoError("GLEU needs at least one reference")
        while not self.sources[-1]:
            self.sources.pop()
        texts = [load(reference, f"reference {number}") for number, reference in enumerate(references)]
        self.references = [split_parallel(text, self.sources, self.source.name) for text in texts]
        self.signature = signature(
            "gleu",
            "+".join(digest(text.lines) for text in texts),
            source=digest(self.source.lines),
            order=ORDER,
            draws=DRAWS,
        )

    def score(self, hypothesis: Input) -> GleuScore:
        return self.corpus_score(self.sentence_stats(hypothesis))

    def sentence_stats(self, hypothesis: Input) -> GleuStats:
        text = load(hypothesis, "hypothesis")
        sentences = split_parallel(text, self.sources, self.source.name)
        self._warn_if_swapped(text.name, sentences)
        rows = zip(sentences, self.sources, *self.references, strict=True)
        return np.array([list(_stats(*row)) for row in rows], dtype=np.int64)

    def corpus_score(self, stats: GleuStats) -> GleuScore:
        sentences, references, _ = stats.shape
        rows, first = stats.reshape(sentences * references, -1), np.arange(sentences) * references
        scores = gleu(np.array([rows.take(first + drawn, axis=0).sum(axis=0) for drawn in _draws(stats)]))
        return GleuScore(float(scores.mean()), float(scores.std()), self.signature)

    def _warn_if_swapped(self, name: str, sentences: Sentences) -> None:
        if sentences == self.sources:
            return
        if sentences in self.references:
            warn(f"{name} is the same as one of the references: are the arguments swapped?")
        elif self._unattested(self.sources) < 0.9 * self._unattested(sentences):
            warn(f"{self.source.name} is closer to the references than {name} is: are the two swapped?")

    def _unattested(self, sentences: Sentences) -> int:
        """How many words no reference has."""
        rows = zip(sentences, *self.references, strict=True)
        return sum(len(set(tokens).difference(*references)) for tokens, *references in rows)


def gleu(totals: NDArray[Any]) -> NDArray[np.float64]:
    """The score of statistics that are summed over sentences and lie along the last axis."""
    defined = (totals > 0).all(axis=-1)
    totals = np.where(totals > 0, totals, 1)
    brevity = np.minimum(0, 1 - totals[..., 1] / totals[..., 0])
    precision = np.log(totals[..., 2 : 2 + ORDER] / totals[..., 2 + ORDER :]).mean(axis=-1)
    return np.where(defined, np.exp(brevity + precision), 0.0)


def expected_stats(stats: GleuStats) -> NDArray[np.float64]:
    """Each sentence's statistics, averaged over the draws."""
    drawn = sum(np.eye(stats.shape[1])[draw] for draw in _draws(stats))
    averages: NDArray[np.float64] = np.einsum("sr,srk->sk", drawn, stats) / DRAWS
    return averages


def _draws(stats: GleuStats) -> Iterator[NDArray[np.int64]]:
    """Each draw's reference for each sentence: Python 2's `randint`, which is `int(random() * n)`."""
    sentences, references, _ = stats.shape
    generator = np.random.RandomState()
    for draw in range(DRAWS):
        generator.seed([draw * 101])  # a list seeds NumPy's Mersenne Twister as a number seeds Python's
        yield (generator.random_sample(sentences) * references).astype(np.int64)


def _ngrams(tokens: list[str]) -> Iterator[NGram]:
    tails = [tokens[start:] for start in range(ORDER)]
    return chain.from_iterable(zip(*tails[:n], strict=False) for n in range(1, ORDER + 1))


def _stats(tokens: list[str], source: list[str], *references: list[str]) -> Iterator[list[int]]:
    written, given = Counter(_ngrams(tokens)), Counter(_ngrams(source))
    possible = [max(len(tokens) - n, 0) for n in range(ORDER)]
    for reference in references:
        wanted = Counter(_ngrams(reference))
        matches = [0] * ORDER
        for ngram, count in written.items():
            if ngram in wanted:
                matches[len(ngram) - 1] += 1 if count == 1 else min(count, wanted[ngram])
            elif ngram in given:  # kept from the source, where the reference changed it
                matches[len(ngram) - 1] -= 1 if count == 1 else min(count, given[ngram])
        yield [len(tokens), len(reference), *(max(count, 0) for count in matches), *possible]
