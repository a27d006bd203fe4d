"""Input-guided decoding (Sun et al. 2021): the source is a draft of its own correction.

The decoder checks several drafted tokens at once, and keeps its own choices up to and including the first
that differs from the draft. Each of those follows only tokens that it chose itself, so a poor draft costs
time and nothing else.
"""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from emendo.runtime.description import SpecialTokens
from emendo.runtime.engine import Hypothesis, output_limit
from emendo.runtime.hints import Hints

# How far around the point of departure an output may rejoin its source.
LOOK_BACK, LOOK_AHEAD = 2, 8
# After a departure, the decoder chooses at least this many more tokens.
SETTLING = 2
# How often a guess fails after a new token, or at an odd article.
UNSURE = 0.7
# A token as suspect as this gets the whole vocabulary, since its correction may be on no shortlist.
DOUBTFUL = 0.1
# A sentence of fewer tokens has them cheaper: a lone error in it stands out, and it takes little time.
SHORT = 32


class Search(NamedTuple):
    """How readily a decoding leaves its source. The defaults give greedy decoding."""

    margin: float = math.inf
    """A source token whose logit leads its shortlist by this much is copied, with no full softmax."""
    copy_weight: float = 1
    """What the probability of copying counts for, beside that of any other token."""
    token_cost: float = 0
    """The chance of an edit that is worth a token's decoding. An end that is not worth its cost is copied."""


class Draft(NamedTuple):
    tokens: list[int]
    """The decoder's inputs: the last token written, then the guesses but the last."""
    guesses: list[int]
    """The source token that should follow each."""
    margins: list[float]


class Decoding:
    """One sentence being decoded."""

    def __init__(
        self, source: list[int], hints: Hints, special: SpecialTokens, longest: int, search: Search
    ) -> None:
        self.source, self.special, self.search = source, special, search
        self.limit = min(output_limit(len(source)), longest)
        self.output = Hypothesis([], [])
        self._hints = hints
        self._in_step = True
        """Whether the last token written is one of the source's."""
        self._next = 0

    @property
    def finished(self) -> bool:
        return len(self.output.tokens) >= self.limit or self.output.tokens[-1:] == [self.special.end]

    def begin(self, suspicion: Sequence[float]) -> None:
        """Take in how likely the output is to leave the source at each token."""
        pieces, articles = self._hints
        self._suspicion = [UNSURE if place in articles else chance for place, chance in enumerate(suspicion)]
        cost = self.search.token_cost * min(1, len(self.source) / SHORT)
        gains = accumulate((chance - cost for chance in self._suspicion), initial=0)
        _, self._trusted = max((gain, place) for place, gain in enumerate(gains))
        """Where the end that needs no decoder starts."""
        self._margins = [
            math.inf if place in pieces or chance >= DOUBTFUL else self.search.margin
            for place, chance in enumerate(self._suspicion)
        ]
        self._copy_if_trusted()

    def draft(self, longest: int, waste: float) -> Draft:
        """The longest draft of which no more than `waste` tokens are expected to be thrown away."""
        written, start = self.output.tokens, self._next
        last = min(start + longest, start + self.limit - len(written), self._trusted)
        stop, holds = start + 1, 1 - (self._suspicion[start] if self._in_step else UNSURE)
        while stop < last and (waste := waste - (1 - holds)) > 0:
            holds *= 1 - self._suspicion[stop]
            stop += 1
        guesses, first = self.source[start:stop], written[-1] if written else self.special.start
        return Draft([first, *guesses[:-1]], guesses, self._margins[start:stop])

    def accept(self, draft: Draft, distributions: Sequence[np.ndarray | None]) -> None:
        """Choose a token after each of the draft's, for as long as it held. None means a sure guess."""
        for place, (guess, chances) in enumerate(zip(draft.guesses, distributions, strict=True), self._next):
            if place != self._next:  # Another draft would have made another guess here.
                break
            token = guess if chances is None else self._choice(guess, chances)
            self.output.tokens.append(token)
            self.output.log_probs.append(0.0 if chances is None else math.log(chances[token]))
            self._follow(token)
            if token != guess or self._next >= self._trusted:
                break
        self._copy_if_trusted()

    def _choice(self, guess: int, chances: np.ndarray) -> int:
        if self._in_step and self.search.copy_weight != 1:
            chances = chances.copy()
            chances[guess] *= self.search.copy_weight
        return int(chances.argmax())

    def _follow(self, token: int) -> None:
        """Move to where `token` is in the source. A new token is taken to replace the one that was due."""
        due, size = max(self._next - (not self._in_step), 0), len(self.source)
        nearby = [*range(due, min(due + LOOK_AHEAD, size)), *range(max(due - LOOK_BACK, 0), due)]
        match = next((index for index in nearby if self.source[index] == token), None)
        following = (due if match is None else match) + 1
        if match != self._next:
            # Words that were passed over may be on their way to anywhere later in the sentence.
            passed_over = self._in_step and match is not None and match > due
            self._trusted = size if passed_over else min(max(self._trusted, following + SETTLING), size)
        self._in_step = match is not None
        self._next = min(following, size - 1)

    def _copy_if_trusted(self) -> None:
        if self._next >= self._trusted and not self.finished:
            rest = self.source[self._next :][: self.limit - len(self.output.tokens)]
            self.output.tokens.extend(rest)
            self.output.log_probs.extend([0.0] * len(rest))
