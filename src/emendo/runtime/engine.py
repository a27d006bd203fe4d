"""The protocol that the exported runtime and the torch models both sit behind."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from tokenizers import Tokenizer

from emendo.runtime.description import Description


class Hypothesis(NamedTuple):
    """A model's output. It ends with the end token, unless it reached the length limit first."""

    tokens: list[int]
    log_probs: list[float]


@runtime_checkable
class Engine(Protocol):
    tokenizer: Tokenizer
    description: Description

    def generate(self, sources: Sequence[list[int]]) -> Iterable[Hypothesis]:
        """One hypothesis for each source, a tokenizer's output with its special tokens.

        The engine forms its own batches, and may be called from several threads at once.
        """
        ...


def output_limit(source_length: int) -> int:
    """No correction has more tokens than this; a longer output is looping."""
    return source_length + source_length // 2 + 8
