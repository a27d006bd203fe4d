"""Sketches: the decoder's keys and values at a copied token, roughly, so that it need not run there.

A sketch is linear in the token's embedding and in the encoder's state for it. It is fitted by reduced-rank
regression, which keeps it to a fortieth of the decoder's work.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

from emendo.models.export.calibration import Range
from emendo.models.export.copying import Copies
from emendo.models.export.weights import SKETCH, quantized_layer
from emendo.models.folder import Model

RANK, SENTENCES, RIDGE = 128, 2500, 0.01


@torch.no_grad()
def fit_sketcher(model: Model, work: Iterable[Copies]) -> dict[str, Tensor]:
    """Two linear layers, in their exported form."""
    inputs, outputs = _examples(model, work)
    seen, usual = Range.of(inputs), outputs.mean(0)
    inputs, outputs = inputs.sub_(seen.mean), outputs.sub_(usual)
    covariance = (inputs.T @ inputs).double() / len(inputs)
    covariance.diagonal().mul_(1 + RIDGE).add_(1e-6)
    whitening = torch.linalg.cholesky(covariance).inverse().float()
    explained = whitening @ (inputs.T @ outputs) / len(inputs)
    # Each layer's keys and values count alike, whatever their size.
    tensors = 2 * model.description.settings["decoder_layers"]
    sizes = outputs.var(0).view(tensors, -1).mean(1, keepdim=True).sqrt()
    evened = (explained.unflatten(1, (tensors, -1)) / sizes).flatten(1)
    directions = torch.linalg.svd(evened, full_matrices=False).U[:, :RANK].T
    down, up = directions @ whitening, (directions @ explained).T
    codes = Range(torch.zeros(len(down)), torch.ones(len(down)))
    return {
        **quantized_layer(f"{SKETCH}.down", down, -down @ seen.mean, seen),
        **quantized_layer(f"{SKETCH}.up", up, usual, codes),
    }


def _examples(model: Model, work: Iterable[Copies]) -> tuple[Tensor, Tensor]:
    """For each row of the decoder, what its sketch is made from, and all its keys and values."""
    network: Any = model.network
    decoder, inputs, outputs = network.network.get_decoder(), [], []
    for previous, states, cached, _ in work:
        embedded = decoder.layernorm_embedding(
            decoder.embed_tokens(previous) + decoder.embed_positions(previous)
        )
        # A row's input is the token before the one that it chooses.
        before = (torch.arange(previous.size(1)) - 1).clamp(min=0)
        inputs.append(torch.cat([embedded, states[:, before]], 2).flatten(0, 1))
        outputs.append(cached.flatten(0, 1))
    return torch.cat(inputs), torch.cat(outputs)
