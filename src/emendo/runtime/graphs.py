"""An exported model's ONNX graphs, and the form in which they take a batch."""

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime

from emendo.runtime.drafts import Row
from emendo.runtime.pool import Memory, Pool

ENCODER, MEMORY, DECODER, SKETCHER = "encoder.onnx", "memory.onnx", "decoder.onnx", "sketcher.onnx"
# Attention's sums run in vector lanes. Padded to whole vectors they round alike however long a draft is.
LANES = 16
# A product with one row goes to another kernel, which rounds differently.
FEWEST_QUERIES = 2
# For a model with no detector, whose drafts it sizes.
USUAL_SUSPICION = 0.06
HIDDEN = np.float32(-1e30)

type Arrays = dict[str, np.ndarray]


class Encoded(NamedTuple):
    states: np.ndarray
    suspicion: list[float]


class Graphs:
    cell_type: type = np.float16

    def __init__(self, folder: Path, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        # Shapes change at every step, and the arena never gives back what a large one took.
        options.enable_mem_pattern = options.enable_cpu_mem_arena = False
        # Idle workers would otherwise spin on the cores that another graph, or another program, needs.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._sessions = {
            name: onnxruntime.InferenceSession(folder / name, options, ["CPUExecutionProvider"])
            for name in (ENCODER, MEMORY, DECODER, SKETCHER)
            if (folder / name).exists()
        }
        self.has_sketches = SKETCHER in self._sessions
        self._has_shortlist = any(given.name == "guesses" for given in self._sessions[DECODER].get_inputs())

    def encode(self, sources: Sequence[list[int]]) -> list[Encoded]:
        positions = (range(len(source)) for source in sources)
        inputs = {"tokens": indices(sources), "positions": indices(positions)}
        states, *detected = self._encode(inputs, lengths := np.array([len(source) for source in sources]))
        suspicion = detected[0].ravel() if detected else np.full(len(states), USUAL_SUSPICION)
        spans = (slice(end - length, end) for length, end in zip(lengths, lengths.cumsum(), strict=True))
        return [Encoded(states[span], suspicion[span].tolist()) for span in spans]

    def remember(self, states: Sequence[np.ndarray], pool: Pool) -> list[Memory]:
        """Put the keys and values of encoded sources into the pool."""
        memories = [Memory(some.copy(), pool.take(len(some)), []) for some in states]
        self._remember(np.vstack(states), indices(memory.source for memory in memories), pool)
        return memories

    def sketch(self, copied: Sequence[list[Row]], memories: Sequence[Memory], pool: Pool) -> None:
        """Put into the pool, roughly, the keys and values that each sentence's `copied` rows would have."""
        rows = [(row, memory) for some, memory in zip(copied, memories, strict=True) for row in some]
        if rows:
            states = np.array([memory.states[max(row.place - 1, 0)] for row, memory in rows])
            (sketches,) = self._run(SKETCHER, _tokens(copied) | {"states": states})
            pool.write([memory.own[row.position] for row, memory in rows], sketches)

    def decode(
        self, checked: Sequence[list[Row]], memories: Sequence[Memory], pool: Pool
    ) -> list[np.ndarray | None]:
        """The distribution at each of the sentences' rows; None for a sure guess.

        Their keys and values go into the pool, over those of any rejected draft.
        """
        pairs = list(zip(checked, memories, strict=True))
        new = indices([memory.own[row.position] for row in rows] for rows, memory in pairs)
        own = [_whole_vectors(memory.own[: rows[-1].position + 1]) for rows, memory in pairs]
        inputs = _tokens(checked) | {"new_cells": new[:, None]}
        inputs |= _lists("own", own) | _lists("source", [memory.source for memory in memories])
        if self._has_shortlist:
            inputs["guesses"] = indices([row.guess for row in rows] for rows in checked)
            inputs["margins"] = np.array([row.margin for row in chain(*checked)], np.float32)
        probabilities, *doubted = self._decode(inputs, np.array([len(rows) for rows in checked]), pool)
        distributions = iter(probabilities)
        return (
            [next(distributions) if doubt else None for doubt in doubted[0]] if doubted else [*distributions]
        )

    def _encode(self, inputs: Arrays, lengths: np.ndarray) -> list[np.ndarray]:
        return self._run(ENCODER, inputs | {"rows": np.arange(lengths.sum()), "rows.counts": lengths})

    def _remember(self, states: np.ndarray, cells: np.ndarray, pool: Pool) -> None:
        inputs = {"states": states, "new_cells": cells[:, None]}
        self._run(MEMORY, inputs | named("", pool.tensors), named("new_", pool.tensors))

    def _decode(self, inputs: Arrays, counts: np.ndarray, pool: Pool) -> list[np.ndarray]:
        asked = np.where(np.repeat(counts, counts) == 1, FEWEST_QUERIES, 1)  # How often each row is a query.
        inputs["queries"], inputs["answers"] = np.arange(len(asked)).repeat(asked), asked.cumsum() - 1
        inputs["queries.counts"] = np.maximum(counts, FEWEST_QUERIES)
        return self._run(DECODER, inputs | named("", pool.tensors), named("new_", pool.tensors))

    def _run(self, graph: str, inputs: Arrays, into: Arrays | None = None) -> list[np.ndarray]:
        """Write the outputs named in `into` straight to those arrays, and return the others."""
        session, into = self._sessions[graph], into or {}
        binding = session.io_binding()
        for name, array in inputs.items():
            binding.bind_cpu_input(name, array)
        others = [output.name for output in session.get_outputs() if output.name not in into]
        for name in others:
            binding.bind_output(name)
        for name, array in into.items():
            binding.bind_output(name, "cpu", 0, array.dtype.type, array.shape, array.ctypes.data)
        session.run_with_iobinding(binding)
        return [value.numpy() for value in binding.get_outputs()[: len(others)]]


def named(prefix: str, tensors: Iterable[np.ndarray]) -> Arrays:
    """Each layer's keys and values, under the names that the graphs give them."""
    return {f"{prefix}{('keys', 'values')[n % 2]}.{n // 2}": tensor for n, tensor in enumerate(tensors)}


def indices(lists: Iterable[Iterable[int]]) -> np.ndarray:
    return np.fromiter(chain.from_iterable(lists), np.int64)


def _tokens(rows: Sequence[list[Row]]) -> Arrays:
    return {
        "tokens": indices([row.previous for row in some] for some in rows),
        "positions": indices([row.position for row in some] for some in rows),
    }


def _lists(name: str, lists: Sequence[list[int]]) -> Arrays:
    return {name: indices(lists), f"{name}.counts": indices([map(len, lists)])}


def _whole_vectors(cells: list[int]) -> list[int]:
    """The padding comes after every query, so none attends to it."""
    return cells + cells[-1:] * (-len(cells) % LANES)
