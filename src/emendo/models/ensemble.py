"""Several models that decode as one, by averaging their distributions."""

import math
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from emendo.errors import EmendoError
from emendo.models.folder import Model, load
from emendo.models.interface import EncoderDecoder


def load_ensemble(folders: Sequence[Path]) -> list[Model]:
    models = [load(folder) for folder in folders]
    vocabularies = [(model.tokenizer.to_str(), model.description.tokens) for model in models]
    for folder, vocabulary in zip(folders, vocabularies, strict=True):
        if vocabulary != vocabularies[0]:
            raise EmendoError(f"{folders[0]} and {folder} cannot be an ensemble: their vocabularies differ")
    return models


class Ensemble:
    """One network or more, in the course of decoding a batch of sources."""

    def __init__(self, networks: Sequence[EncoderDecoder], source: Tensor, mask: Tensor) -> None:
        self.source_start = int(source[0, 0])
        self.members = [
            (network, network.begin(network.encode(network.embed(source), mask))) for network in networks
        ]

    def log_probs(self, previous: Tensor) -> Tensor:
        """Read [batch, beam] tokens and predict the next ones: [batch, beam, vocabulary]."""
        each = []
        for network, state in self.members:
            first = state.position == 0
            logits = network.logits(network.step(previous, state)).float()
            network.pin_opening(logits, self.source_start, first)
            each.append(torch.log_softmax(logits, 2, out=logits))  # A second copy would not fit in the cache.
        return each[0] if len(each) == 1 else torch.stack(each).logsumexp(0) - math.log(len(each))

    def reorder(self, sentences: Tensor, origins: Tensor) -> None:
        for _, state in self.members:
            state.reorder(sentences, origins)
