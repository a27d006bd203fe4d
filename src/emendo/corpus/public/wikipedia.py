"""Clean sentences from a Wikipedia dump, in constant memory."""

import bz2
import lzma
import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import iterparse

import mwparserfromhell
from mwparserfromhell.nodes import Comment, ExternalLink, HTMLEntity, Node, Tag, Template, Text, Wikilink
from mwparserfromhell.wikicode import Wikicode

from emendo.corpus.public.download import opened
from emendo.errors import EmendoError
from emendo.files import atomic
from emendo.text.sentences import sentence_spans

# It stands for words that the dump does not spell out, such as a template's. Their sentence is left out.
GAP = "\ufffc"
STYLES = {"b", "i", "em", "strong", "small", "span", "abbr", "nowiki"}
NOT_PROSE = re.compile(r"\s*:?(?:file|image|category):", re.IGNORECASE)
FOOTNOTE = re.compile(r"sfn\w*|efn.*|refn|rp?|cn|citation needed", re.IGNORECASE)
SENTENCE = re.compile(r"""["“]?[A-Z].*[.!?]["”)]?""")
DEBRIS = re.compile(rf"""[{GAP}|=<>{{}}\[\]*#_\\]|''|://|\(\W*\)|\s[,.;:)]""")
WORDS = range(5, 61)


def fetch_wikipedia(
    location: str, path: Path, limit: int | None, progress: Callable[[int], None] = lambda _: None
) -> int:
    """Write the dump's first `limit` sentences, reading no more of it than they need, and count them."""
    path.parent.mkdir(parents=True, exist_ok=True)
    count = 0
    with atomic(path) as draft, opened(location) as stream, lzma.open(draft, "wb", preset=1) as file:
        found = (sentence for article in _articles(stream) for sentence in sentences(article))
        for count, sentence in enumerate(islice(found, limit), 1):
            file.write(f"{sentence}\n".encode())
            progress(count)
        if not count:
            raise EmendoError(f"{location} has no articles with English sentences")
    return count


def _articles(stream: IO[bytes]) -> Iterator[str]:
    with bz2.open(stream) as dump:
        events = iterparse(dump, ("start", "end"))
        _, root = next(events)
        for event, element in events:
            if event == "end" and element.tag.rpartition("}")[2] == "page":
                if element.findtext("{*}ns") == "0" and element.find("{*}redirect") is None:
                    yield element.findtext("{*}revision/{*}text", "")
                root.clear()


def sentences(wikitext: str) -> Iterator[str]:
    """The whole sentences of an article's paragraphs. Lists, tables, headings and captions are left out."""
    for line in _prose(mwparserfromhell.parse(wikitext)).split("\n"):
        if not line.startswith((GAP, " ")):
            paragraph = " ".join(line.split())
            for start, end in sentence_spans(paragraph):
                text = paragraph[start:end]
                if SENTENCE.fullmatch(text) and len(text.split()) in WORDS and not DEBRIS.search(text):
                    yield text


def _prose(code: Wikicode) -> str:
    return "".join(map(_reading, code.nodes))


def _reading(node: Node) -> str:
    match node:
        case Text():
            return str(node)
        case HTMLEntity():
            return str(node.normalize())
        case Wikilink():
            return "" if NOT_PROSE.match(str(node.title)) else _prose(node.text or node.title)
        case ExternalLink() if node.title:
            return _prose(node.title)
        case Tag() if str(node.tag).lower() in STYLES:
            return _prose(node.contents)
        case Tag():
            return "" if str(node.tag).lower() == "ref" else GAP
        case Template():
            return "" if FOOTNOTE.fullmatch(node.name.strip()) else GAP
    return "" if isinstance(node, Comment) else GAP
