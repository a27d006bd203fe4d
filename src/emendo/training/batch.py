"""Pairs of token sequences, padded into tensors."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from emendo.models.interface import EncoderDecoder, Memory
from emendo.runtime.description import SpecialTokens

type Rows = Sequence[np.ndarray | list[int]]


class Batch(NamedTuple):
    source: Tensor  # [batch, source]
    source_mask: Tensor  # false on padding
    previous: Tensor  # [batch, target], the target shifted right
    target: Tensor  # [batch, target]
    target_mask: Tensor
    # With these, nothing is read back from a GPU, which would stall it.
    places: Tensor  # [tokens], where the flattened target is not padding
    rows: tuple[Rows, Rows]

    @classmethod
    def of(cls, sources: Rows, targets: Rows, special: SpecialTokens, device: torch.device) -> Self:
        padded, target_mask = _padded(targets, special.pad)
        previous = np.pad(padded[:, :-1], ((0, 0), (1, 0)), constant_values=special.start)
        parts = *_padded(sources, special.pad), previous, padded, target_mask, np.flatnonzero(target_mask)
        source, mask, shifted, target, real, places = (sent(part, device) for part in parts)
        return cls(source, mask, shifted, target, real, places, (sources, targets))

    def sources(self) -> list[list[int]]:
        return [np.asarray(row).tolist() for row in self.rows[0]]

    def targets(self) -> list[list[int]]:
        return [np.asarray(row).tolist() for row in self.rows[1]]

    def decoded(self, network: EncoderDecoder, memory: Memory) -> tuple[Tensor, Tensor]:
        """The decoder's states [tokens, width] and the tokens to predict [tokens], without padding."""
        states = network.decode(self.previous, memory)
        return states.flatten(0, 1).index_select(0, self.places), self.target.flatten()[self.places]

    def predicted(self, network: EncoderDecoder, memory: Memory) -> tuple[Tensor, Tensor]:
        """The logits [tokens, vocabulary] as a search would see them, and the tokens to predict."""
        hidden, target = self.decoded(network, memory)
        logits = network.logits(hidden).float()
        network.pin_opening(logits, int(self.rows[0][0][0]), self.places % self.target.size(1) == 0)
        return logits, target


def sent(array: np.ndarray, device: torch.device) -> Tensor:
    return torch.from_numpy(array).to(device, non_blocking=True)


def _padded(rows: Rows, pad: int) -> tuple[np.ndarray, np.ndarray]:
    lengths = np.array([len(row) for row in rows])
    mask = np.arange(lengths.max()) < lengths[:, None]
    padded = np.full(mask.shape, pad, np.int64)
    padded[mask] = np.concatenate(rows)
    return padded, mask
