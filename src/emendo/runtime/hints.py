"""What a sentence's letters give away, where the decoding sees only tokens and would miss it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

import regex
from tokenizers import Tokenizer

from emendo.text.english.confusions import confusable
from emendo.text.english.readings import respellable
from emendo.text.english.repeats import repeated
from emendo.text.english.slips import ODD_ARTICLE

SPACE = "Ġ"  # To a byte-level vocabulary.


class Hints(NamedTuple):
    """Places in a source."""

    pieces: Collection[int] = ()
    """A word goes on after these. It may be misspelt, and no shortlist knows which word was meant."""
    suspects: Collection[int] = ()
    """What a detector overlooks: an article that may not suit the next sound, a non-word, a repeated word."""
    rivals: Mapping[int, list[int]] = {}
    """The tokens with which a word would become one that it may have been written for."""


def hints(tokenizer: Tokenizer, source: list[int], language: str) -> Hints:
    initials = ((tokenizer.id_to_token(token) or SPACE)[0] for token in source[1:])
    pieces = {place for place, initial in enumerate(initials) if initial.isalpha() and initial != SPACE}
    if language != "en":
        return Hints(pieces)
    encoding = tokenizer.encode(text := tokenizer.decode(source).strip())
    if encoding.ids != source:
        return Hints(pieces)
    ends = [end for _, end in encoding.offsets[:-1]]

    def forks(words: Iterable[tuple[regex.Match[str], Iterable[str]]]) -> Iterator[tuple[int, int]]:
        """For each other reading of each word, the place where it leaves the source, and its token there."""
        for word, readings in words:
            start, stop = (bisect_right(ends, position) for position in word.span())
            lead = text[word.start() - 1 : word.start()]  # A word has other tokens after a bracket.
            skipped = len(_tokens(tokenizer, lead.strip()))
            for reading in readings:
                tokens = enumerate([*_tokens(tokenizer, lead + reading)[skipped:], source[stop]], start)
                if fork := next((placed for placed in tokens if placed[1] != source[placed[0]]), None):
                    yield fork

    slips, rivals = [*forks(respellable(text)), *forks(repeated(text))], defaultdict(list)
    for place, token in [*slips, *forks(confusable(text))]:
        rivals[place].append(token)
    articles = {bisect_right(ends, article.start()) for article in ODD_ARTICLE.finditer(text)}
    return Hints(pieces, articles | {place for place, _ in slips}, rivals)


@lru_cache(4096)
def _tokens(tokenizer: Tokenizer, text: str) -> list[int]:
    return tokenizer.encode(text, add_special_tokens=False).ids
