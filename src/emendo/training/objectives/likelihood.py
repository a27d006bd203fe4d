"""Maximum likelihood, with an optional sampled softmax."""

import math

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from emendo.models.interface import EncoderDecoder
from emendo.training.batch import Batch
from emendo.training.config import LossConfig

RARE_SHARE = 0.25


class Likelihood:
    def __init__(self, config: LossConfig, target_counts: np.ndarray) -> None:
        self.smoothing = config.label_smoothing
        self.sampled = 0 < config.softmax_tokens < len(target_counts)
        self.rare_draws = math.ceil(config.softmax_tokens * RARE_SHARE)
        by_frequency = torch.from_numpy(np.argsort(-target_counts, kind="stable"))
        self.common, self.rare = by_frequency.tensor_split([config.softmax_tokens - self.rare_draws])

    def __call__(self, network: EncoderDecoder, batch: Batch, embedded: Tensor) -> Tensor:
        """The mean training loss of a target token, given the source's embeddings."""
        hidden, target = _decoded(network, batch, embedded)
        if not self.sampled:
            return F.cross_entropy(network.logits(hidden).float(), target, label_smoothing=self.smoothing)
        candidates, log_weights = self._candidates(batch)
        logits = network.logits(hidden, candidates).float() + log_weights
        return F.cross_entropy(logits, torch.searchsorted(candidates, target), label_smoothing=self.smoothing)

    def _candidates(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The common tokens, the batch's own, and a few of the rest, weighted up to stand for them all."""
        device = batch.target.device
        certain = torch.cat([self.common.to(device), batch.source.flatten(), batch.target.flatten()])
        drawn = self.rare[torch.randperm(len(self.rare))[: self.rare_draws]].to(device)
        candidates = torch.cat([certain, drawn]).unique()
        return candidates, ~torch.isin(candidates, certain) * math.log(len(self.rare) / self.rare_draws)


def log_probs(network: EncoderDecoder, batch: Batch, embedded: Tensor) -> Tensor:
    """The exact log-probability of each target token, row after row: [tokens]."""
    hidden, target = _decoded(network, batch, embedded)
    return -F.cross_entropy(network.logits(hidden).float(), target, reduction="none")


def _decoded(network: EncoderDecoder, batch: Batch, embedded: Tensor) -> tuple[Tensor, Tensor]:
    """The decoder's states [tokens, width] and the tokens to predict [tokens], without padding."""
    hidden = network.decode(batch.previous, network.encode(embedded, batch.source_mask))
    return hidden[batch.target_mask], batch.target[batch.target_mask]
