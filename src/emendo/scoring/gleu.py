"""GLEU (Napoles et al. 2016), with the values that JFLEG's script gives on Python 2."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from random import Random
from struct import Struct
from typing import Any

from emendo.errors import EmendoError
from emendo.scoring.inputs import Input, Sentences, load, split_parallel, split_source, warn
from emendo.scoring.signature import digest, signature

ORDER = 4
DRAWS = 500
ROW = Struct(f">{2 + 2 * ORDER}I")

type NGram = tuple[str, ...]
# A sentence's row for each reference: the two lengths, each order's matches, and each order's n-grams.
type GleuStats = list[list[int]]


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
        self.sources = split_source(self.source)
        if not references:
            raise EmendoError("GLEU needs at least one reference")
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

    def sentence_stats(self, hypothesis: Input) -> list[GleuStats]:
        text = load(hypothesis, "hypothesis")
        sentences = split_parallel(text, self.sources, self.source.name)
        self._warn_if_swapped(text.name, sentences)
        rows = zip(sentences, self.sources, *self.references, strict=True)
        return [_stats(*row) for row in rows]

    def corpus_score(self, stats: Sequence[GleuStats]) -> GleuScore:
        scores = [gleu(totals) for totals in _draw_totals(stats)]
        mean = math.fsum(scores) / DRAWS
        return GleuScore(mean, math.dist(scores, [mean] * DRAWS) / math.sqrt(DRAWS), self.signature)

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


def gleu(totals: Sequence[float]) -> float:
    """The score of statistics that are summed over sentences."""
    if not all(totals):
        return 0.0
    length, reference_length, *orders = totals
    precision = sum(math.log(orders[n] / orders[ORDER + n]) for n in range(ORDER)) / ORDER
    return math.exp(min(0.0, 1 - reference_length / length) + precision)


def _draw_totals(stats: Sequence[GleuStats]) -> Iterator[Sequence[int]]:
    """For each draw of one reference a sentence, the sum of their statistics."""
    # With a row's statistics side by side in one integer, a single addition adds them all.
    packed = [[int.from_bytes(ROW.pack(*row)) for row in rows] for rows in stats]
    references = float(len(stats[0]))
    for draw in range(DRAWS):
        random = Random(draw * 101).random
        # This is Python 2's `randint`; Python 3's draws other references, and so gives other scores.
        total = sum([rows[math.floor(random() * references)] for rows in packed])
        yield ROW.unpack(total.to_bytes(ROW.size))


def _ngrams(tokens: list[str]) -> list[list[NGram]]:
    tails = [tokens[start:] for start in range(ORDER)]
    return [list(zip(*tails[:n], strict=False)) for n in range(1, ORDER + 1)]


def _stats(tokens: list[str], source: list[str], *references: list[str]) -> GleuStats:
    given, wanted = _ngrams(source), [_ngrams(reference) for reference in references]
    rows = [[len(tokens), len(reference)] for reference in references]
    for n, ngrams in enumerate(_ngrams(tokens)):
        written = set(ngrams)
        kept = written.intersection(given[n])
        repeated = (
            [item for item in Counter(ngrams).items() if item[1] > 1] if len(written) < len(ngrams) else []
        )
        for row, reference in zip(rows, wanted, strict=True):
            matched = written.intersection(reference[n])
            # An n-gram kept from the source is a penalty if the reference is wholly without it.
            count = len(matched) - len(kept - matched)
            for ngram, times in repeated:
                if ngram in matched:
                    count += min(times, reference[n].count(ngram)) - 1
                elif ngram in kept:
                    count -= min(times, given[n].count(ngram)) - 1
            row.append(max(count, 0))
    possible = [max(len(tokens) - n, 0) for n in range(ORDER)]
    return [row + possible for row in rows]
