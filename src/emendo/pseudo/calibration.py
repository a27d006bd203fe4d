"""Finding the strength of noise at which pseudo data has a given edit rate."""

from collections.abc import Callable

from emendo.pseudo.profile import Profile

TRIALS = 8
TOLERANCE = 0.04


def calibrate(trial: Callable[[float], Profile], edit_rate: float, first: float) -> float:
    """Bisect, from the guess `first`; of the strengths tried, return the one that came nearest."""
    low, high, strength = 0.0, None, first
    misses: dict[float, float] = {}
    for _ in range(TRIALS):
        profile = trial(strength)
        # When most outputs are dropped, the rest are the mildest, and their rate says nothing.
        swamped = profile.dropped.total() - profile.dropped["too long"] > profile.pairs
        misses[strength] = (1 if swamped else profile.edit_rate) - edit_rate
        if abs(misses[strength]) <= TOLERANCE * edit_rate:
            break
        low, high = (strength, high) if misses[strength] < 0 else (low, strength)
        strength = 2 * low if high is None else (low + high) / 2
    return min(misses, key=lambda tried: (abs(misses[tried]), tried))
