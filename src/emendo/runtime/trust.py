"""Which of a source's tokens may be copied without asking the decoder."""

from collections.abc import Sequence

# A sentence of fewer tokens has them cheaper: a lone error in it stands out, and it takes little time.
SHORT = 32
# The decoder may miss an edit if it has only a sketch of the token before, of the one before that, or of any
# earlier one. These are the risks, for the root of the edit's suspicion: a plain error survives a sketch.
NEXT, NEXT_BUT_ONE, LATER = 0.025, 0.005, 0.0003


def trusted(
    suspicion: Sequence[float], token_cost: float, sketches: bool, sentence_cost: float = 0
) -> list[bool]:
    """Those not worth their cost, as `Search` defines it. Without `sketches`, only an end can be left out."""
    discount = min(1, len(suspicion) / SHORT)
    if max(suspicion) < discount * sentence_cost:
        return [True] * len(suspicion)
    cost, trust = discount * token_cost, []
    next_one = next_but_one = later = 0.0
    for chance in reversed(suspicion):
        worth = chance + NEXT * next_one + NEXT_BUT_ONE * next_but_one + LATER * later
        trust.append(worth < cost and (sketches or not later))
        next_one, next_but_one = chance**0.5 if chance >= cost else 0, next_one
        later += next_one
    return trust[::-1]
