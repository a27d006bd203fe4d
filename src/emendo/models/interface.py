"""The one interface that training, search and ensembles know a model by."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from torch import Tensor, nn

from emendo.models.detector import Detector

CERTAIN = 1e4  # As a logit.


class Memory(NamedTuple):
    """An encoded batch of sources."""

    states: Tensor  # [batch, source, width]
    mask: Tensor  # [batch, source], false on padding
    values: Tensor | None = None  # what attention returns, where that is not `states`


@dataclass
class State:
    """What step-wise decoding has worked out so far. It starts with one hypothesis a sentence."""

    shared: dict[str, Tensor]  # each [batch, ...], common to a sentence's hypotheses
    own: dict[str, Tensor] = field(default_factory=dict)  # each [batch, beam, ...]
    position: int = 0

    def reorder(self, sentences: Tensor, origins: Tensor) -> None:
        """Go on with the [kept] `sentences`, in rising order, and their [kept, new beam] `origins`.

        An origin is the number of a hypothesis within its sentence, and may be repeated.
        """
        self.shared = {
            name: tensor if len(tensor) == len(sentences) else tensor.index_select(0, sentences)
            for name, tensor in self.shared.items()
        }
        self.own = {name: tensor[sentences[:, None], origins] for name, tensor in self.own.items()}


class EncoderDecoder(nn.Module, ABC):
    def __init__(self) -> None:
        super().__init__()
        self.detector: Detector | None = None
        self.opening: int | None = None
        """The token that a pretrained model's own tokenizer puts first in every text."""

    @abstractmethod
    def embed(self, source: Tensor) -> Tensor:
        """[batch, source] tokens -> [batch, source, width]."""

    @abstractmethod
    def encode(self, embedded: Tensor, mask: Tensor) -> Memory: ...

    @abstractmethod
    def decode(self, previous: Tensor, memory: Memory) -> Tensor:
        """[batch, target] tokens, each the one before the token to predict -> [batch, target, width]."""

    @abstractmethod
    def begin(self, memory: Memory) -> State:
        """The state before the first `step`."""

    @abstractmethod
    def step(self, previous: Tensor, state: State) -> Tensor:
        """`decode` for one more position: [batch, beam] tokens -> [batch, beam, width]. Advances `state`."""

    @abstractmethod
    def logits(self, hidden: Tensor, candidates: Tensor | None = None) -> Tensor:
        """[..., width] -> [..., vocabulary], or [..., candidates] for those tokens alone."""

    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """What a model's description keeps, to build this model again."""

    def pin_opening(self, logits: Tensor, source_start: int, first: Tensor | bool) -> None:
        """If the source starts with it, make the opening certain where `first`, and rule it out elsewhere.

        BART-large cannot tell its first two positions apart, so it would lose an output's first word.
        """
        if source_start == self.opening:
            logits[..., self.opening] = CERTAIN * (2 * first - 1)

    def set_dropout(self, rate: float) -> None:
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = rate
