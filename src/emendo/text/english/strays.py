"""A space, a shift or a mark that strayed into a word: "fam ily", "nex tyear", "SHe", "don;t" and "did'nt".

A model and a dictionary would mend each piece by itself, and so make "fam family", "nex tear" or "He".
"""

from collections.abc import Iterator

import regex

from emendo.text.english.collocations import TOTAL_BAND, common_pairs, go_together, neighbours
from emendo.text.english.lexicon import COMMON, RARE, band, ordinary_band
from emendo.text.english.words import ARTICLES, FUNCTION_WORDS, PREPOSITIONS
from emendo.text.passages import Change

START, END = r"""(?<![^\s"(])""", r"(?![\w'(-]|\.\w)"
PAIR = regex.compile(rf"{START}([A-Za-z][a-z]*+)([ ,;]|/(?!s\b))([a-z]++){END}")
OPENING = regex.compile(r"(?<=^\W?)")
TWO_CAPITALS = regex.compile(rf"{START}[A-Z]{{2}}[a-z]+{END}")
APOSTROPHE = regex.compile(rf"""{START}(I|[A-Za-z][a-z]+)(?|(?:[;"]|' | ')([dmst]|ll|re|ve)|'(nt)){END}""")
# In a formula, or beside another, a lone letter is a variable.
ALGEBRA = regex.compile(r"[=+^{}*]|(?<![\w'])[b-z](?: \w+|,)? [b-zB-HJ-Z](?![\w'])")
SHORT_WORDS = FUNCTION_WORDS | {"go"}
# As in "my self" and "any thing". Two other words may well be meant, so `compounds` asks a model.
COMPOUND_STARTS = FUNCTION_WORDS - {"a"}
# In bands: what a pair that often stands together is worth, and how much likelier the other words must be.
FOR_A_PAIR, LEAST_GAIN, LEAST_FOR_A_COMPOUND, LEAST_FOR_A_FRAGMENT = 4, 18, 8, 0
SELDOM_SEEN = 2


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
        written = [pair[1].lower(), pair[3]]
        named = not pair[1].islower() and not OPENING.match(sentence, pair.start())
        for words, least in _readings(written[0], pair[2], written[1], named):
            if (gain := _likelihood(words, pair) - _likelihood(written, pair)) >= least:
                yield gain, Change(*pair.span(), pair[0][0] + " ".join(words)[1:])


def _readings(first: str, gap: str, second: str, named: bool) -> Iterator[tuple[list[str], int]]:
    """What two pieces may have been meant for, with the gain that it needs. The first may be a name."""
    letters, broken = first + second, not (_is_a_word(first) and _is_a_word(second))
    if broken and gap == " ":
        yield from _mended(first, second, named)
    elif named or not _is_a_word(letters):
        return
    elif broken:
        yield [letters], LEAST_GAIN
    elif gap == " " and first in COMPOUND_STARTS and not go_together(first, second):
        yield [letters], LEAST_FOR_A_COMPOUND


def _mended(first: str, second: str, named: bool) -> Iterator[tuple[list[str], int]]:
    """The same for two pieces with a space between them, of which one is no common word."""
    letters, fragment = first + second, not (band(first) and band(second))
    # Many a name runs on into some rare word, as "Enos is" does.
    least_band = COMMON if named and second in FUNCTION_WORDS else SELDOM_SEEN if fragment else RARE
    if band(letters) >= least_band:
        yield [letters], LEAST_FOR_A_FRAGMENT if fragment else LEAST_GAIN
    if not named and not _is_a_word(letters):
        moved = ([letters[:cut], letters[cut:]] for cut in (len(first) - 1, len(first) + 1))
        yield from ((words, LEAST_GAIN) for words in moved if all(map(_is_a_word, words)))


def _is_a_word(letters: str) -> bool:
    return letters in SHORT_WORDS or (len(letters) > 2 and ordinary_band(letters) >= COMMON)


def _likelihood(words: list[str], place: regex.Match[str]) -> int:
    """Of these words in that place; in bands, roughly."""
    before, after = neighbours(place)
    # The lexicon counts the "th" of "19th" and the "s" of "1990s".
    bands = (band(word) if _is_a_word(word) else min(band(word), COMMON) for word in words)
    return sum(bands) - TOTAL_BAND * len(words) + FOR_A_PAIR * common_pairs(before, *words, after)
