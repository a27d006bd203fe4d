"""Input-guided decoding (Sun et al. 2021): the source is a draft of its own correction.

The decoder checks several drafted tokens at once, and keeps its own choices up to and including the first
that differs from the draft. Each of those follows only tokens that it chose itself, so a poor draft costs
time and nothing else. A token that is not worth checking is copied.
"""

import math
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from emendo.runtime.description import SpecialTokens
from emendo.runtime.engine import Hypothesis, output_limit
from emendo.runtime.hints import Hints
from emendo.runtime.trust import trusted

# How far around the point of departure an output may rejoin its source.
LOOK_BACK, LOOK_AHEAD = 2, 8
# It may rejoin anywhere else if so many tokens agree.
FAR_MATCH = 3
# After a departure, the decoder chooses at least this many more tokens.
SETTLING = 2
# How often a guess fails after a new token, or at a hinted suspect.
UNSURE = 0.7
# A token this suspect is scored against the whole vocabulary.
DOUBTFUL = 0.1
# What a rival's weighed chance counts for beside a copy, and beside another change that it would displace.
OVER_A_COPY, OVER_A_CHANGE = 1.5, 0.1
NEGLIGIBLE = 1e-3


class Search(NamedTuple):
    """How readily a decoding leaves its source. The defaults give greedy decoding, but for hinted rivals."""

    margin: float = math.inf
    """A source token whose logit leads its shortlist by this much is copied, with no full softmax."""
    copy_weight: float = 1
    """What the probability of copying counts for, beside that of any other token."""
    token_cost: float = 0
    """The chance of an edit that is worth a token's decoding."""
    sentence_cost: float = 0
    """The same for a sentence's likeliest edit. A sentence with none so likely is copied whole."""


class Row(NamedTuple):
    """The choice of one token of an output."""

    position: int
    previous: int
    """The decoder's input."""
    place: int
    """Where the guess is in the source."""
    guess: int
    margin: float


class Draft(NamedTuple):
    checked: list[Row]
    copied: list[Row]
    """Rows before the last checked one that the decoder is spared. It attends to their sketches."""


