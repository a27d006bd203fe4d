"""How many errors a set of pairs has, and of what types."""

from collections import Counter
from collections.abc import Iterable
from typing import Self

from pydantic import BaseModel, Field, computed_field
from rapidfuzz.distance import Levenshtein

from emendo.corpus.pairs import Pair
from emendo.text.alignment import TOKEN, differences
from emendo.text.categories import categorize


class Profile(BaseModel):
    """Counts, so that the profiles of parts add up."""

    pairs: int = 0
    edited: int = 0
    tokens: int = 0
    """On the corrected side."""
    distance: int = 0
    """Levenshtein's, in tokens."""
    types: Counter[str] = Field(default_factory=Counter)
    dropped: Counter[str] = Field(default_factory=Counter)
    """Sentences that got no pair, by reason."""

    @classmethod
    def of(cls, pairs: Iterable[Pair], language: str) -> Self:
        profile = cls()
        for source, target in pairs:
            tokens = TOKEN.findall(target)
            profile.pairs += 1
            profile.edited += source != target
            profile.tokens += len(tokens)
            profile.distance += Levenshtein.distance(TOKEN.findall(source), tokens)
            profile.types.update(
                _error_type(source, start, end, target[first:last], language)
                for start, end, first, last in differences(source, target)
            )
        return profile

    @computed_field  # type: ignore[prop-decorator]
    @property
    def edit_rate(self) -> float:
        return self.distance / max(1, self.tokens)

    def __add__(self, other: Self) -> Self:
        return type(self)(**{name: value + getattr(other, name) for name, value in self})


def _error_type(source: str, start: int, end: int, replacement: str, language: str) -> str:
    if language == "en":
        return categorize(source, start, end, replacement)[0]
    if not replacement.strip():
        return "unnecessary"
    return "replaced" if source[start:end].strip() else "missing"
