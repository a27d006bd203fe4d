"""Which of a source's tokens may be copied without asking the decoder."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

# A sentence of fewer tokens has them cheaper: a lone error in it stands out, and it takes little time.
SHORT = 32
# Before the end, a token is held to a stricter standard, since its sketch also blurs what follows.
STRICTER = 3
# Sketches make the decoder less sure of an edit. So none comes right before a doubtful token, nor anywhere
# before a likely edit.
DOUBTFUL, LIKELY = 0.1, 0.3


def trusted(suspicion: Sequence[float], token_cost: float, sketches: bool) -> list[bool]:
    """An end that is not worth its cost; and, with `sketches` to attend to, sound tokens before it too."""
    cost = token_cost * min(1, len(suspicion) / SHORT)
    gains = accumulate((chance - cost for chance in suspicion), initial=0)
    _, end = max((gain, place) for place, gain in enumerate(gains))
    likely = max((place for place, chance in enumerate(suspicion) if chance >= LIKELY), default=-1)
    return [
        place >= end or (sketches and place > likely and chance < cost / STRICTER and following < DOUBTFUL)
        for place, (chance, following) in enumerate(pairwise([*suspicion, 0]))
    ]
