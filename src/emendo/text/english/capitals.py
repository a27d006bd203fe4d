"""Sentences that are all in capitals, in which a model finds few errors."""

import regex

from emendo.text.english.language import is_foreign
from emendo.text.english.lexicon import COMMON, RARE, band, is_a_name, near_words, ordinary_band
from emendo.text.english.names import LONGEST_LOOKALIKE
from emendo.text.english.words import PARTED, word_set

WORD = regex.compile(r"\b[A-Z]+(?:'[A-Z]+)?\b")
# With fewer words or no final mark, it is likelier a sign or a headline.
SHOUTED = regex.compile(r"""(?:[^\s\p{Ll}]++ ){3,}+[^\s\p{Ll}]*[.!?]["')]?""")
ALSO_ACRONYMS = word_set("it us who")


def in_usual_case(sentence: str) -> str:
    """One character for one. An unknown word may be a name or an acronym, so it mostly keeps its capitals."""
    if not SHOUTED.fullmatch(sentence):
        return sentence
    if is_foreign(lowered := WORD.sub(lambda word: word[0].lower(), sentence)):
        return lowered  # In capitals its words would pass for names, and it for English.
    first = WORD.search(sentence)

    def usual(match: regex.Match[str]) -> str:
        word = match[0].lower()
        if is_a_name(word) or word.split("'")[0] == "i":
            return word.capitalize()
        if word in ALSO_ACRONYMS or not (ordinary_band(word) >= RARE or word in PARTED or _is_a_slip(word)):
            return match[0]
        return word.capitalize() if first and match.start() == first.start() else word

    return WORD.sub(usual, sentence)


def _is_a_slip(word: str) -> bool:
    if len(word) <= LONGEST_LOOKALIKE or band(word):
        return False
    return any(ordinary_band(other) >= COMMON for other in near_words(word, 1))
