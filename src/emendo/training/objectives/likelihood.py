"""Maximum likelihood."""

import numpy as np
import torch.nn.functional as F
from torch import Tensor

from emendo.models.interface import EncoderDecoder
from emendo.training.batch import Batch
from emendo.training.config import LossConfig
from emendo.training.objectives.detection import detection_loss
from emendo.training.objectives.sampled_softmax import SampledSoftmax
from emendo.training.objectives.teacher import Teacher


class Likelihood:
    def __init__(
        self, config: LossConfig, target_counts: np.ndarray, untrained: bool, teacher: Teacher | None = None
    ) -> None:
        self.smoothing, self.teacher = config.label_smoothing, teacher
        samples = 0 < config.softmax_tokens < len(target_counts)
        self.sampled = SampledSoftmax(config, target_counts, untrained) if samples else None

    def __call__(self, network: EncoderDecoder, batch: Batch, embedded: Tensor) -> Tensor:
        """The mean training loss of a target token, given the source's embeddings."""
        memory = network.encode(embedded, batch.source_mask)
        if self.teacher:
            loss = self.teacher.loss(batch.predicted(network, memory)[0], batch)
        elif self.sampled:
            loss = self.sampled(network, batch, *batch.decoded(network, memory))
        elif self.smoothing:  # It wants some chance for every token, so none may be ruled out.
            hidden, target = batch.decoded(network, memory)
            loss = F.cross_entropy(network.logits(hidden).float(), target, label_smoothing=self.smoothing)
        else:
            loss = F.cross_entropy(*batch.predicted(network, memory))
        return loss + detection_loss(network.detector, memory, batch) if network.detector else loss


def log_probs(network: EncoderDecoder, batch: Batch, embedded: Tensor) -> Tensor:
    """The exact log-probability of each target token, row after row: [tokens]."""
    memory = network.encode(embedded, batch.source_mask)
    return -F.cross_entropy(*batch.predicted(network, memory), reduction="none")
