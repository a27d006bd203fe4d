"""A document on its way through: out come its sentences, and back go the edits to them."""

from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from emendo.text.edits import Edit
from emendo.text.english.capitals import in_usual_case
from emendo.text.english.lexicon import is_a_name
from emendo.text.passages import Change, Passage
from emendo.text.typography import QuoteStyle
from emendo.text.view import View
from emendo.text.windows import Window, windows

# A fragment this short is a label, such as "Template tags", with no grammar to mend.
LABEL_WORDS = 3


class Sentence(NamedTuple):
    """What a model is to read, and where it came from."""

    text: str
    passage: Passage
    view: View
    window: Window


class Progress(NamedTuple):
    """The next edits of a text, in order, and roughly how far into the text the check has come."""

    position: int
    edits: list[Edit]


class Document:
    def __init__(self, text: str, passages: Iterable[Passage]) -> None:
        self.text, self.passages = text, passages
        self._held: list[Edit] = []
        self._settled = 0

    @cached_property
    def _quotes(self) -> QuoteStyle:
        return QuoteStyle().near(self.text)

    def sentences(self, language: str) -> Iterator[Sentence]:
        for passage in self.passages:
            view = View(passage.text)
            for window in windows(view.text, language, passage.one_sentence):
                text = view.text[window.start : window.end]
                yield Sentence(in_usual_case(text) if language == "en" else text, passage, view, window)

    def add(self, sentence: Sentence, edits: Iterable[Edit]) -> None:
        """Take edits to a sentence's text, and keep those that the document has a place for."""
        _, passage, view, window = sentence
        for edit in edits:
            start, end = window.start + edit.start, window.start + edit.end
            if start not in window.core or (passage.fragment and _dresses_up(edit, sentence.text)):
                continue
            if not (change := view.place(Change(start, end, edit.replacement))):
                continue
            if placed := passage.place(self._in_style(change, sentence)):
                start, end, new = placed
                edit = replace(edit, start=start, end=end, original=self.text[start:end], replacement=new)
                insort(self._held, edit, key=attrgetter("start", "end"))

    def advance(self, sentence: Sentence) -> Progress:
        """The edits that no later sentence can come before. A footnote's passage may lie inside another."""
        passage = sentence.passage
        reached = passage.span(*sentence.view.span(sentence.window.start, sentence.window.end))[1]
        return Progress(reached, self._settle(passage.pieces[0].start))

    def finish(self) -> list[Edit]:
        return self._settle(len(self.text) + 1)

    def _settle(self, position: int) -> list[Edit]:
        ready = []
        count = bisect_left(self._held, position, key=attrgetter("start"))
        for edit in self._held[:count]:
            # Neighbouring windows may disagree about the words where they meet.
            if edit.start >= self._settled and edit.original != edit.replacement:
                ready.append(edit)
                self._settled = edit.end
        del self._held[:count]
        return ready

    def _in_style(self, change: Change, sentence: Sentence) -> Change:
        start, end, replacement = change
        prose = sentence.passage.text
        own = prose[slice(*sentence.view.span(sentence.window.start, sentence.window.end))]
        if sentence.view.text[sentence.window.start : sentence.window.end].isupper() and len(own) > 3:
            replacement = replacement.upper()
        if "'" in replacement or '"' in replacement:
            style = self._quotes.near(own).near(prose[start:end])
            replacement = style.write(replacement, prose[start - 1 : start])
        return Change(start, end, replacement)


def _dresses_up(edit: Edit, text: str) -> bool:
    """Whether an edit only makes a heading or a list item look like a sentence."""
    if edit.end == len(text) and edit.replacement.endswith((".", "!", "?", ":", ",")):
        return True
    # A label that opens in lower case often opens with the name of a command or an option.
    renames = edit.category == "spelling" and edit.start == 0 and edit.original.islower()
    if (renames or edit.category in ("noun-number", "determiner")) and len(text.split()) <= LABEL_WORDS:
        return True
    needs_it = edit.original == "i" or (edit.original.islower() and is_a_name(edit.original))
    return edit.category == "capitalization" and not needs_it
