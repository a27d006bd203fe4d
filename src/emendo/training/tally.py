"""Weighted means of a step's measures, in a fixed order so that processes can add theirs up."""

from collections.abc import Mapping

import torch
from torch import Tensor

MEASURES = (
    "loss",
    "clean_loss",
    "perturbed_loss",
    "embedding_rms",
    "discriminator_loss",
    "discriminator_accuracy",
    "reward",
)


class Tally:
    def __init__(self, device: torch.device) -> None:
        self.sums = torch.zeros(2, len(MEASURES), dtype=torch.float64, device=device)  # totals; weights

    def add(self, measures: Mapping[str, Tensor], weight: float) -> None:
        for name, value in measures.items():
            total, weights = self.sums[:, MEASURES.index(name)]
            total.add_(value.detach(), alpha=weight)
            weights.add_(weight)

    def means(self) -> dict[str, float]:
        columns = zip(MEASURES, *self.sums.tolist(), strict=True)
        return {name: total / weight for name, total, weight in columns if weight}
