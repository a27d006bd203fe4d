"""Token pairs kept on disk, and their batches."""

import tempfile
from array import array
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from emendo.errors import EmendoError
from emendo.models.folder import Model
from emendo.training.config import CorpusConfig, TrainConfig
from emendo.training.corpora import read_corpus

CHUNK = 10_000


class Batch(NamedTuple):
    source: Tensor  # [batch, source]
    source_mask: Tensor  # false on padding
    previous: Tensor  # [batch, target], the target shifted right
    target: Tensor  # [batch, target]
    target_mask: Tensor


class Dataset:
    """The tokens are in a memory-mapped temporary file; memory holds a few numbers a pair."""

    def __init__(self, corpora: Sequence[CorpusConfig], config: TrainConfig, model: Model, folder: Path):
        self.special = model.description.tokens
        self.batch_tokens, self.seed = config.batch_tokens, config.seed
        self.target_counts = np.zeros(model.tokenizer.get_vocab_size(), np.int64)
        self.too_long = 0
        lengths, weights = array("i"), array("f")
        with tempfile.TemporaryFile(dir=folder) as file:
            for corpus in corpora:
                for source, target in self._tokenized(corpus, config, model):
                    file.write(array("i", source + target))
                    lengths.extend((len(source), len(target)))
                    weights.append(corpus.weight * (corpus.unedited if source == target else 1))
            if not any(weights):
                raise EmendoError(f"no usable pairs in {', '.join(corpus.path for corpus in corpora)}")
            file.flush()
            self.tokens = np.memmap(file, np.int32, "r")
        self.lengths = np.frombuffer(lengths, np.int32).reshape(-1, 2)
        self.weights = np.frombuffer(weights, np.float32)
        self.ends = self.lengths.sum(1).cumsum()

    def _tokenized(
        self, corpus: CorpusConfig, config: TrainConfig, model: Model
    ) -> Iterator[tuple[list[int], list[int]]]:
        pairs = iter(read_corpus(corpus, Path(config.data), config.seed))
        while chunk := list(islice(pairs, CHUNK)):
            sides = [
                [text.ids for text in model.tokenizer.encode_batch_fast(side)]
                for side in zip(*chunk, strict=True)
            ]
            sources, targets = reversed(sides) if config.model.reverse else sides
            np.add.at(self.target_counts, [token for target in targets for token in target], 1)
            for source, target in zip(sources, targets, strict=True):
                if max(len(source), len(target)) <= config.max_tokens:
                    yield source, target
                else:
                    self.too_long += 1

    def epoch(self, number: int) -> list[np.ndarray]:
        """An epoch's batches, as pair numbers. They depend on the seed and `number` alone."""
        rng = np.random.default_rng([self.seed, number])
        times = (self.weights + rng.random(len(self.weights))).astype(np.int32)
        chosen = rng.permutation(np.repeat(np.arange(len(times), dtype=np.int32), times))
        widths = self.lengths.max(1)
        # Pairs of one length share a batch, which leaves almost no padding.
        chosen = chosen[np.argsort(-widths[chosen], kind="stable")]
        batches, start = [], 0
        while start < len(chosen):
            size = max(1, self.batch_tokens // int(widths[chosen[start]]))
            batches.append(chosen[start : start + size])
            start += size
        return [batches[index] for index in rng.permutation(len(batches))]

    def batch(self, pairs: np.ndarray, device: torch.device) -> Batch:
        source_lengths, target_lengths = self.lengths[pairs].T
        target_starts = self.ends[pairs] - target_lengths
        source, source_mask = self._padded(target_starts - source_lengths, source_lengths)
        target, target_mask = self._padded(target_starts, target_lengths)
        previous = np.pad(target[:, :-1], ((0, 0), (1, 0)), constant_values=self.special.start)
        parts = source, source_mask, previous, target, target_mask
        return Batch(*(torch.from_numpy(part).to(device) for part in parts))

    def _padded(self, starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        positions = np.arange(lengths.max())
        mask = positions < lengths[:, None]
        padded = np.full(mask.shape, self.special.pad, np.int64)
        padded[mask] = self.tokens[(starts[:, None] + positions)[mask]]
        return padded, mask
