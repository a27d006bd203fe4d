"""What a sentence's letters give away, where the short cuts see only tokens and would miss it."""

from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

import regex
from tokenizers import Tokenizer

SPACE = "Ġ"  # To a byte-level vocabulary.
ODD_ARTICLE = regex.compile(r"(?i) a (?:[aeiou]|ho[nu]|heir)| an (?:[^aeio]|eu|on[ce])")


class Hints(NamedTuple):
    """Places in a source."""

    pieces: Collection[int] = ()
    """A word goes on after these. It may be misspelt, and no shortlist knows which word was meant."""
    articles: Collection[int] = ()
    """An "a" or "an" that may not suit the next sound, which a detector cannot hear."""


def hints(tokenizer: Tokenizer, source: list[int]) -> Hints:
    texts = [(tokenizer.id_to_token(token) or " ").replace(SPACE, " ") for token in source]
    pairs = list(enumerate(pairwise(texts)))
    return Hints(
        {place for place, (_, after) in pairs if after[0].isalpha()},
        {place for place, (text, after) in pairs if ODD_ARTICLE.match(text + after)},
    )
