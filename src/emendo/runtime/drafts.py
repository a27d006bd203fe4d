"""Input-guided decoding (Sun et al. 2021): the source is a draft of its own correction.

The decoder checks several drafted tokens at once, and keeps its own choices up to and including the first
that differs from the draft. Each of those follows only tokens that it chose itself, so a poor draft costs
time and nothing else.

While the output is copying its source, a token that the detector trusts is copied without asking the decoder.
After the last suspect token, the decoder does not run at all.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from emendo.runtime.description import SpecialTokens
from emendo.runtime.engine import Hypothesis, output_limit

# How far around the point of departure an output may rejoin its source.
LOOK_BACK, LOOK_AHEAD = 2, 8
# How often a draft fails just after a new token, and just after the output has rejoined its source.
DEPARTED, REJOINED = 0.5, 0.1


class Search(NamedTuple):
    """How readily a decoding leaves its source. The defaults give greedy decoding."""

    least_suspicion: float = 0
    """A token that the detector suspects less is copied."""
    copy_weight: float = 1
    """What the probability of copying counts for, beside that of any other token."""


class Draft(NamedTuple):
    tokens: list[int]
    """The decoder's inputs: the last token written, then a guess at what follows."""
    open: list[int]
    """The inputs after which the decoder is to choose."""


class Decoding:
    """One sentence being decoded."""

    def __init__(self, source: list[int], special: SpecialTokens, longest: int, search: Search) -> None:
        self.source, self.special, self.search = source, special, search
        self.limit = min(output_limit(len(source)), longest)
        self.output = Hypothesis([], [])
        self._in_step = True
        """Whether the last token written is one of the source's."""
        self._copying = True
        """Whether it was also the one that was due."""
        self._next = 0
        self._suspects: dict[int, float] = {}

    @property
    def finished(self) -> bool:
        return len(self.output.tokens) >= self.limit or self.output.tokens[-1:] == [self.special.end]

    def begin(self, suspicion: Sequence[float]) -> None:
        least = self.search.least_suspicion
        self._suspects = {index: chance for index, chance in enumerate(suspicion) if chance >= least}
        self._copy_a_trusted_tail()

    def draft(self, longest: int, waste: float) -> Draft:
        """The longest draft of which no more than `waste` tokens are expected to be thrown away."""
        written = self.output.tokens
        # Nothing follows the end token, so it is never an input.
        guesses = self.source[:-1][self._next :][: min(longest, self.limit - len(written)) - 1]
        rows: list[int] = []
        holds = 1.0
        for row, chance in self._choices():
            waste -= (1 - holds) * (row - rows[-1] if rows else 0)
            if row > len(guesses) or waste < 0:
                break
            rows.append(row)
            holds *= 1 - chance
        rows = rows or [len(guesses)]
        return Draft([written[-1] if written else self.special.start, *guesses[: rows[-1]]], rows)

    def _choices(self) -> Iterator[tuple[int, float]]:
        """Each row at which the decoder would choose, with the chance that the draft fails there."""
        # After a departure, it chooses until it has rejoined the source and copied a token.
        unsettled = () if self._copying else (REJOINED,) if self._in_step else (DEPARTED, REJOINED)
        yield from enumerate(unsettled)
        for index, chance in self._suspects.items():
            if index >= self._next + len(unsettled):
                yield index - self._next, chance

    def accept(self, draft: Draft, distributions: np.ndarray) -> None:
        """Choose from the decoder's distribution for each open row, for as long as the draft held."""
        chosen = dict(zip(draft.open, distributions, strict=True))
        for row, drafted in enumerate([*draft.tokens[1:], None]):
            if self._copying and self._next not in self._suspects:
                self._write(self.source[self._next], 1.0)
            elif row in chosen:
                self._choose(chosen[row])
            else:
                break
            if self.output.tokens[-1] != drafted:
                break
        self._copy_a_trusted_tail()

    def _choose(self, probabilities: np.ndarray) -> None:
        merits = probabilities
        if self._copying and self.search.copy_weight != 1:
            merits = probabilities.copy()
            merits[self.source[self._next]] *= self.search.copy_weight
        token = int(merits.argmax())
        self._write(token, probabilities[token])

    def _copy_a_trusted_tail(self) -> None:
        if self._copying and self._next > max(self._suspects, default=-1):
            while not self.finished:
                self._write(self.source[self._next], 1.0)

    def _write(self, token: int, probability: float) -> None:
        """Also move to where `token` is in the source. A new one is taken to replace the one due."""
        self.output.tokens.append(token)
        self.output.log_probs.append(math.log(probability))
        self._copying = self._in_step and self.source[self._next : self._next + 1] == [token]
        if self._copying:
            self._next += 1
            return
        due = self._next - (not self._in_step)
        nearby = [*range(due, min(due + LOOK_AHEAD, len(self.source))), *range(max(due - LOOK_BACK, 0), due)]
        match = next((index for index in nearby if self.source[index] == token), None)
        self._in_step = match is not None
        self._next = (due if match is None else match) + 1
