"""The decoder's keys and values, in cells that sentences take as they need them. Nothing is padded."""

from typing import Any, NamedTuple

import numpy as np


class Memory(NamedTuple):
    """What the decoder knows of one sentence."""

    states: np.ndarray
    """The encoder's, for the sketcher."""
    source: list[int]
    """The cell of each of the source's tokens."""
    own: list[int]
    """The cell of each position of the output."""


class Pool:
    """`tensors` is [two a decoder layer, cells, heads, size]."""

    def __init__(self, settings: dict[str, Any], cells: int, kind: type) -> None:
        heads, tensors = settings["decoder_attention_heads"], 2 * settings["decoder_layers"]
        self.tensors: np.ndarray = np.zeros((tensors, cells, heads, settings["d_model"] // heads), kind)
        self._free: list[int] = []
        self._used = 0

    def take(self, count: int) -> list[int]:
        """Cells that were given back go first, so that the system need not supply the others."""
        cells, self._free[:count] = self._free[:count], []
        cells += range(self._used, used := self._used + count - len(cells))
        if used > self.tensors.shape[1]:
            self.tensors = np.pad(self.tensors, [(0, 0), (0, count + used // 8), (0, 0), (0, 0)])
        self._used = used
        return cells

    def make_room(self, memory: Memory, positions: int) -> None:
        """See that `memory` has cells for so many positions of its output."""
        if positions > len(memory.own):
            memory.own.extend(self.take(positions - len(memory.own)))

    def give_back(self, memory: Memory) -> None:
        self._free += memory.source + memory.own

    def write(self, cells: list[int], rows: np.ndarray) -> None:
        """Each of the `rows` has all of a cell's tensors side by side."""
        self.tensors[:, cells] = rows.reshape(len(cells), -1, *self.tensors.shape[2:]).swapaxes(0, 1)
