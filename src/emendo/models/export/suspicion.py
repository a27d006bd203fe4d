"""Teaching a detector to foresee where the model's own decoder will leave its source.

A detector that has learnt from gold corrections also marks the many errors that the decoder would miss.
"""

from collections.abc import Iterable

import torch
import torch.nn.functional as F
from torch import Tensor

from emendo.errors import EmendoError
from emendo.models.detector import Detector
from emendo.models.export.calibration import Range
from emendo.models.export.copying import Copies
from emendo.models.export.weights import quantized_layer

EPOCHS, RATE, LESSON_TOKENS = 4, 1e-3, 1024
DROPOUT, WEIGHT_DECAY = 0.2, 0.3
# From fewer errors, the detector would learn the sample by heart, and trust what it should not.
FEWEST_ERRORS = 1000


def fit_detector(work: Iterable[Copies]) -> dict[str, Tensor]:
    """Two linear layers, in their exported form."""
    batches = [(copies.states.flatten(0, 1).half(), copies.rivals.flatten()) for copies in work]
    if (errors := sum(int((rivals > 0.5).sum()) for _, rivals in batches)) < FEWEST_ERRORS:
        raise EmendoError(
            f"--sample is too small: the model finds {errors} errors in it, and needs {FEWEST_ERRORS}"
        )
    states, rivals = map(torch.cat, zip(*batches, strict=True))
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        # Squared, so that a doubt with no likely answer counts for little.
        return _taught(states, rivals.square())


def _taught(states: Tensor, labels: Tensor) -> dict[str, Tensor]:
    """It learns on standardised states, since a few huge channels would drown the rest."""
    lessons = [rows for _ in range(EPOCHS) for rows in torch.randperm(len(states)).split(LESSON_TOKENS)]
    mean, spread = seen = Range.of(states[torch.cat(lessons[:10])].float())
    detector = Detector(states.size(1), DROPOUT)
    detector.fc2.bias.data.copy_(labels.mean().logit())
    optimizer = torch.optim.AdamW(detector.parameters(), RATE, weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(lessons))
    for rows in lessons:
        F.binary_cross_entropy_with_logits(detector((states[rows] - mean) / spread), labels[rows]).backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    detector.requires_grad_(False)
    weight = detector.fc1.weight / spread
    return {
        **quantized_layer("detector.fc1", weight, detector.fc1.bias - weight @ mean, seen),
        **quantized_layer("detector.fc2", detector.fc2.weight, detector.fc2.bias, None),
    }
