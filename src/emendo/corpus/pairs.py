"""What every corpus comes down to."""

from typing import NamedTuple


class Pair(NamedTuple):
    """A sentence as it was written, and as it was corrected."""

    source: str
    target: str
