"""Input-guided decoding (Sun et al. 2021): the source is a draft of its own correction.

The decoder checks several drafted tokens at once, and keeps its own choices up to and including the first
that differs from the draft. Each of those follows only tokens that it chose itself, so the result is exactly
that of greedy decoding; a poor draft costs time and nothing else.
"""

import math
from collections.abc import Sequence

from emendo.runtime.description import SpecialTokens
from emendo.runtime.engine import Hypothesis, output_limit

# How far around the point of departure an output may rejoin its source.
LOOK_BACK, LOOK_AHEAD = 2, 8


class Decoding:
    """One sentence being decoded."""

    def __init__(self, source: list[int], special: SpecialTokens, longest: int) -> None:
        self.source, self.special = source, special
        self.limit = min(output_limit(len(source)), longest)
        self.output = Hypothesis([], [])
        self.in_step = True
        """Whether the last token written is one of the source's."""
        self._next = 0

    @property
    def finished(self) -> bool:
        return len(self.output.tokens) >= self.limit or self.output.tokens[-1:] == [self.special.end]

    def draft(self, length: int) -> list[int]:
        """Up to `length` inputs for the decoder: the last token written, then a guess at what follows."""
        written = self.output.tokens
        guesses = min(length, self.limit - len(written)) - 1
        # Nothing follows the end token, so it is never an input.
        return [written[-1] if written else self.special.start, *self.source[:-1][self._next :][:guesses]]

    def accept(self, draft: list[int], chosen: Sequence[int], probabilities: Sequence[float]) -> None:
        """Take the decoder's choice after each token of `draft`, for as long as the draft held."""
        for token, probability, drafted in zip(chosen, probabilities, [*draft[1:], None], strict=True):
            self.output.tokens.append(token)
            self.output.log_probs.append(math.log(probability))
            self._follow(token)
            if token != drafted:
                return

    def _follow(self, token: int) -> None:
        """Move to where `token` is in the source. A new token is taken to replace the one that was due."""
        due = self._next - (not self.in_step)
        nearby = [*range(due, min(due + LOOK_AHEAD, len(self.source))), *range(max(due - LOOK_BACK, 0), due)]
        match = next((index for index in nearby if self.source[index] == token), None)
        self.in_step = match is not None
        self._next = (due if match is None else match) + 1
