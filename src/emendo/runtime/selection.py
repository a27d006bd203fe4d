"""Which of a model's proposals a user wants to see."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import regex

from emendo.errors import EmendoError
from emendo.runtime.description import Description
from emendo.text.categories import MESSAGES
from emendo.text.edits import Edit
from emendo.text.typography import plain
from emendo.text.view import View

# For a model whose description has no thresholds of its own.
LEVELS = {"default": 0.5, "thorough": 0.0}
# The share of its threshold that a calibrated edit needs beside a sure one, or a second run might pass it.
IN_COMPANY = 0.85


@dataclass(frozen=True)
class Selection:
    level: str = "default"
    min_confidence: float | None = None
    words: Collection[str] = ()
    ignore: Collection[str] = ()

    def __post_init__(self) -> None:
        if self.level not in LEVELS:
            raise EmendoError(f"unknown level '{self.level}': choose from {', '.join(LEVELS)}")
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise EmendoError(f"the least confidence must be from 0 to 1, not {self.min_confidence}")
        if isinstance(self.words, str) or isinstance(self.ignore, str):
            raise TypeError("words and ignore are collections of strings")
        if unknown := sorted(set(self.ignore) - MESSAGES.keys()):
            raise EmendoError(f"unknown category '{unknown[0]}': choose from {', '.join(MESSAGES)}")

    @cached_property
    def _own_words(self) -> regex.Pattern[str] | None:
        words = {plain(form) for word in self.words for form in (word, View(word).text)} - {""}
        return regex.compile(r"(?<!\w)\L<words>(?!\w)", regex.IGNORECASE, words=words) if words else None

    def _least(self, edit: Edit, model: Description) -> float:
        """The confidence that an edit needs."""
        if self.min_confidence is not None:
            return self.min_confidence
        thresholds = model.thresholds.get(self.level, {})
        return thresholds.get(edit.category, thresholds.get("*", LEVELS[self.level]))

    def accept(self, sentence: str, edits: list[Edit], model: Description) -> list[Edit]:
        """In the sentence's order. Of two edits that overlap, the second stands only if the first falls."""
        if not edits:
            return []
        taken = [word.span() for word in self._own_words.finditer(sentence)] if self._own_words else []
        lenient = model.calibration and self.min_confidence is None
        company = lenient and any(edit.confidence >= self._least(edit, model) for edit in edits)
        share, accepted = IN_COMPANY if company else 1, []
        for edit in edits:
            sure = edit.confidence >= share * self._least(edit, model)
            free = all(end <= edit.start or edit.end <= start for start, end in taken)
            if sure and free and edit.category not in self.ignore:
                accepted.append(edit)
                taken.append((edit.start, edit.end))
        return sorted(accepted, key=lambda edit: (edit.start, edit.end))
