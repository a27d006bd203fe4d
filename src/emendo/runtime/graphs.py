"""An exported model's ONNX graphs, and the form in which they take a batch."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, islice, repeat
from pathlib import Path

import numpy as np
import onnxruntime

from emendo.runtime.drafts import Row

ENCODER, DECODER, SKETCHER = "encoder.onnx", "decoder.onnx", "sketcher.onnx"
PROVIDERS = ["CPUExecutionProvider"]
# Attention's sums run in vector lanes. Padded to whole vectors they round alike in any batch.
LANES = 16
# For a model with no detector. Every token is then worth decoding.
USUAL_SUSPICION = 0.04
HIDDEN = np.float32(-1e30)


def whole_vectors(length: int) -> int:
    return -(-int(length) // LANES) * LANES


class Graphs:
    """Keys and values are [tensors, batch, heads, positions, size], with two tensors a decoder layer.

    A model with sketches has one more for its sources: the encoder's states, cut up in the same way.
    """

    def __init__(self, folder: Path, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        # Shapes change at every step, and the arena never gives back what a large one took.
        options.enable_mem_pattern = options.enable_cpu_mem_arena = False
        # Idle workers would otherwise spin on the cores that the other graph, or another program, needs.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        session = partial(onnxruntime.InferenceSession, sess_options=options, providers=PROVIDERS)
        self._encoder, self._decoder = session(folder / ENCODER), session(folder / DECODER)
        outputs = [output.name for output in self._encoder.get_outputs()]
        self._names = [name.removeprefix("source_") for name in outputs if name.startswith("source_")]
        self.has_sketches = "states" in self._names
        self._sketcher = session(folder / SKETCHER) if (folder / SKETCHER).exists() else None
        self._has_shortlist = any(given.name == "guesses" for given in self._decoder.get_inputs())

    def encode(self, sources: list[list[int]], out: np.ndarray) -> list[list[float]]:
        """Write the sources' keys and values to `out`, and return how suspect each of their tokens is."""
        lengths, width = np.array([len(source) for source in sources]), out.shape[3]
        inputs, _ = _on_grid(sources, (range(len(source)) for source in sources), width)
        inputs["source_mask"] = _mask(lengths[:, None].repeat(width, 1), width)
        detected = _run(self._encoder, inputs, self._named("source_", out))
        suspicion = iter(detected[0].ravel().tolist()) if detected else repeat(USUAL_SUSPICION)
        return [list(islice(suspicion, len(source))) for source in sources]

    def sketch(self, copied: Sequence[list[Row]], source: np.ndarray, own: np.ndarray) -> None:
        """Write to `own`, roughly, the keys and values that each sentence's `copied` rows would have."""
        rows = [
            (slot, row.position, row.previous, row.place) for slot, some in enumerate(copied) for row in some
        ]
        if not (rows and self._sketcher):
            return
        slots, positions, tokens, places = np.array(rows, np.int64).T.copy()
        states = source[-1, slots, :, np.maximum(places - 1, 0)].reshape(len(rows), -1)
        (sketches,) = self._sketcher.run(None, {"tokens": tokens, "positions": positions, "states": states})
        own[:, slots, :, positions] = sketches.reshape(len(rows), len(own), own.shape[2], -1)

    def decode(
        self, checked: Sequence[list[Row]], lengths: np.ndarray, source: np.ndarray, own: np.ndarray
    ) -> list[np.ndarray | None]:
        """The distribution at each of the sentences' rows; None for a sure guess.

        Their keys and values go into `own`, over those of any rejected draft. `lengths` are the sources'.
        """
        # A product with one row goes to another kernel, which rounds differently.
        width = max(2, *map(len, checked))
        tokens = [[row.previous for row in rows] for rows in checked]
        inputs, sentences = _on_grid(tokens, ([row.position for row in rows] for rows in checked), width)
        slots = sentences[:, None], np.arange(own.shape[2]), inputs["positions"][:, None]
        inputs["slots"] = np.stack(np.broadcast_arrays(*slots), -1)
        inputs["mask"] = _mask(inputs["positions"][inputs["grid"]] + 1, own.shape[3])
        inputs["source_mask"] = _mask(lengths[:, None].repeat(width, 1), source.shape[3])
        inputs |= self._named("source_", source[: len(own)]) | self._named("", own)
        if not self._has_shortlist:
            return list(_run(self._decoder, inputs, self._named("new_", own))[0])
        inputs["guesses"] = np.array([row.guess for row in chain(*checked)], np.int64)
        inputs["margins"] = np.array([row.margin for row in chain(*checked)], np.float32)
        probabilities, doubted = _run(self._decoder, inputs, self._named("new_", own))
        distributions = iter(probabilities)
        return [next(distributions) if doubt else None for doubt in doubted.tolist()]

    def _named(self, prefix: str, tensors: np.ndarray) -> dict[str, np.ndarray]:
        return {prefix + name: tensor for name, tensor in zip(self._names, tensors, strict=False)}


def _run(
    session: onnxruntime.InferenceSession, inputs: dict[str, np.ndarray], into: dict[str, np.ndarray]
) -> list[np.ndarray]:
    """Write the outputs named in `into` straight to those arrays, and return the others."""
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


def _on_grid(
    sequences: list[list[int]], positions: Iterable[Iterable[int]], width: int
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Sequences as the graphs' rows, on a grid `width` wide; and the sequence that each row is from."""
    filled = np.arange(width) < np.array([len(sequence) for sequence in sequences])[:, None]
    sentences, columns = filled.nonzero()
    inputs = {
        "tokens": np.fromiter(chain.from_iterable(sequences), np.int64),
        "positions": np.fromiter(chain.from_iterable(positions), np.int64),
        "cells": sentences * width + columns,
        "grid": filled.cumsum().reshape(filled.shape) - 1,
    }
    return inputs, sentences


def _mask(visible: np.ndarray, keys: int) -> np.ndarray:
    """[batch, queries] counts of visible keys -> [batch, 1, queries, keys] to add to the attention scores."""
    return (np.arange(keys) >= visible[:, None, :, None]) * HIDDEN
