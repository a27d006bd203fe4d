"""The detector's loss."""

import numpy as np
import torch.nn.functional as F
from rapidfuzz.distance import Levenshtein
from torch import Tensor

from emendo.models.detector import Detector
from emendo.models.interface import Memory
from emendo.training.batch import Batch, sent

WEIGHT = 0.5


def detection_loss(detector: Detector, memory: Memory, batch: Batch) -> Tensor:
    changed = np.zeros(batch.source.shape, np.float32)
    for row, (source, target) in enumerate(zip(batch.sources(), batch.targets(), strict=True)):
        changed[row, [min(step.src_pos, len(source) - 1) for step in Levenshtein.editops(source, target)]] = 1
    odds = detector(memory.states).float()
    losses = F.binary_cross_entropy_with_logits(odds, sent(changed, odds.device), reduction="none")
    return WEIGHT * (losses * memory.mask).sum() / memory.mask.sum()
