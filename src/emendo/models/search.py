"""Beam search, and its noisy form (Xie et al. 2018) as Koyama et al. use it for back-translation.

At every step, rβ is added as noise to the score of each hypothesis, where r is drawn uniformly from [0, 1]
and β sets the size of the noise. Every candidate gets its own r before the best are chosen, and the noise
stays in the scores of those that survive. β = 0 is plain beam search.
"""

import math
from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor

from emendo.models.ensemble import Ensemble
from emendo.runtime.description import SpecialTokens
from emendo.runtime.engine import Hypothesis

type Choice = Callable[[Tensor, int], tuple[Tensor, Tensor]]
"""Picks k of [batch, candidates] scores, best first: their new scores and their numbers, each [batch, k]."""

BLOCK = 32  # It divides the usual sizes of vocabulary, so their scores need no padding.


def in_blocks(scores: Tensor, size: int) -> Tensor:
    """[batch, candidates] -> [batch, blocks, size]. Whole blocks are far quicker to rule out than scores."""
    if spare := -scores.size(1) % size:
        scores = F.pad(scores, (0, spare), value=-math.inf)
    return scores.view(len(scores), -1, size)


def best(
    scores: Tensor, k: int, beta: float = 0, rng: torch.Generator | None = None
) -> tuple[Tensor, Tensor]:
    """The `Choice` of the k highest of score + rβ."""
    blocks = in_blocks(scores, BLOCK)
    peaks = blocks.amax(2)  # [batch, blocks]
    rows, row_of = blocks.flatten(0, 1), torch.arange(peaks.numel(), device=peaks.device).view_as(peaks)
    if beta:
        noisy: list[Tensor] = []  # Kept apart: writing them back among the clean blocks is slow.

        def add_noise(where: Tensor) -> None:
            drawn, first = where.flatten().nonzero().flatten(), sum(map(len, noisy))
            r = torch.rand(len(drawn), BLOCK, generator=rng, device=drawn.device)
            noisy.append(rows.index_select(0, drawn).add_(r, alpha=beta))
            peaks.view(-1)[drawn] = noisy[-1].amax(1)
            row_of.view(-1)[drawn] = torch.arange(first, first + len(drawn), device=drawn.device)

        # Only a candidate within β of the k-th best can win, so noise for the rest need not be drawn.
        # The leaders get theirs first, which raises that bar.
        add_noise(leaders := peaks >= _kth_best(peaks, 4 * k))
        add_noise(~leaders & (peaks + beta >= _kth_best(peaks, k)))
        rows = torch.cat(noisy)
    winners = peaks.topk(min(k, peaks.size(1))).indices
    scores, places = F.embedding(row_of.gather(1, winners), rows).flatten(1).topk(k)
    return scores, winners.gather(1, places // BLOCK) * BLOCK + places % BLOCK


def _kth_best(scores: Tensor, k: int) -> Tensor:
    return scores.topk(min(k, scores.size(1))).values[:, -1:]


def beam_search(
    model: Ensemble, limits: Tensor, special: SpecialTokens, beam: int, choose: Choice = best
) -> list[Hypothesis]:
    """For each sentence, the finished hypothesis with the highest score per token.

    A hypothesis that finishes takes its place in the beam with it. A sentence is done when no place is
    left, or at its limit, where an unfinished hypothesis is returned only for want of a finished one.
    """
    batch, device = len(limits), limits.device
    results: list[list[tuple[tuple[bool, float], Hypothesis]]] = [[] for _ in range(batch)]
    sentences = torch.arange(batch, device=device)  # those still being searched
    places = torch.full((batch, 1), beam, device=device)
    scores = torch.zeros(batch, 1, device=device)  # [batch, beam]
    tokens = torch.full((batch, 1, 1), special.start, device=device)  # [batch, beam, 1 + length]
    log_probs = torch.zeros(batch, 1, 0, device=device)  # [batch, beam, length], free of noise

    for length in range(1, int(limits.max()) + 1):
        candidates = model.log_probs(tokens[..., -1]).add_(scores[..., None])  # [batch, beam, vocabulary]
        vocabulary, candidates, before = candidates.size(2), candidates.flatten(1), scores
        scores, chosen = choose(candidates, min(beam, vocabulary))
        origins, latest = chosen // vocabulary, chosen % vocabulary
        tokens = _extended(tokens, origins, latest)
        log_probs = _extended(log_probs, origins, candidates.gather(1, chosen) - before.gather(1, origins))

        alive = torch.arange(scores.size(1), device=device) < places
        finished = latest == special.end
        stopped = alive & (finished | (limits[sentences, None] == length))
        parts = sentences[:, None].expand_as(latest), finished, scores / length, tokens[..., 1:], log_probs
        for sentence, ended, score, *output in zip(*(part[stopped].tolist() for part in parts), strict=True):
            results[sentence].append(((ended, score), Hypothesis(*output)))

        alive &= ~stopped
        scores, places = scores.masked_fill(~alive, -math.inf), alive.sum(1, keepdim=True)
        kept = alive.any(1).nonzero().flatten()
        if not len(kept):
            break
        if beam > 1 or len(kept) < len(sentences):
            model.reorder(kept, origins[kept])
            sentences, places, scores, tokens, log_probs = (
                part[kept] for part in (sentences, places, scores, tokens, log_probs)
            )
    return [max(found)[1] for found in results]


def _extended(history: Tensor, origins: Tensor, latest: Tensor) -> Tensor:
    return torch.cat([history.take_along_dim(origins[..., None], 1), latest[..., None]], 2)
