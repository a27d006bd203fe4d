"""Maximum likelihood, with an optional sampled softmax."""

import math

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from emendo.models.interface import EncoderDecoder
from emendo.training.config import LossConfig
from emendo.training.dataset import Batch

RARE_SHARE = 0.25


class Likelihood:
    def __init__(self, config: LossConfig, target_counts: np.ndarray) -> None:
        self.smoothing = config.label_smoothing
        self.sampled = 0 < config.softmax_tokens < len(target_counts)
        self.rare_draws = math.ceil(config.softmax_tokens * RARE_SHARE)
        by_frequency = torch.from_numpy(np.argsort(-target_counts, kind="stable"))
        self.common, self.rare = by_frequency.tensor_split([config.softmax_tokens - self.rare_draws])

    def __call__(self, network: EncoderDecoder, batch: Batch) -> Tensor:
        """The mean loss of a target token. In evaluation it is exact and unsmoothed."""
        memory = network.encode(network.embed(batch.source), batch.source_mask)
        hidden = network.decode(batch.previous, memory)[batch.target_mask]  # [tokens, width]
        target = batch.target[batch.target_mask]
        if not network.training:
            return F.cross_entropy(network.logits(hidden).float(), target)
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