class Decoding:
    """One sentence being decoded."""

    def __init__(
        self,
        source: list[int],
        special: SpecialTokens,
        longest: int,
        search: Search,
        opening: int | None = None,
    ) -> None:
        self.source, self.special, self.search = source, special, search
        self._opens = source[0] == opening
        self.limit = min(output_limit(len(source)), longest)
        self.output = Hypothesis([], [])
        self._in_step = True
        """Whether the last token written is one of the source's."""
        self._next = 0
        self._copies = 0
        """How many tokens have been copied since the last check."""

    @property
    def finished(self) -> bool:
        return len(self.output.tokens) >= self.limit or self.output.tokens[-1:] == [self.special.end]

    def begin(self, hints: Hints, suspicion: Sequence[float], sketches: bool) -> None:
        """Take in how likely the output is to leave the source at each token, and whether it has sketches."""
        pieces, suspects, self._rivals, cues = hints
        self._suspicion = [UNSURE if place in suspects else chance for place, chance in enumerate(suspicion)]
        # These get the whole vocabulary, since their corrections may be on no shortlist.
        self._margins = [
            math.inf if place in pieces or chance >= DOUBTFUL else self.search.margin
            for place, chance in enumerate(self._suspicion)
        ]
        for place, rivals in self._rivals.items():
            lead = OVER_A_COPY * max(rivals.values()) / self.search.copy_weight
            self._margins[place] = max(self._margins[place], math.log(lead))
        self._sketches = sketches
        self._trusted = trusted(self._suspicion, self.search.token_cost, sketches, self.search.sentence_cost)
        for place in cues:
            self._trusted[place] = False
        self._copy_what_is_trusted()

    def draft(self, longest: int, waste: float) -> Draft:
        """The longest draft of which no more than `waste` checks are expected to be thrown away."""
        start, shift = self._next, len(self.output.tokens) - self._next
        places, holds = [start], 1 - (self._suspicion[start] if self._in_step else UNSURE)
        for place in range(start + 1, min(len(self.source), self.limit - shift)):
            if not self._trusted[place]:
                if len(places) == longest or (waste := waste - (1 - holds)) <= 0:
                    break
                holds *= 1 - self._suspicion[place]
                places.append(place)
        inputs = [self.special.start, *self.output.tokens, *self.source[start:]]
        draft = Draft([], [])
        for place in range(start - self._copies, places[-1] + 1):
            row = Row(place + shift, inputs[place + shift], place, self.source[place], self._margins[place])
            (draft.checked if place in places else draft.copied).append(row)
        return draft

    def accept(self, draft: Draft, distributions: Sequence[np.ndarray | None]) -> None:
        """Choose a token at each of the draft's checks, for as long as it held. None means a sure guess."""
        for row, distribution in zip(draft.checked, distributions, strict=True):
            if (row.place, row.position) != (self._next, len(self.output.tokens)):
                break  # Another draft would have made another guess here.
            chances = self._with_opening_pinned(distribution)
            token = row.guess if chances is None else self._choice(row.guess, chances)
            self._write(token, 0.0 if chances is None else math.log(chances[token]))
            self._follow(token)
            self._copy_what_is_trusted()
            if token != row.guess:
                break

    def _with_opening_pinned(self, chances: np.ndarray | None) -> np.ndarray | None:
        """BART-large cannot tell its first two positions apart, so it would lose an output's first word."""
        if chances is None or not self._opens:
            return chances
        if not self.output.tokens:
            return None
        if chances[self.source[0]] > NEGLIGIBLE:
            chances = chances.copy()
            chances[self.source[0]] = 0
            chances /= chances.sum()
        return chances

    def _write(self, token: int, log_prob: float) -> None:
        self.output.log_probs.append(log_prob)
        self.output.tokens.append(token)  # Last, since another thread may be waiting for the end.

    def _choice(self, guess: int, chances: np.ndarray) -> int:
        if not self._in_step:
            return int(chances.argmax())
        if self.search.copy_weight != 1:
            chances = chances.copy()
            chances[guess] *= self.search.copy_weight
        best = int(chances.argmax())
        share = OVER_A_COPY if best == guess else OVER_A_CHANGE
        weights = {rival: share * commoner for rival, commoner in self._rivals.get(self._next, {}).items()}
        weights.setdefault(best, 1)
        return max(weights, key=lambda token: weights[token] * chances[token])

    def _follow(self, token: int) -> None:
        """Move to where `token` is in the source. A new token is taken to replace the one that was due."""
        due, size = max(self._next - (not self._in_step), 0), len(self.source)
        match = due if self._in_step and self.source[due] == token else self._rejoined(token, due)
        following = min((due if match is None else match) + 1, size - 1)
        if match != self._next:
            # Words that were passed over may be on their way to a later place.
            passed_over = self._in_step and match is not None and match > due
            stop = min(following + (LOOK_AHEAD if passed_over else SETTLING), size)
            for place in range(following if self._sketches else 0, stop):
                self._trusted[place] = False
        self._in_step, self._next = match is not None, following

    def _rejoined(self, token: int, due: int) -> int | None:
        """The place of `token` that follows most of the output's last ones; of several, the nearest."""

        def shared(place: int) -> int:
            pairs = zip(self.source[place::-1], reversed(self.output.tokens[-FAR_MATCH:]), strict=False)
            return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))

        matches = [
            place
            for place, own in enumerate(self.source)
            if own == token and (due - LOOK_BACK <= place < due + LOOK_AHEAD or shared(place) == FAR_MATCH)
        ]
        return min(matches, key=lambda place: (-shared(place), place < due, abs(place - due)), default=None)

    def _copy_what_is_trusted(self) -> None:
        self._copies = 0
        while not self.finished and self._trusted[self._next]:
            self._write(self.source[self._next], 0.0)
            self._copies += 1
            self._next += 1
