"""Teaching the detector to foresee where the model's own decoder will leave its source.

A detector that has learnt from gold corrections also marks the many errors that the decoder would miss.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from emendo.errors import EmendoError
from emendo.models.detector import Detector
from emendo.models.folder import Model
from emendo.models.hardware import has_bf16

BATCH_TOKENS, LONGEST = 1024, 128
EPOCHS, RATE, LESSON_TOKENS = 4, 1.5e-3, 512
# A token that is this likely in the source's place is about the least that makes an accepted edit.
SURE = 0.55
# The share of those that may go unseen, and how many it takes to measure that.
MISSED, FEWEST_SURE = 0.03, 100
HELD_OUT = 4


class Reading(NamedTuple):
    """A sentence's tokens."""

    states: Tensor
    rivals: Tensor
    """The probability of the likeliest other token, after the source has been copied so far."""


def fit_detector(model: Model, sentences: Iterable[str]) -> float:
    """Fit the model's detector, or a new one. Returns the suspicion below which a token may be trusted."""
    readings = list(_read(model, sentences))
    held_out = readings[::HELD_OUT]
    del readings[::HELD_OUT]
    sure = torch.tensor([rival >= SURE for reading in held_out for rival in reading.rivals.tolist()])
    if sure.sum() < FEWEST_SURE:
        raise EmendoError(
            f"--sample is too small: the model must find about {HELD_OUT * FEWEST_SURE} errors in it, "
            f"and finds about {HELD_OUT * int(sure.sum())}"
        )
    states, rivals = map(torch.cat, zip(*readings, strict=True))
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        detector = model.network.detector = model.network.detector or Detector(states.size(1))
        # Squared, so that a doubt with no likely answer counts for little.
        _teach(detector, states, rivals.square())
    with torch.no_grad():
        # The decoder runs as far as a sentence's last suspect token.
        ahead = [detector(reading.states.float()).flip(0).cummax(0).values.flip(0) for reading in held_out]
    return torch.cat(ahead)[sure].quantile(MISSED).sigmoid().item()


@torch.no_grad()
def _read(model: Model, sentences: Iterable[str]) -> Iterator[Reading]:
    network, start = model.network, model.description.tokens.start
    longest = min(LONGEST, model.description.settings["max_position_embeddings"])
    sources = (model.tokenizer.encode(sentence).ids for sentence in dict.fromkeys(sentences))
    with torch.autocast("cpu", enabled=has_bf16(torch.device("cpu"))):
        for length, alike in groupby(sorted((ids for ids in sources if len(ids) <= longest), key=len), len):
            for source in torch.tensor(list(alike)).split(BATCH_TOKENS // length):
                memory = network.encode(network.embed(source), torch.ones_like(source, dtype=torch.bool))
                hidden = network.decode(F.pad(source[:, :-1], (1, 0), value=start), memory)
                rivals = network.logits(hidden).softmax(2).scatter_(2, source[..., None], 0).amax(2)
                yield from map(Reading, memory.states.half(), rivals.float())


def _teach(detector: Detector, states: Tensor, labels: Tensor) -> None:
    lessons = [rows for _ in range(EPOCHS) for rows in torch.randperm(len(states)).split(LESSON_TOKENS)]
    optimizer = torch.optim.AdamW(detector.parameters(), RATE, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(lessons))
    for rows in lessons:
        F.binary_cross_entropy_with_logits(detector(states[rows].float()), labels[rows]).backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
