"""The one kind of edit, and the result that carries them."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Edit:
    """Replace `original`, the code points from `start` up to `end` of the input, with `replacement`."""

    start: int
    end: int
    original: str
    replacement: str
    category: str
    message: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Correction:
    """The corrected text, and the edits that lead to it: sorted, and not overlapping."""

    text: str
    edits: list[Edit]


def apply_edits(text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """`text[start:end]` with `edits`, which lie inside it in order, applied."""
    parts: list[str] = []
    for edit in edits:
        parts += text[start : edit.start], edit.replacement
        start = edit.end
    return "".join(parts) + text[start:end]
