"""Watching a rounded model as it is made to copy sentences. The short cuts learn from this."""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from emendo.models.folder import Model
from emendo.runtime.batch import BATCH_TOKENS, empty_caches
from emendo.runtime.drafts import Row
from emendo.runtime.graphs import Graphs

LONGEST = 128


class Copies(NamedTuple):
    """Sentences of one length. Each field is [sentences, tokens, ...]."""

    previous: Tensor
    """The decoder's inputs."""
    states: Tensor
    """The encoder's outputs."""
    cached: Tensor
    """Every decoder layer's keys and values, side by side."""
    rivals: Tensor
    """The probability of the likeliest token other than the source's."""


def copying(graphs: Graphs, model: Model, sentences: Iterable[str]) -> Iterator[Copies]:
    longest = min(LONGEST, model.description.settings["max_position_embeddings"])
    sources = (model.tokenizer.encode(sentence).ids for sentence in dict.fromkeys(sentences))
    for length, alike in groupby(sorted((ids for ids in sources if len(ids) <= longest), key=len), len):
        for batch in torch.tensor(list(alike)).split(BATCH_TOKENS // length):
            yield _copied(graphs, model, batch)


def _copied(graphs: Graphs, model: Model, batch: Tensor) -> Copies:
    size, length = batch.shape
    previous = torch.nn.functional.pad(batch[:, :-1], (1, 0), value=model.description.tokens.start)
    rows = [
        [Row(place, before, place, token, math.inf) for place, (before, token) in enumerate(pairs)]
        for pairs in torch.stack([previous, batch], 2).tolist()
    ]
    source, own = empty_caches(graphs, model.description.settings, size, length)
    graphs.encode(batch.tolist(), source)
    chances = torch.from_numpy(np.array(graphs.decode(rows, np.full(size, length), source, own)))
    rivals = chances.scatter_(1, batch.reshape(-1, 1), 0).amax(1).view(size, length)
    states, cached = (
        torch.from_numpy(cache).permute(1, 3, 0, 2, 4).flatten(2) for cache in (source[-1:], own)
    )
    return Copies(previous, states, cached, rivals)
