"""Cross-entropy without scoring the whole vocabulary (Jean et al. 2015).

The candidates are the common tokens, the batch's own, and a few of the rest, weighted to stand for them all.
"""

import math

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from emendo.models.interface import EncoderDecoder
from emendo.training.batch import Batch
from emendo.training.config import LossConfig

RARE_SHARE = 0.25


class SampledSoftmax:
    def __init__(self, config: LossConfig, target_counts: np.ndarray, untrained: bool) -> None:
        self.smoothing, self.untrained = config.label_smoothing, untrained
        self.rare_draws = math.ceil(config.softmax_tokens * RARE_SHARE)
        by_frequency = torch.from_numpy(np.argsort(-target_counts, kind="stable"))
        self.common, self.rare = by_frequency.tensor_split([config.softmax_tokens - self.rare_draws])

    def __call__(self, network: EncoderDecoder, batch: Batch, hidden: Tensor, target: Tensor) -> Tensor:
        """The mean loss of `target` [tokens], given the decoder's states [tokens, width]."""
        candidates, log_weights = self._candidates(batch)
        log_shares = (network.logits(hidden, candidates).float() + log_weights).log_softmax(1)
        loss = F.nll_loss(log_shares, torch.searchsorted(candidates, target))
        if self.smoothing:
            # Smoothing is over the whole vocabulary, so here too a drawn token stands for many.
            uniform_loss = -((log_shares.mean(0) - log_weights) * log_weights.softmax(0)).sum()
            loss = loss.lerp(uniform_loss, self.smoothing)
        if self.untrained:
            rare_mass = log_shares.detach().exp() @ (log_weights > 0).float()
            loss = loss + self._spreading(network, hidden.detach(), rare_mass, candidates, log_weights)
        return loss

    def _candidates(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The candidates in rising order, and the log of how many tokens each stands for."""
        device = batch.target.device
        certain = torch.cat([self.common.to(device), batch.source.flatten(), batch.target.flatten()])
        drawn = self.rare[torch.randperm(len(self.rare))[: self.rare_draws]].to(device)
        candidates = torch.cat([certain, drawn]).unique()
        return candidates, ~torch.isin(candidates, certain) * math.log(len(self.rare) / self.rare_draws)

    def _spreading(
        self,
        network: EncoderDecoder,
        hidden: Tensor,
        rare_mass: Tensor,
        candidates: Tensor,
        log_weights: Tensor,
    ) -> Tensor:
        """A term that is zero, and whose gradient spreads the drawn tokens' over all that they stand for.

        A rare token otherwise gets a large gradient now and then, which Adam follows far more slowly than
        a small, steady one. This control variate estimates every token's gradient from one mean state.
        """
        states = torch.stack([F.normalize(rare_mass.float(), p=1, dim=0) @ hidden, hidden.mean(0)])
        typical, mean = network.logits(states).float()  # each [vocabulary]
        shortfall = torch.ones_like(mean).index_put((candidates,), 1 - log_weights.exp())
        chances = rare_mass.mean() * typical.detach().masked_fill(shortfall == 0, -1e9).softmax(0)
        term: Tensor = (shortfall * (chances * typical - self.smoothing / len(mean) * mean)).sum()
        return term - term.detach()
