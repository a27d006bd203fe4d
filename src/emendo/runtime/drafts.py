"""Input-guided decoding (Sun et al. 2021): the source is a draft of its own correction.

The decoder checks several drafted tokens at once, and keeps its own choices up to and including the first
that differs from the draft. Each of those follows only tokens that it chose itself, so a poor draft costs
time and nothing else.
"""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from emendo.runtime.description import SpecialTokens
from emendo.runtime.engine import Hypothesis, output_limit

# How far around the point of departure an output may rejoin its source.
LOOK_BACK, LOOK_AHEAD = 2, 8


class Search(NamedTuple):
    """How readily a decoding leaves its source. The defaults give greedy decoding."""

    margin: float = math.inf
    """A source token whose logit leads its shortlist by this much is copied, with no full softmax."""
    copy_weight: float = 1
    """What the probability of copying counts for, beside that of any other token."""


class Draft(NamedTuple):
    tokens: list[int]
    """The decoder's inputs: the last token written, then the guesses but the last."""
    guesses: list[int]
    """The source token that should follow each."""
    margins: list[float]


class Decoding:
    """One sentence being decoded. A word goes on after the source's tokens at the places `pieces`."""

    def __init__(
        self, source: list[int], pieces: Collection[int], special: SpecialTokens, longest: int, search: Search
    ) -> None:
        self.source, self.special, self.search = source, special, search
        self.limit = min(output_limit(len(source)), longest)
        self.output = Hypothesis([], [])
        self.in_step = True
        """Whether the last token written is one of the source's."""
        # A word in pieces may be misspelt, and no shortlist knows which word was meant.
        self._margins = [math.inf if place in pieces else search.margin for place in range(len(source))]
        self._next = 0

    @property
    def finished(self) -> bool:
        return len(self.output.tokens) >= self.limit or self.output.tokens[-1:] == [self.special.end]

    def draft(self, length: int) -> Draft:
        written = self.output.tokens
        places = slice(self._next, self._next + min(length, self.limit - len(written)))
        guesses = self.source[places]
        first = written[-1] if written else self.special.start
        return Draft([first, *guesses[:-1]], guesses, self._margins[places])

    def accept(self, draft: Draft, distributions: Sequence[np.ndarray | None]) -> None:
        """Choose a token after each of the draft's, for as long as it held. None means a sure guess."""
        for place, (guess, chances) in enumerate(zip(draft.guesses, distributions, strict=True), self._next):
            if place != self._next:  # Another draft would have made another guess here.
                return
            token = guess if chances is None else self._choice(guess, chances)
            self.output.tokens.append(token)
            self.output.log_probs.append(0.0 if chances is None else math.log(chances[token]))
            self._follow(token)
            if token != guess:
                return

    def _choice(self, guess: int, chances: np.ndarray) -> int:
        if self.in_step and self.search.copy_weight != 1:
            chances = chances.copy()
            chances[guess] *= self.search.copy_weight
        return int(chances.argmax())

    def _follow(self, token: int) -> None:
        """Move to where `token` is in the source. A new token is taken to replace the one that was due."""
        due = max(self._next - (not self.in_step), 0)
        nearby = [*range(due, min(due + LOOK_AHEAD, len(self.source))), *range(max(due - LOOK_BACK, 0), due)]
        match = next((index for index in nearby if self.source[index] == token), None)
        self.in_step = match is not None
        self._next = min((due if match is None else match) + 1, len(self.source) - 1)
