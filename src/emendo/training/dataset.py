"""Token pairs kept on disk, and their batches."""

import tempfile
import weakref
import zlib
from array import array
from collections.abc import Iterator, Sequence
from itertools import batched, chain
from pathlib import Path

import numpy as np
import torch

from emendo.errors import EmendoError
from emendo.models.folder import Model
from emendo.training.batch import Batch
from emendo.training.config import CorpusConfig, TrainConfig
from emendo.training.corpora import read_corpus

CHUNK = 10_000
TOKEN = np.dtype(np.int32)


class Dataset:
    """The tokens are in a temporary file; memory holds 20 bytes a pair."""

    def __init__(self, corpora: Sequence[CorpusConfig], config: TrainConfig, model: Model, folder: Path):
        self.config, self.tokenizer, self.special = config, model.tokenizer, model.description.tokens
        self.target_counts = np.zeros(model.tokenizer.get_vocab_size(), np.int64)
        self.too_long = self.checksum = 0
        # Read, not mapped: mapped pages count against a job's memory.
        self.file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 - open for as long as the dataset lives
        weakref.finalize(self, self.file.close)
        lengths, weights = array("i"), array("f")
        for corpus in corpora:
            for source, target in self._tokenized(corpus):
                tokens = array(TOKEN.char, source + target)
                self.file.write(tokens)
                self.checksum = zlib.crc32(tokens, self.checksum)
                lengths.extend((len(source), len(target)))
                weights.append(corpus.weight_of(edited=source != target))
        if not any(weights):
            names = ", ".join(corpus.path for corpus in corpora)
            raise EmendoError(f"no usable pairs in {names}: all are empty, too long or of weight 0")
        self.lengths = np.frombuffer(lengths, np.int32).reshape(-1, 2)  # [pairs, 2], source and target
        self.weights = np.frombuffer(weights, np.float32)
        self.ends = self.lengths.sum(1).cumsum()

    def __len__(self) -> int:
        return int(np.count_nonzero(self.weights))

    def _tokenized(self, corpus: CorpusConfig) -> Iterator[tuple[list[int], list[int]]]:
        config = self.config
        for chunk in batched(read_corpus(corpus, Path(config.data), config.seed), CHUNK, strict=False):
            sides = [
                [text.ids for text in self.tokenizer.encode_batch_fast(side)]
                for side in zip(*chunk, strict=True)
            ]
            sources, targets = reversed(sides) if config.model.reverse else sides
            np.add.at(self.target_counts, np.fromiter(chain.from_iterable(targets), TOKEN), 1)
            for source, target in zip(sources, targets, strict=True):
                if max(len(source), len(target)) <= config.max_tokens:
                    yield source, target
                else:
                    self.too_long += 1

    def epoch(self, number: int) -> list[np.ndarray]:
        """An epoch's batches, as pair numbers. They depend on the seed and `number` alone."""
        rng = np.random.default_rng([self.config.seed, number])
        times = (self.weights + rng.random(len(self.weights))).astype(np.int32)
        batches = self._batches(rng.permutation(np.repeat(np.arange(len(times), dtype=np.int32), times)))
        return [batches[index] for index in rng.permutation(len(batches))]

    def once(self) -> list[np.ndarray]:
        """Batches that hold each pair once."""
        return self._batches(np.flatnonzero(self.weights))

    def _batches(self, pairs: np.ndarray) -> list[np.ndarray]:
        """Pairs of one length share a batch, which leaves almost no padding."""
        widths = self.lengths.max(1)
        pairs = pairs[np.argsort(-widths[pairs], kind="stable")]
        batches, start = [], 0
        while start < len(pairs):
            size = max(1, self.config.batch_tokens // int(widths[pairs[start]]))
            batches.append(pairs[start : start + size])
            start += size
        return batches

    def target_tokens(self, pairs: np.ndarray) -> int:
        return int(self.lengths[pairs, 1].sum())

    def batch(self, pairs: np.ndarray, device: torch.device) -> Batch:
        sources, targets = zip(*map(self._read, pairs), strict=True)
        return Batch.of(sources, targets, self.special, device)

    def _read(self, pair: int) -> tuple[np.ndarray, np.ndarray]:
        source, target = self.lengths[pair].tolist()
        self.file.seek((int(self.ends[pair]) - source - target) * TOKEN.itemsize)
        tokens = np.frombuffer(self.file.read((source + target) * TOKEN.itemsize), TOKEN)
        return tokens[:source], tokens[source:]
