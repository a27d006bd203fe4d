"""The detector's loss."""

import torch
import torch.nn.functional as F
from rapidfuzz.distance import Levenshtein
from torch import Tensor

from emendo.models.detector import Detector
from emendo.models.interface import Memory
from emendo.training.batch import Batch

WEIGHT = 0.5


def detection_loss(detector: Detector, memory: Memory, batch: Batch) -> Tensor:
    changed = torch.zeros(batch.source.shape)
    for row, (source, target) in enumerate(zip(batch.sources(), batch.targets(), strict=True)):
        changed[row, [min(step.src_pos, len(source) - 1) for step in Levenshtein.editops(source, target)]] = 1
    odds = detector(memory.states[memory.mask]).float()
    return WEIGHT * F.binary_cross_entropy_with_logits(odds, changed.to(odds.device)[memory.mask])
