"""The graphs of format versions 1 to 4, whose attention sees a padded grid in place of the pool."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from emendo.runtime.drafts import Row
from emendo.runtime.graphs import DECODER, ENCODER, FEWEST_QUERIES, HIDDEN, LANES, Arrays, Graphs, named
from emendo.runtime.pool import Memory, Pool


class PaddedGraphs(Graphs):
    """A source's states have its keys and values before them, since this encoder makes those too."""

    cell_type = np.float32

    def remember(self, states: Sequence[np.ndarray], pool: Pool) -> list[Memory]:
        memories, cell_size = [], pool.tensors[:, 0].size
        for some in states:
            memories.append(Memory(some[:, cell_size:].copy(), pool.take(len(some)), []))
            pool.write(memories[-1].source, some[:, :cell_size])
        return memories

    def decode(
        self, checked: Sequence[list[Row]], memories: Sequence[Memory], pool: Pool
    ) -> list[np.ndarray | None]:
        # Sentences of like length go together, or one long one would pad them all.
        pairs, distributions = zip(checked, memories, strict=True), []
        for _, alike in groupby(pairs, lambda pair: len(pair[1].source).bit_length()):
            rows, own = zip(*alike, strict=True)
            distributions += super().decode(rows, own, pool)
        return distributions

    def _encode(self, inputs: Arrays, lengths: np.ndarray) -> list[np.ndarray]:
        filled = _filled(lengths, LANES)
        outputs = self._run(ENCODER, inputs | _grid(filled) | {"source_mask": _source_mask(filled, filled)})
        states = [out.swapaxes(1, 2)[filled].reshape(lengths.sum(), -1) for out in outputs if out.ndim == 4]
        return [np.hstack(states), *(out for out in outputs if out.ndim != 4)]

    def _decode(self, inputs: Arrays, counts: np.ndarray, pool: Pool) -> list[np.ndarray]:
        tensors, _, heads, size = pool.tensors.shape

        def laid_out(name: str) -> tuple[np.ndarray, np.ndarray]:
            filled = _filled(inputs.pop(f"{name}.counts"), LANES)
            vectors = inputs.pop(name)[_grid(filled)["grid"]][:, None] * heads + np.arange(heads)[:, None]
            return filled, pool.tensors.reshape(tensors, -1, size).take(vectors, 1)

        (_, own), (sources, source), queries = (
            laid_out("own"),
            laid_out("source"),
            _filled(counts, FEWEST_QUERIES),
        )
        new_cells, sentences, positions = inputs.pop("new_cells"), queries.nonzero()[0], inputs["positions"]
        inputs |= _grid(queries) | named("", own) | named("source_", source)
        slots = sentences[:, None], np.arange(heads), positions[:, None]
        inputs["slots"] = np.stack(np.broadcast_arrays(*slots), -1)
        inputs["mask"] = (np.arange(own.shape[3]) > positions[inputs["grid"]][:, None, :, None]) * HIDDEN
        inputs["source_mask"] = _source_mask(sources, queries)
        outputs = self._run(DECODER, inputs, named("new_", own))
        pool.write(new_cells.ravel().tolist(), own[:, sentences, :, positions])
        return outputs


def _filled(lengths: np.ndarray, multiple: int) -> np.ndarray:
    """[sentences, width]: where the grid has a token."""
    longest = int(lengths.max())
    return np.arange(longest + -longest % multiple) < lengths[:, None]


def _grid(filled: np.ndarray) -> Arrays:
    """The row in each cell of the grid, and the cell of each row."""
    return {"grid": filled.cumsum().reshape(filled.shape) - 1, "cells": np.flatnonzero(filled)}


def _source_mask(sources: np.ndarray, queries: np.ndarray) -> np.ndarray:
    return np.where(sources[:, None, None], np.float32(0), HIDDEN).repeat(queries.shape[1], 2)
