"""The engine for exported models: int8 ONNX graphs, a key-value cache, and input-guided decoding."""

import zlib
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import onnxruntime

from emendo.runtime.cores import usable_cores
from emendo.runtime.description import Description, damaged, load_description, load_tokenizer
from emendo.runtime.drafts import Decoding
from emendo.runtime.engine import Hypothesis

ENCODER, DECODER = "encoder.onnx", "decoder.onnx"
BATCH_TOKENS = 1024
# Reading the weights costs as much as this many rows, so a few sentences get long drafts.
ROWS_A_STEP = 24
SHORTEST_DRAFT = 6
UNSURE_DRAFT = 2
# Attention's sums run in vector lanes. Padded to whole vectors they round alike in any batch.
LANES = 16
HIDDEN = np.float32(-1e30)

Tensors = dict[str, np.ndarray]


def verify(folder: Path, description: Description) -> None:
    """A flipped byte in a weight would otherwise only show as bad corrections."""
    for name, expected in description.checksums.items():
        if not (folder / name).is_file():
            raise damaged(folder, f"{name} is missing")
        checksum = 0
        with (folder / name).open("rb") as file:
            while block := file.read(1 << 20):
                checksum = zlib.crc32(block, checksum)
        if checksum != expected:
            raise damaged(folder, f"{name} does not match its checksum")


class ExportedEngine:
    def __init__(self, folder: Path, threads: int | None = None, *, drafts: bool = True) -> None:
        """Without `drafts` it decodes a token at a time, to the same result."""
        self.description, self.drafts = load_description(folder), drafts
        verify(folder, self.description)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or usable_cores()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.enable_mem_pattern = False
        # Idle workers would otherwise spin on the cores that the other graph, or another program, needs.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._encoder, self._decoder = (
            onnxruntime.InferenceSession(folder / name, options, ["CPUExecutionProvider"])
            for name in (ENCODER, DECODER)
        )
        self.tokenizer = load_tokenizer(folder)
        self._source_names = [output.name for output in self._encoder.get_outputs()]
        self._cache_names = [name.removeprefix("source_") for name in self._source_names]

    def generate(self, sources: Sequence[list[int]]) -> list[Hypothesis]:
        longest = self.description.settings["max_position_embeddings"]
        decodings = [Decoding(source, self.description.tokens, longest) for source in sources]
        for batch in _batches(decodings):
            self._decode(batch)
        return [decoding.output for decoding in decodings]

    def _decode(self, batch: list[Decoding]) -> None:
        lengths = np.array([len(decoding.source) for decoding in batch])
        state = self._encode([decoding.source for decoding in batch], lengths)
        while batch:
            drafts = [decoding.draft(self._draft_length(decoding, len(batch))) for decoding in batch]
            starts = np.array([len(decoding.output.tokens) for decoding in batch])
            probabilities = self._step(drafts, starts, lengths, state)
            chosen = probabilities.argmax(1)
            tokens, best = chosen.tolist(), probabilities[np.arange(len(chosen)), chosen].tolist()
            row = 0
            for decoding, draft in zip(batch, drafts, strict=True):
                decoding.accept(draft, tokens[row : row + len(draft)], best[row : row + len(draft)])
                row += len(draft)
            going = [index for index, decoding in enumerate(batch) if not decoding.finished]
            if len(going) < len(batch):
                batch, lengths = [batch[index] for index in going], lengths[going]
                state = {name: tensor[going] for name, tensor in state.items()}

    def _draft_length(self, decoding: Decoding, batch_size: int) -> int:
        if not self.drafts:
            return 1
        share = ROWS_A_STEP // batch_size
        return max(share, SHORTEST_DRAFT) if decoding.in_step else max(share // 3, UNSURE_DRAFT)

    def _encode(self, sources: list[list[int]], lengths: np.ndarray) -> Tensors:
        """The keys and values of the sources, and an empty cache: [batch, heads, positions, size] each."""
        width = _whole_vectors(lengths.max())
        inputs, _ = _rows(sources, np.zeros_like(lengths), width)
        inputs["source_mask"] = _mask(lengths[:, None].repeat(width, 1), width)
        outputs = self._encoder.run(None, inputs)
        empty = dict.fromkeys(self._cache_names, np.zeros_like(outputs[0]))
        return dict(zip(self._source_names, outputs, strict=True)) | empty

    def _step(
        self, drafts: list[list[int]], starts: np.ndarray, lengths: np.ndarray, state: Tensors
    ) -> np.ndarray:
        """The distribution after each drafted token. Their keys overwrite those of rejected drafts."""
        # A product with one row goes to another kernel, which rounds differently.
        width = max(2, *map(len, drafts))
        inputs, sentences = _rows(drafts, starts, width)
        _, heads, room, _ = state[self._cache_names[0]].shape
        if (lack := _whole_vectors(inputs["positions"].max() + 1) - room) > 0:
            state |= {
                name: np.pad(state[name], [(0, 0), (0, 0), (0, lack), (0, 0)]) for name in self._cache_names
            }
            room += lack
        slots = np.broadcast_arrays(sentences[:, None], np.arange(heads), inputs["positions"][:, None])
        inputs["slots"] = np.stack(slots, -1)
        inputs["mask"] = _mask(starts[:, None] + np.arange(width) + 1, room)
        inputs["source_mask"] = _mask(
            lengths[:, None].repeat(width, 1), state[self._source_names[0]].shape[2]
        )
        *cache, probabilities = self._decoder.run(None, inputs | state)
        state |= zip(self._cache_names, cache, strict=True)
        return np.asarray(probabilities)


def _batches(decodings: list[Decoding]) -> Iterator[list[Decoding]]:
    """Sentences of like length finish together."""
    waiting = sorted(decodings, key=lambda decoding: len(decoding.source), reverse=True)
    while waiting:
        size = max(1, BATCH_TOKENS // _whole_vectors(len(waiting[0].source)))
        yield waiting[:size]
        del waiting[:size]


def _whole_vectors(length: int) -> int:
    return -(-int(length) // LANES) * LANES


def _rows(sequences: list[list[int]], starts: np.ndarray, width: int) -> tuple[Tensors, np.ndarray]:
    """Sequences as the graphs' rows, on a grid `width` wide; and the sequence that each row is from."""
    filled = np.arange(width) < np.array([len(sequence) for sequence in sequences])[:, None]
    sentences, columns = filled.nonzero()
    inputs = {
        "tokens": np.fromiter(chain.from_iterable(sequences), np.int64),
        "positions": starts[sentences] + columns,
        "cells": sentences * width + columns,
        "grid": filled.cumsum().reshape(filled.shape) - 1,
    }
    return inputs, sentences


def _mask(visible: np.ndarray, keys: int) -> np.ndarray:
    """[batch, queries] counts of visible keys -> [batch, 1, queries, keys] to add to the attention scores."""
    return (np.arange(keys) >= visible[:, None, :, None]) * HIDDEN
