"""Teaching the detector to foresee where the model's own decoder will leave its source.

A detector that has learnt from gold corrections also marks the many errors that the decoder would miss.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby

import torch
import torch.nn.functional as F
from torch import Tensor

from emendo.errors import EmendoError
from emendo.models.detector import Detector
from emendo.models.export.calibration import copying
from emendo.models.folder import Model
from emendo.models.hardware import has_bf16

BATCH_TOKENS, LONGEST = 1024, 128
EPOCHS, RATE, LESSON_TOKENS = 3, 1.5e-3, 1024
# From fewer errors, the detector would learn the sample by heart, and trust what it should not.
FEWEST_ERRORS = 1000


def fit_detector(model: Model, sentences: Iterable[str]) -> None:
    """Fit the model's detector, or a new one."""
    batches = list(_read(model, sentences))
    if (errors := sum(int((rivals > 0.5).sum()) for _, rivals in batches)) < FEWEST_ERRORS:
        raise EmendoError(
            f"--sample is too small: the model finds {errors} errors in it, and needs {FEWEST_ERRORS}"
        )
    states, rivals = map(torch.cat, zip(*batches, strict=True))
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        model.network.detector = model.network.detector or Detector(states.size(1))
        # Squared, so that a doubt with no likely answer counts for little.
        _teach(model.network.detector, states, rivals.square())


@torch.no_grad()
def _read(model: Model, sentences: Iterable[str]) -> Iterator[tuple[Tensor, Tensor]]:
    """For each token, its state, and the probability of the likeliest other after the source so far."""
    longest = min(LONGEST, model.description.settings["max_position_embeddings"])
    sources = (model.tokenizer.encode(sentence).ids for sentence in dict.fromkeys(sentences))
    with torch.autocast("cpu", enabled=has_bf16(torch.device("cpu"))):
        for length, alike in groupby(sorted((ids for ids in sources if len(ids) <= longest), key=len), len):
            for source in torch.tensor(list(alike)).split(BATCH_TOKENS // length):
                encoded, decoded = copying(model, source)
                rivals = model.network.logits(decoded).softmax(2).scatter_(2, source[..., None], 0).amax(2)
                yield encoded.flatten(0, 1).half(), rivals.flatten().float()


def _teach(detector: Detector, states: Tensor, labels: Tensor) -> None:
    lessons = [rows for _ in range(EPOCHS) for rows in torch.randperm(len(states)).split(LESSON_TOKENS)]
    optimizer = torch.optim.AdamW(detector.parameters(), RATE, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(lessons))
    for rows in lessons:
        F.binary_cross_entropy_with_logits(detector(states[rows].float()), labels[rows]).backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
