"""The tokens that might replace a given one: the commonest of all, and those whose embeddings are nearest."""

import torch
import torch.nn.functional as F
from torch import Tensor

# A BART vocabulary is numbered from its commonest token to its rarest.
COMMON, NEIGHBOURS = 3000, 12


def neighbours(embeddings: Tensor) -> Tensor:
    """[vocabulary, 1 + NEIGHBOURS]: each token, then its other forms, cases and near synonyms."""
    directions = F.normalize(embeddings - embeddings.mean(0))
    nearest = []
    for own in torch.arange(len(directions)).split(1000):
        likeness = (directions[own] @ directions.T).scatter_(1, own[:, None], 2)
        nearest.append(likeness.topk(1 + NEIGHBOURS).indices)
    return torch.cat(nearest).to(torch.uint16 if len(directions) <= 2**16 else torch.int32)
