"""Cutting a passage into what a model takes at once: sentences, and overlapping parts of very long ones."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from emendo.text.english.abbreviations import runs_on
from emendo.text.sentences import Span, sentence_spans

# In UTF-8 bytes, which bound the number of tokens whatever the script. A sentence of 80 words fits.
LONGEST = 460
CORE = 240
CONTEXT = 60
WORD = re.compile(r"\S{1,20}")


class Window(NamedTuple):
    """A model reads from `start` to `end`; only its edits that start in `core` count."""

    start: int
    end: int
    core: range


def windows(text: str, language: str, one_sentence: bool = False) -> Iterator[Window]:
    whole = [(len(text) - len(text.lstrip()), len(text.rstrip()))]
    for start, end in whole if one_sentence else _sentences(text, language):
        if len(text[start:end].encode()) <= LONGEST:
            yield Window(start, end, range(start, end + 1))
        else:
            yield from _parts(text, start, end)


def _sentences(text: str, language: str) -> list[Span]:
    spans: list[Span] = []
    for start, end in sentence_spans(text, language):
        # With no space after it, a stop is part of a name such as "torch.Tensor", or a slip to be mended.
        goes_on = spans and language == "en" and (spans[-1][1] == start or runs_on(text, start))
        spans.append((spans.pop()[0] if goes_on else start, end))
    return spans


def _parts(text: str, start: int, end: int) -> Iterator[Window]:
    words = [word.span() for word in WORD.finditer(text, start, end)]
    sizes = [0, *accumulate(len(text[first:last].encode()) + 1 for first, last in words)]
    first = 0
    while first < len(words):
        stop = min(bisect_left(sizes, sizes[first] + CORE), len(words))
        left = bisect_left(sizes, sizes[first] - CONTEXT)
        right = min(bisect_left(sizes, sizes[stop] + CONTEXT), len(words))
        core_end = words[stop][0] if stop < len(words) else end + 1
        yield Window(words[left][0], words[right - 1][1], range(words[first][0], core_end))
        first = stop
