"""Plain text, whose paragraphs may be wrapped over lines."""

import re
from collections.abc import Iterator

from emendo.text.english.words import FUNCTION_WORDS
from emendo.text.passages import Passage, verbatim

# A line's indent, its bullet or quote marks, and its words.
LINE = re.compile(r"(?:[^\S\r\n]*(?P<bullet>[-*•–]|\d{1,2}[.)]|#+)(?=[ \t]))?[^\S\r\n]*(?P<words>[^\r\n]*)")
LINE_END = re.compile(r"\r*\n|\r")
PLAIN_STOP = re.compile(r" [a-z]{4,}[.!?]$")
# Past this many characters a paragraph is handed on at the next plain stop, so that long files stream.
LONG = 5000


def passages(document: str) -> Iterator[Passage]:
    start = end = width = 0
    previous, listed = "", False
    for line in _lines(document):
        words = line["words"].rstrip()
        width = max(width, len(words))
        # "12. " after an unfinished line is a wrapped number, not a list.
        bullet = bool(line["bullet"]) and (listed or not previous[-1:].isalpha() or line["bullet"] in "-*•")
        full = end - start > LONG and PLAIN_STOP.search(previous)
        if previous and (not words or bullet or full or _stands_alone(previous, words, width)):
            yield Passage([verbatim(document, start, end)], fragment=listed)
            previous, width = "", len(words)
        if not previous:
            start, listed = line.start("words"), bool(line["bullet"])
        previous, end = words, line.start("words") + len(words)


def _lines(document: str) -> Iterator[re.Match[str]]:
    """Every line, and then an empty one."""
    position = 0
    while line := LINE.match(document, position):
        yield line
        if position == len(document):
            return
        ending = LINE_END.match(document, line.end())
        position = ending.end() if ending else len(document)


def _stands_alone(line: str, following: str, width: int) -> bool:
    """Whether the writer ended `line` on purpose, as after a title or a greeting; else it was wrapped."""
    first, last = following.split(maxsplit=1)[0], line.rsplit(maxsplit=1)[-1]
    if not first[0].isupper() or last in FUNCTION_WORDS or last.endswith("."):
        return False
    # Only the start of a sentence explains a capital on "The" or "We".
    opens_sentence = len(first) > 1 and first.istitle() and first.lower() in FUNCTION_WORDS
    return opens_sentence or len(line) + len(first) < width * 0.6
