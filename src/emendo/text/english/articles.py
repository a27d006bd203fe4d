"""The choice of "a" or "an", which goes by the next sound. A model sees only word pieces."""

from collections.abc import Iterator

import regex

from emendo.text.english.inflection import analyses
from emendo.text.english.lexicon import RARE, band, ordinary_band
from emendo.text.english.words import FUNCTION_WORDS
from emendo.text.guards import PROTECTED
from emendo.text.passages import Change, Scored

# A capital is the article only where it opens a sentence, and not a heading such as "A Appendix".
PAIR = regex.compile(r"""(?<![^\s"(])(an?|(?<=^\W?)An?(?=.*[.!?])) ([A-Za-z]++|\d[\d,]*+)(?![\w'$]|\.\w)""")
# The rule takes the sure cases, and a model should look at all of these.
ODD_ARTICLE = regex.compile(r"(?i)(?<!\S)(?:a (?:[aeiou]|ho[nu]|heir)|an (?:[^aeio]|eu|on[ce]))")
# How a word starts, and its article. The first that matches holds, and None is for what may take either.
SOUNDS = {
    r"hour|hon(?:est|ou?r)|heir": "an",
    # Some leave an unstressed "h" unsaid, and the "an" of "an der Oder" is German.
    r"h(?:\w{6}|erb|eroic|otel|omage|ors$|aute)|d(?:e[mnr]|ie)$": None,
    r"euler|oax|oua|uber|udo|u[gm]a|uni[dmn]|uz": None,  # These do not sound as their like do.
    r"eu|ew|one(?!r)|once|oui|ukr|unanim|uni": "a",
    r"[aeio]|u[np]|u[^aeiouty]{2}|utt": "an",
    r"u[^aeiou][aeiou]|(?:[^aeioux][hlrw]?|s[ckmnpqt]|kn|ps)r?[aeiouy].": "a",
}
# Capitals that may be read as a word, as "SQL" and "NASA" are, or as a numeral, have no sure article.
LETTERS = {
    r"AA|I[IVX]|EU.|U...": None,
    r"[AEIO]|[FLMNRX][BCDFGKMNPQSTVWXZ](?![AEIOU].)|S[BDFGRSVX]": "an",
    r"[BCDGJKPQTUVWYZ]": "a",
}
# "1800" may be read as "eighteen hundred".
NUMBERS = {r"1,?[18]\d\d$": None, r"8|1[18](?:,?\d{3})*,?$": "an", r"[1-79]": "a"}
# A learner's wrong article is often one too many, so the other article mends only two in three.
CHANCE = 0.65


def articles(sentence: str) -> Iterator[Scored]:
    """A change spans a plain word too, so that any other edit to that word rules it out."""
    for pair in PAIR.finditer(sentence, overlapped=True):
        written, word = pair.groups()
        if (article := article_for(word)) and article != written.lower() and _may_follow_article(word):
            end = pair.end() if word.isalpha() else pair.end(1)
            yield Change(pair.start(), end, written[0] + article[1:] + sentence[pair.end(1) : end]), CHANCE


def guesses_a_sound(source: str, change: Change) -> bool:
    """Whether a change swaps the articles before a symbol or other letters, whose sound is not known."""
    new, start = change.replacement.lower(), change.end + 1
    if {source[change.start : change.end].lower(), new} != {"a", "an"}:
        return False
    unread = PROTECTED.match(source, start) or not source[start : start + 1].isascii()
    pair = PAIR.match(source, change.start)
    return bool(unread) and not (pair and article_for(pair[2]) == new)


def article_for(word: str) -> str | None:
    """None unless the word's first sound is sure."""
    if word[:1].isdigit():
        return _looked_up(word, NUMBERS)
    if word.isupper():
        return _looked_up(word, LETTERS) if len(word) <= 2 or ordinary_band(word) <= RARE else None
    known = band(word) if word.istitle() else word.islower() and len(word) > 2 and ordinary_band(word)
    return _looked_up(word.lower(), SOUNDS) if known > RARE else None


def _looked_up(word: str, starts: dict[str, str | None]) -> str | None:
    return next((article for start, article in starts.items() if regex.match(start, word)), None)


def _may_follow_article(word: str) -> bool:
    """After a label or a variable, as in "option a enables", comes a verb or a function word."""
    inflected = any(form == "s" and ordinary_band(base) for base, form in analyses(word).items())
    return word != "I" and word not in FUNCTION_WORDS and not inflected
