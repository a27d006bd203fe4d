"""The one interface that training, search and ensembles know a model by."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from torch import Tensor, nn


class Memory(NamedTuple):
    """An encoded batch of sources."""

    states: Tensor  # [batch, source, width]
    mask: Tensor  # [batch, source], false on padding


class EncoderDecoder(nn.Module, ABC):
    @abstractmethod
    def embed(self, source: Tensor) -> Tensor:
        """[batch, source] tokens -> [batch, source, width]."""

    @abstractmethod
    def encode(self, embedded: Tensor, mask: Tensor) -> Memory: ...

    @abstractmethod
    def decode(self, previous: Tensor, memory: Memory) -> Tensor:
        """[batch, target] tokens, each the one before the token to predict -> [batch, target, width]."""

    @abstractmethod
    def logits(self, hidden: Tensor, candidates: Tensor | None = None) -> Tensor:
        """[..., width] -> [..., vocabulary], or [..., candidates] for those tokens alone."""

    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """What a model's description keeps, to build this model again."""
