"""Maximum likelihood."""

import numpy as np
import torch.nn.functional as F
from torch import Tensor

from emendo.models.interface import EncoderDecoder
from emendo.training.batch import Batch
from emendo.training.config import LossConfig
from emendo.training.objectives.sampled_softmax import SampledSoftmax


class Likelihood:
    def __init__(self, config: LossConfig, target_counts: np.ndarray, untrained: bool) -> None:
        self.smoothing = config.label_smoothing
        samples = 0 < config.softmax_tokens < len(target_counts)
        self.sampled = SampledSoftmax(config, target_counts, untrained) if samples else None

    def __call__(self, network: EncoderDecoder, batch: Batch, embedded: Tensor) -> Tensor:
        """The mean training loss of a target token, given the source's embeddings."""
        hidden, target = _decoded(network, batch, embedded)
        if self.sampled:
            return self.sampled(network, batch, hidden, target)
        return F.cross_entropy(network.logits(hidden).float(), target, label_smoothing=self.smoothing)


def log_probs(network: EncoderDecoder, batch: Batch, embedded: Tensor) -> Tensor:
    """The exact log-probability of each target token, row after row: [tokens]."""
    hidden, target = _decoded(network, batch, embedded)
    return -F.cross_entropy(network.logits(hidden).float(), target, reduction="none")


def _decoded(network: EncoderDecoder, batch: Batch, embedded: Tensor) -> tuple[Tensor, Tensor]:
    """The decoder's states [tokens, width] and the tokens to predict [tokens], without padding."""
    hidden = network.decode(batch.previous, network.encode(embedded, batch.source_mask))
    return hidden[batch.target_mask], batch.target[batch.target_mask]
