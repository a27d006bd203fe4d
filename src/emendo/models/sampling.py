"""Ancestral sampling: a search with a beam of one, which draws its next token."""

import torch
from torch import Tensor

from emendo.models.search import in_blocks

BLOCK = 64  # Another size would give other draws from the same seed.


def drawn(
    scores: Tensor, k: int, temperature: float = 1, rng: torch.Generator | None = None
) -> tuple[Tensor, Tensor]:
    """The `Choice` of one candidate, with probability softmax(scores / temperature)."""
    assert k == 1, "sampling follows one hypothesis"
    # `multinomial` spends a random number on every candidate, so draw a block first, then within it.
    blocks = in_blocks(scores / temperature, BLOCK)
    chances = blocks.flatten(1).softmax(1).view_as(blocks)
    block = chances.sum(2).multinomial(1, generator=rng)  # [batch, 1]
    place = chances.take_along_dim(block[..., None], 1).squeeze(1).multinomial(1, generator=rng)
    chosen = block * BLOCK + place
    return scores.gather(1, chosen), chosen
