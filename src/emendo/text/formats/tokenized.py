"""Benchmark files: one tokenised sentence a line. A model sees natural text; its edits go back as tokens."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from emendo.text.formats.lines import LINE
from emendo.text.passages import Change, Passage, Piece
from emendo.text.tokenized import natural_forms, splits_hyphens, tokenize

# A tab may part two columns, so no edit takes one away.
ODD_SPACE = re.compile(r"[^\S ]")


def passages(document: str) -> Iterator[Passage]:
    split_hyphens = splits_hyphens(document)
    for line in LINE.finditer(document):
        yield TokenizedLine(list(re.compile(r"\S+").finditer(document, *line.span())), split_hyphens)


class TokenizedLine(Passage):
    def __init__(self, tokens: list[re.Match[str]], split_hyphens: bool) -> None:
        self.tokens, self.split_hyphens = tokens, split_hyphens
        self.token_starts: list[int] = []
        self.token_ends: list[int] = []
        text = ""
        for space, form in natural_forms([token[0] for token in tokens], split_hyphens):
            text += space + form
            self.token_starts.append(len(text) - len(form))
            self.token_ends.append(len(text))
        super().__init__([Piece(tokens[0].start(), tokens[-1].end(), text, False)], one_sentence=True)

    def place(self, change: Change) -> Change | None:
        start, end, replacement = change
        text, first, stop = (
            self.text,
            bisect_right(self.token_ends, start),
            bisect_left(self.token_starts, end),
        )
        # Take in a neighbour that the change fuses with, as when a hyphen joins two words.
        if start in self.token_ends and self._fuse(text[start - 1], (replacement + text[end:])[:1]):
            first -= 1
        if end in self.token_starts and self._fuse((text[:start] + replacement)[-1:], text[end]):
            stop += 1
        old = self.tokens[first:stop]
        if old:
            replacement = text[self.token_starts[first] : start] + replacement
            replacement += text[end : self.token_ends[stop - 1]]
        new = tokenize(replacement, self.split_hyphens)
        while old and new and old[0][0] == new[0]:
            old, new, first = old[1:], new[1:], first + 1
        while old and new and old[-1][0] == new[-1]:
            old, new = old[:-1], new[:-1]
        if not old and not new:
            return None
        placed = self._replacing(first, first + len(old), " ".join(new))
        return None if ODD_SPACE.search(self.tokens[0].string, placed.start, placed.end) else placed

    def _fuse(self, left: str, right: str) -> bool:
        return len(tokenize(f"a{left}{right}a", self.split_hyphens)) == 1 and bool(left and right)

    def _replacing(self, first: int, stop: int, new: str) -> Change:
        tokens = self.tokens
        if first < stop and (new or stop - first == len(tokens)):
            return Change(tokens[first].start(), tokens[stop - 1].end(), new)
        # An insertion brings a space with it, and a deletion takes one away.
        if stop < len(tokens):
            return Change(tokens[first].start(), tokens[stop].start(), new and new + " ")
        return Change(tokens[first - 1].end(), tokens[-1].end(), new and " " + new)
