"""Plain text, whose paragraphs may be wrapped over lines."""

import re
from collections.abc import Iterator
from itertools import pairwise

from emendo.text.english.hyphens import joint
from emendo.text.english.words import FUNCTION_WORDS
from emendo.text.formats.prose import FINAL_MARK
from emendo.text.passages import Passage, Piece, verbatim

SURE_BULLETS = "-*•◦▪‣"
# A list's letter stays among the words, since it may be an initial, as in "E. coli".
LETTERED = re.compile(r"\(?(?:(?P<first>[Aai])|[A-Za-z]|[ivx]{2,4})[.)][ \t]")
# A line's margin, as in quoted mail or a comment; its bullet; and its words.
LINE = re.compile(
    r"(?P<margin>(?:[^\S\r\n]*+(?:>|(?:#++|//++)(?!\S)))*+)"
    rf"(?:[^\S\r\n]*+(?P<bullet>[{SURE_BULLETS}–]|\d{{1,2}}[.)])(?=[ \t]))?[^\S\r\n]*(?P<words>[^\r\n]*)"
)
HEAD, TAIL = re.compile(r"([^\W\d_]+)([-‐\xad])$"), re.compile(r"[^\W\d_]+-?")
LINE_END = re.compile(r"\r*\n|\r")
PLAIN_STOP = re.compile(r" [a-z]{4,}[.!?]$")
# Past this many characters a paragraph is handed on at the next plain stop, so that long files stream.
LONG = 5000
LONGEST_VERSE, LONGEST_WORD = 120, 30


def passages(document: str) -> Iterator[Passage]:
    paragraph: list[re.Match[str]] = []
    previous, width = "", 0
    for line in _lines(document):
        words = line["words"].rstrip()
        width = max(width, len(words))
        if paragraph and (not words or _ends(paragraph, line) or _stands_alone(previous, words, width)):
            yield Passage(list(_pieces(paragraph)), fragment=_is_fragment(paragraph, bool(words)))
            paragraph, width = [], len(words)
        if previous := words:
            paragraph.append(line)


def _lines(document: str) -> Iterator[re.Match[str]]:
    """Every line, and then an empty one."""
    position = 0
    while line := LINE.match(document, position):
        yield line
        if position == len(document):
            return
        ending = LINE_END.match(document, line.end())
        position = ending.end() if ending else len(document)


def _ends(paragraph: list[re.Match[str]], following: re.Match[str]) -> bool:
    """Whether another margin or a bullet starts a new paragraph, or this one is long enough."""
    first, last, bullet = paragraph[0], paragraph[-1]["words"].rstrip(), following["bullet"]
    if letter := LETTERED.match(following["words"]):
        listed = _is_an_item(first) or (letter["first"] and not last[-1].isalpha())
    else:  # "12. " after an unfinished line is a wrapped number, not a list.
        listed = bullet and (_is_an_item(first) or not last[-1].isalpha() or bullet in SURE_BULLETS)
    full = paragraph[-1].end() - first.start() > LONG and PLAIN_STOP.search(last)
    # A mail program that wraps a quoted line may leave the rest of it with no margin.
    strays = not following["margin"] and following["words"][0].islower()
    return bool(listed or full) or not (strays or following["margin"].split() == first["margin"].split())


def _is_an_item(line: re.Match[str]) -> bool:
    return bool(line["bullet"] or LETTERED.match(line["words"]))


def _is_fragment(paragraph: list[re.Match[str]], more_follows: bool) -> bool:
    """List items, quotations, titles and lines of verse need not be sentences."""
    first, last = paragraph[0], paragraph[-1]["words"].rstrip()
    marked = _is_an_item(first) or bool(first["margin"])
    if FINAL_MARK.search(last[-8:]):
        return marked and not first["words"][0].isupper()
    return marked or (more_follows and sum(len(line["words"]) for line in paragraph) <= LONGEST_VERSE)


def _pieces(paragraph: list[re.Match[str]]) -> Iterator[Piece]:
    """The lines as they read: without their margins, and with the words that they break made whole."""
    document, start = paragraph[0].string, paragraph[0].start("words")
    for line, following in pairwise(paragraph):
        end = _end(line)
        head = HEAD.search(document, max(line.start(), end - LONGEST_WORD), end)
        if head and not following["bullet"] and (tail := TAIL.match(following["words"])):
            reading = "" if head[2] == "\xad" else joint(head[1], tail[0])
            gap = Piece(head.start(2), following.start("words"), reading, editable=False)
        elif following["margin"]:
            gap = Piece(end, following.end("margin"), "\n", editable=False)
        else:
            continue
        yield from (verbatim(document, start, gap.start), gap)
        start = gap.end
    yield verbatim(document, start, _end(paragraph[-1]))


def _end(line: re.Match[str]) -> int:
    return line.start("words") + len(line["words"].rstrip())


def _stands_alone(line: str, following: str, width: int) -> bool:
    """Whether the writer ended `line` on purpose, as after a title or a greeting; else it was wrapped."""
    first, last = following.split(maxsplit=1)[0], line.rsplit(maxsplit=1)[-1]
    if not first[0].isupper() or last in FUNCTION_WORDS or last.endswith("."):
        return False
    # Only the start of a sentence explains a capital on "The" or "We".
    opens_sentence = len(first) > 1 and first.istitle() and first.lower() in FUNCTION_WORDS
    return opens_sentence or len(line) + len(first) < width * 0.6
