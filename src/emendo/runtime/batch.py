"""Decoding a queue of sentences in one running batch, which new ones join as others finish."""

from collections import deque
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from emendo.runtime.drafts import Decoding
from emendo.runtime.graphs import Graphs, whole_vectors

# Larger batches are hardly quicker, and each row takes memory for a score of every token.
BATCH_TOKENS, MOST_SENTENCES = 448, 16
# What one more step costs, in rows, since it reads the weights again, and each sentence's keys and values.
ROWS_A_STEP, ROWS_A_SENTENCE = 8, 0.15
# A sentence's share of a step falls faster than the batch grows: a wide product hides the reading.
SHARING = 1.5
# Attention pads every draft to the longest.
GRID_CELLS, LONG_ENOUGH = 128, 24


class RunningBatch:
    """Sentence number `n` of `_going` has its keys and values in slot `n` of the two caches."""

    def __init__(self, graphs: Graphs, settings: dict[str, Any], drafts: bool) -> None:
        self._graphs, self._drafts = graphs, drafts
        self._going: list[Decoding] = []
        self._source, self._own = empty_caches(graphs, settings, 0, 0)

    def drain(self, waiting: deque[Decoding]) -> None:
        """Decode all of `waiting`, which has the longest first and may be shared with other batches."""
        while True:
            # The encoder is efficient only on several sentences at once.
            if len(self._going) <= self._source.shape[1] * 2 // 3 and self._admit(waiting):
                self._retire()  # A sentence with nothing suspect in it is finished at once.
                continue
            if not self._going:
                return
            self._step()
            self._retire()

    def _admit(self, waiting: deque[Decoding]) -> bool:
        """Whether any sentence joined."""
        going, before = self._going, len(self._going)
        with suppress(IndexError):
            going.append(waiting.popleft())
            while len(going) < self._capacity():
                going.append(waiting.popleft())
        if len(going) == before:
            return False
        width, written = self._width(), max(len(decoding.output.tokens) for decoding in going)
        slots = max(len(going), min(self._capacity(), len(going) + len(waiting)))
        self._source = _resized(self._source, slots, width)
        self._own = _resized(self._own, slots, max(width, whole_vectors(written)))
        new = going[before:]
        suspicions = self._graphs.encode([one.source for one in new], self._source[:, before : len(going)])
        for decoding, suspicion in zip(new, suspicions, strict=True):
            decoding.begin(suspicion, self._graphs.has_sketches)
        return True

    def _capacity(self) -> int:
        return min(MOST_SENTENCES, BATCH_TOKENS // self._width())

    def _width(self) -> int:
        return whole_vectors(max(len(decoding.source) for decoding in self._going))

    def _step(self) -> None:
        going = self._going
        longest = max(GRID_CELLS // len(going), LONG_ENOUGH) if self._drafts else 1
        waste = ROWS_A_STEP / len(going) ** SHARING + ROWS_A_SENTENCE
        drafts = [decoding.draft(longest, waste) for decoding in going]
        lengths = np.array([len(decoding.source) for decoding in going])
        if (needed := max(draft.checked[-1].position + 1 for draft in drafts)) > self._own.shape[3]:
            self._own = _resized(self._own, self._own.shape[1], whole_vectors(needed))
        caches = self._source[:, : len(going)], self._own[:, : len(going)]
        self._graphs.sketch([draft.copied for draft in drafts], *caches)
        distributions = iter(self._graphs.decode([draft.checked for draft in drafts], lengths, *caches))
        for decoding, draft in zip(going, drafts, strict=True):
            decoding.accept(draft, list(islice(distributions, len(draft.checked))))

    def _retire(self) -> None:
        """The last sentence moves into each finished one's slot, so that the slots in use stay together."""
        going = self._going
        for slot in reversed(range(len(going))):
            if going[slot].finished:
                last = going.pop()
                if slot < len(going):
                    going[slot] = last
                    for cache in (self._source, self._own):
                        for tensor in cache:
                            tensor[slot] = tensor[len(going)]


def empty_caches(
    graphs: Graphs, settings: dict[str, Any], slots: int, positions: int
) -> tuple[np.ndarray, np.ndarray]:
    """For the sources' keys and values, and for the decoder's own."""
    heads, tensors = settings["decoder_attention_heads"], 2 * settings["decoder_layers"]
    shape = slots, heads, positions, settings["d_model"] // heads
    source = np.zeros((tensors + graphs.has_sketches, *shape), np.float32)
    return source, np.zeros((tensors, *shape), np.float32)


def _resized(cache: np.ndarray, slots: int, positions: int) -> np.ndarray:
    tensors, old_slots, heads, old_positions, size = cache.shape
    if positions == old_positions and slots <= old_slots:
        return cache
    resized = np.zeros((tensors, slots, heads, positions, size), np.float32)
    resized[:, :old_slots, :, :old_positions] = cache[:, :slots, :, :positions]
    return resized
