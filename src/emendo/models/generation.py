"""Searching for many sentences' outputs, in batches of one length."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch
from torch.nn.utils import parametrize
from torch.nn.utils.rnn import pad_sequence

from emendo.models.ensemble import Ensemble
from emendo.models.folder import Model
from emendo.models.interface import EncoderDecoder
from emendo.models.products import quickest_products
from emendo.models.search import Choice, beam_search, best
from emendo.runtime.description import SpecialTokens
from emendo.runtime.engine import Hypothesis, output_limit
from emendo.text.typography import plain

CPU_BATCH_TOKENS = 8192
# A GPU is idle between steps unless its batches are large, so they take a share of its memory.
# What a token needs grows about as the square root of the number of weights.
GPU_BYTES_PER_ROOT = 80
# A step scores the whole vocabulary for each hypothesis, however short its sentence is.
LEAST_COST = 24


@torch.no_grad()
def generate(
    networks: Sequence[EncoderDecoder],
    sources: Sequence[list[int]],
    special: SpecialTokens,
    beam: int = 1,
    choose: Choice = best,
    batch_tokens: int | None = None,
    limit: Callable[[int], int] = output_limit,
) -> list[Hypothesis]:
    """One hypothesis for each source. A batch holds about `batch_tokens` source tokens, times the beam."""
    weight = next(networks[0].parameters())
    device = weight.device
    batch_tokens = batch_tokens or _batch_tokens(networks, device)
    found: dict[int, Hypothesis] = {}
    # ConvS2S's weights are normalised once, not at every step.
    with parametrize.cached(), quickest_products(weight):
        for numbers in _batches([len(source) for source in sources], batch_tokens // beam):
            rows = [torch.tensor(sources[number]) for number in numbers]
            source = pad_sequence(rows, batch_first=True, padding_value=special.pad).to(device)
            lengths = torch.tensor([len(row) for row in rows], device=device)
            mask = torch.arange(source.size(1), device=device) < lengths[:, None]
            limits = torch.tensor([limit(len(row)) for row in rows], device=device)
            hypotheses = beam_search(Ensemble(networks, source, mask), limits, special, beam, choose)
            found.update(zip(numbers, hypotheses, strict=True))
    return [found[number] for number in range(len(sources))]


def rewritten(models: Sequence[Model], texts: Sequence[str], **search: Any) -> list[str | None]:
    """What an ensemble writes for each text, in plain form; None if it never ended."""
    tokenizer, special = models[0].tokenizer, models[0].description.tokens
    sources = [encoding.ids for encoding in tokenizer.encode_batch_fast(list(texts))]
    found = generate([model.network for model in models], sources, special, **search)
    return [plain(tokenizer.decode(tokens)) if tokens[-1] == special.end else None for tokens, _ in found]


def _batch_tokens(networks: Sequence[EncoderDecoder], device: torch.device) -> int:
    if device.type == "cpu":
        return CPU_BATCH_TOKENS
    roots = sum(math.sqrt(sum(weight.numel() for weight in network.parameters())) for network in networks)
    return int(torch.cuda.get_device_properties(device).total_memory / (GPU_BYTES_PER_ROOT * roots))


def _batches(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    order = sorted(range(len(lengths)), key=lambda number: -lengths[number])
    start = 0
    while start < len(order):
        size = max(1, tokens // max(LEAST_COST, lengths[order[start]]))
        yield order[start : start + size]
        start += size
