"""Pairs of token sequences, padded into tensors."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from emendo.runtime.description import SpecialTokens

Rows = Sequence[np.ndarray | list[int]]


class Batch(NamedTuple):
    source: Tensor  # [batch, source]
    source_mask: Tensor  # false on padding
    previous: Tensor  # [batch, target], the target shifted right
    target: Tensor  # [batch, target]
    target_mask: Tensor

    @classmethod
    def of(cls, sources: Rows, targets: Rows, special: SpecialTokens, device: torch.device) -> Self:
        source, source_mask = _padded(sources, special.pad)
        target, target_mask = _padded(targets, special.pad)
        previous = np.pad(target[:, :-1], ((0, 0), (1, 0)), constant_values=special.start)
        parts = source, source_mask, previous, target, target_mask
        return cls(*(torch.from_numpy(part).to(device) for part in parts))

    def sources(self) -> list[list[int]]:
        return _unpadded(self.source, self.source_mask)

    def targets(self) -> list[list[int]]:
        return _unpadded(self.target, self.target_mask)


def _padded(rows: Rows, pad: int) -> tuple[np.ndarray, np.ndarray]:
    lengths = np.array([len(row) for row in rows])
    mask = np.arange(lengths.max()) < lengths[:, None]
    padded = np.full(mask.shape, pad, np.int64)
    padded[mask] = np.concatenate(rows)
    return padded, mask


def _unpadded(tokens: Tensor, mask: Tensor) -> list[list[int]]:
    return [row[:length] for row, length in zip(tokens.tolist(), mask.sum(1).tolist(), strict=True)]
