"""Decoding a queue of sentences in one running batch, which new ones join as others finish."""

from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from typing import Any

from emendo.runtime.drafts import Decoding
from emendo.runtime.graphs import Graphs
from emendo.runtime.hints import Hints
from emendo.runtime.pool import Memory, Pool

# Sources join while the batch has fewer tokens than this. Larger batches take memory and are hardly quicker.
BATCH_TOKENS = 560
# So many are encoded at once: enough to hide the reading of the weights, and few enough to stay in cache.
ENCODED_TOKENS = 300
# What one more step costs, in rows, since it reads the weights again, and each sentence's keys and values.
ROWS_A_STEP, ROWS_A_SENTENCE, ROWS_A_TOKEN = 8, 0.3, 0.01
# A sentence's share of a step falls faster than the batch grows: a wide product hides the reading.
SHARING = 1.5
# Each row may take memory for a score of every token.
MOST_ROWS, LONG_ENOUGH = 256, 12

type Hinter = Callable[[list[int], list[float]], Hints]


class RunningBatch:
    def __init__(self, graphs: Graphs, settings: dict[str, Any], hints: Hinter, drafts: bool) -> None:
        self._graphs, self._settings, self._hints, self._drafts = graphs, settings, hints, drafts
        self._going: dict[Decoding, Memory] = {}

    def drain(self, waiting: deque[Decoding], share: int) -> None:
        """Decode until `waiting` is empty. Others may draw on it too: `share` is this batch's, in tokens."""
        pool = Pool(self._settings, 2 * min(share, BATCH_TOKENS + ENCODED_TOKENS), self._graphs.cell_type)
        while waiting or self._going:
            if _tokens(self._going) < BATCH_TOKENS and (new := _next(waiting, min(share, ENCODED_TOKENS))):
                self._admit(new, pool)
            elif self._going:
                self._step(pool)

    def _admit(self, new: list[Decoding], pool: Pool) -> None:
        states = {}
        for decoding, encoded in zip(new, self._graphs.encode([one.source for one in new]), strict=True):
            hints = self._hints(decoding.source, encoded.suspicion)
            decoding.begin(hints, encoded.suspicion, self._graphs.has_sketches)
            if not decoding.finished:  # A sentence with nothing suspect in it is finished at once.
                states[decoding] = encoded.states
        if states:
            self._going.update(zip(states, self._graphs.remember([*states.values()], pool), strict=True))

    def _step(self, pool: Pool) -> None:
        going, memories = [*self._going], [*self._going.values()]
        longest = max(MOST_ROWS // len(going), LONG_ENOUGH) if self._drafts else 1
        waste = ROWS_A_STEP / len(going) ** SHARING + ROWS_A_SENTENCE
        drafts = [one.draft(longest, waste + ROWS_A_TOKEN * len(one.source)) for one in going]
        for draft, memory in zip(drafts, memories, strict=True):
            pool.make_room(memory, draft.checked[-1].position + 1)
        self._graphs.sketch([draft.copied for draft in drafts], memories, pool)
        distributions = iter(self._graphs.decode([draft.checked for draft in drafts], memories, pool))
        for decoding, draft in zip(going, drafts, strict=True):
            decoding.accept(draft, list(islice(distributions, len(draft.checked))))
            if decoding.finished:
                pool.give_back(self._going.pop(decoding))


def _tokens(decodings: Iterable[Decoding]) -> int:
    return sum(len(decoding.source) for decoding in decodings)


def _next(waiting: deque[Decoding], tokens: int) -> list[Decoding]:
    """Those to encode together."""
    new: list[Decoding] = []
    with suppress(IndexError):
        while _tokens(new) <= tokens:
            new.append(waiting.popleft())
    return new
