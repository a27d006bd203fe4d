"""Watching a rounded model as it is made to copy sentences. The short cuts learn from this."""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from emendo.models.folder import Model
from emendo.runtime.batch import ENCODED_TOKENS
from emendo.runtime.drafts import Row
from emendo.runtime.graphs import Graphs
from emendo.runtime.pool import Pool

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
        for batch in torch.tensor(list(alike)).split(ENCODED_TOKENS // length):
            yield _copied(graphs, model, batch)


def _copied(graphs: Graphs, model: Model, batch: Tensor) -> Copies:
    size, length = batch.shape
    previous = torch.nn.functional.pad(batch[:, :-1], (1, 0), value=model.description.tokens.start)
    rows = [
        [Row(place, before, place, token, math.inf) for place, (before, token) in enumerate(pairs)]
        for pairs in torch.stack([previous, batch], 2).tolist()
    ]
    states = [encoded.states for encoded in graphs.encode(batch.tolist())]
    pool = Pool(model.description.settings, 2 * size * length, graphs.cell_type)
    memories = graphs.remember(states, pool)
    for memory in memories:
        pool.make_room(memory, length)
    chances = torch.from_numpy(np.array(graphs.decode(rows, memories, pool)))
    rivals = chances.scatter_(1, batch.reshape(-1, 1), 0).amax(1).view(size, length)
    cached = torch.from_numpy(pool.tensors[:, [memory.own for memory in memories]]).movedim(0, 2).flatten(2)
    return Copies(previous, torch.from_numpy(np.array(states)), cached.float(), rivals)
