"""What the architectures that are trained from scratch have in common."""

import math
from typing import Any

import torch
import torch.nn.functional as F
from pydantic import BaseModel, ConfigDict, PositiveInt, model_validator
from torch import Tensor, nn

from emendo.models.interface import EncoderDecoder


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    vocabulary: PositiveInt = 8000
    width: PositiveInt
    """Of the embeddings, and of the encoder's and the decoder's output."""
    encoder_layers: PositiveInt
    decoder_layers: PositiveInt

    @model_validator(mode="after")
    def _even_width(self) -> Shape:
        if self.width % 2:
            raise ValueError("width must be even")
        return self


class FromScratch(EncoderDecoder):
    """One table embeds the source and the target, and is the output layer too."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.table = nn.Embedding(shape.vocabulary, shape.width)
        nn.init.normal_(self.table.weight, std=shape.width**-0.5)
        self.dropout = nn.Dropout(0.0)

    def embed(self, source: Tensor) -> Tensor:
        embedded: Tensor = self.table(source) * math.sqrt(self.shape.width)
        return embedded

    def logits(self, hidden: Tensor, candidates: Tensor | None = None) -> Tensor:
        return F.linear(hidden, self.table.weight if candidates is None else self.table(candidates))

    def settings(self) -> dict[str, Any]:
        return self.shape.model_dump()

    def placed(self, embedded: Tensor, position: int | None = None) -> Tensor:
        """Add sinusoidal positions to [batch, length, width], or one `position` to [batch, beam, width]."""
        first, count = (0, embedded.size(1)) if position is None else (position, 1)
        positions = torch.arange(first, first + count, device=embedded.device)
        rates = 1e-4 ** torch.linspace(0, 1, self.shape.width // 2, device=embedded.device)
        angles = positions[:, None] * rates
        placed: Tensor = self.dropout(
            embedded + torch.cat([angles.sin(), angles.cos()], 1).to(embedded.dtype)
        )
        return placed


def attend(queries: Tensor, keys: Tensor, values: Tensor, visible: Tensor) -> Tensor:
    """Scaled dot-product attention over [..., length, width]; `visible` is [..., queries or 1, keys]."""
    if queries.is_cpu:  # There the fused kernel is the slower on sentences this short, most of all backwards.
        # In bf16 a transposed operand is copied, so a search turns its few queries, not its many keys.
        turned = queries.dtype == torch.bfloat16 and not torch.is_grad_enabled()
        scores = ((keys @ queries.mT).mT if turned else queries @ keys.mT).mul_(queries.size(-1) ** -0.5)
        return scores.add_(torch.where(visible, 0, -math.inf).to(scores.dtype)).softmax(-1) @ values
    return F.scaled_dot_product_attention(queries, keys, values, visible)
