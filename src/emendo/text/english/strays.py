"""A space, a shift or a mark that strayed into a word: "fam ily", "nex tyear", "SHe", "don;t" and "did'nt".

A model and a dictionary would mend each piece by itself, and so make "fam family", "nex tear" or "He".
"""

from collections.abc import Iterator
from itertools import pairwise

import regex

from emendo.text.english.collocations import TOTAL_BAND, go_together, neighbours
from emendo.text.english.lexicon import COMMON, RARE, band, ordinary_band
from emendo.text.english.words import ARTICLES, FUNCTION_WORDS, PREPOSITIONS
from emendo.text.passages import Change

START, END = r"""(?<![^\s"(])""", r"(?![\w'(-]|\.\w)"
PAIR = regex.compile(rf"{START}([a-z]++|(?<=^\W?)[A-Z][a-z]*+)([ ,;]|/(?!s\b))([a-z]++){END}")
TWO_CAPITALS = regex.compile(rf"{START}[A-Z]{{2}}[a-z]+{END}")
APOSTROPHE = regex.compile(rf"""{START}(I|[A-Za-z][a-z]+)(?|(?:[;"]|' | ')([dmst]|ll|re|ve)|'(nt)){END}""")
# In a formula, or beside another, a lone letter is a variable.
ALGEBRA = regex.compile(r"[=+^{}*]|(?<![\w'])[b-z](?: \w+|,)? [b-zB-HJ-Z](?![\w'])")
SHORT_WORDS = FUNCTION_WORDS | {"go"}
# In bands: what a pair that often stands together is worth, and how much likelier the other words must be.
FOR_A_PAIR, LEAST_GAIN = 4, 18


def strays(sentence: str) -> Iterator[Change]:
    """Of two changes that overlap, the likelier comes first."""
    if (respacings := sorted(_respacings(sentence), reverse=True)) and not ALGEBRA.search(sentence):
        yield from (change for _, change in respacings)
    for word in TWO_CAPITALS.finditer(sentence):
        is_a_plural = word[0][2:] == "s" and word[0].lower() not in FUNCTION_WORDS  # As "IDs" is.
        if band(word[0]) > RARE and not is_a_plural:
            yield Change(*word.span(), word[0].capitalize())
    for word in APOSTROPHE.finditer(sentence):
        stem, ending = word.groups()
        meant = f"{stem}n't" if ending == "nt" else f"{stem}'{ending}"
        if band(meant) >= RARE and stem not in ARTICLES | PREPOSITIONS:
            yield Change(*word.span(), meant)


def _respacings(sentence: str) -> Iterator[tuple[int, Change]]:
    """Each gap that is better closed or moved by a letter, and by how much."""
    for pair in PAIR.finditer(sentence, overlapped=True):
        first, gap, second = pair.groups()
        written = [first.lower(), second]
        if all(map(_is_a_word, written)):
            continue
        letters, cut = "".join(written), len(written[0])
        moved = [[letters[:place], letters[place:]] for place in (cut - 1, cut + 1) if gap == " "]
        for words in [[letters]] if _is_a_word(letters) else moved:
            if all(map(_is_a_word, words)):
                gain = _likelihood(words, pair) - _likelihood(written, pair)
                if gain >= LEAST_GAIN:
                    yield gain, Change(*pair.span(), pair[0][0] + " ".join(words)[1:])


def _is_a_word(letters: str) -> bool:
    return letters in SHORT_WORDS or (len(letters) > 2 and ordinary_band(letters) >= COMMON)


def _likelihood(words: list[str], place: regex.Match[str]) -> int:
    """Of these words in that place; in bands, roughly."""
    before, after = neighbours(place)
    together = sum(go_together(*pair) for pair in pairwise([before, *words, after]))
    # The lexicon counts the "th" of "19th" and the "s" of "1990s".
    bands = (band(word) if _is_a_word(word) else min(band(word), COMMON) for word in words)
    return sum(bands) - TOTAL_BAND * len(words) + FOR_A_PAIR * together
