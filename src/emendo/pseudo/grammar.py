"""Grammar noise for English: wrong forms of any word, where patterns know only those that learners used."""

from collections import defaultdict
from functools import cache, lru_cache
from random import Random

import regex

from emendo.text.english.inflection import analyses
from emendo.text.english.lexicon import RARE, ordinary_band, ordinary_words
from emendo.text.english.words import FUNCTION_WORDS, NEGATIONS, NUMBERS, PREPOSITIONS

# In lower case, or starting the sentence; and no part of an address, a contraction or a compound.
WORD = regex.compile(r"(?:(?<=[ (])[a-z]|^[A-Z])[a-z]*(?![\w/@'-]|\.\w)")
# What a word becomes, and how often beside its other errors. "_" is nothing.
CONFUSIONS = """
a: _ _ _ _ the an; an: _ _ a a the; the: _ _ _ _ _ _ _ a; this: these; these: this; those: that
is: are are are _ be; are: is is is _ be; was: were were _; were: was was _; be: _ is been being
been: _ be being; being: be been; has: have have have _; have: has has has _ having; having: have
does: do; do: does; to: _ _ _ for; of: _ _ for in on; in: _ on on at to; on: _ in in at; at: _ in in on
for: _ to to of; with: _ to by; from: of; by: with; about: _ of; into: in to; than: then as
its: their it's; who: which _; which: who what _; it: _; many: much; much: many
other: others another; others: other; another: other; their: its his there; them: it they
"""
# Endings that make one part of speech from another.
DERIVATIONS = "ly/ ly/le ily/y ance/ant ence/ent cy/t ion/e ion/ ation/e al/ al/e ful/ ness/ ity/ ity/e ment/"
DERIVATIONS += " y/ ic/y ical/y ive/ion ous/ er/"
CLOSED = FUNCTION_WORDS | NEGATIONS | NUMBERS
# Learners miss an ending far more often than they add one.
FORM_WEIGHTS = {"base": 6, "s": 3, "plural": 3, "ing": 2, "past": 1.5, "participle": 1}


class GrammarNoise:
    def __init__(self, rate: float) -> None:
        self.rate = rate

    def __call__(self, sentence: str, rng: Random) -> str:
        def noisy(match: regex.Match[str]) -> str:
            if rng.random() >= self.rate:
                return match[0]
            word, before = match[0].lower(), sentence[: match.start()].lower().split()[-1:]
            options = dict(_mistakes(word))
            if _is_content(word) and set(before) <= PREPOSITIONS - {"to"} and not word.endswith("ly"):
                options |= {f"the {word}": 6, f"a {word}": 1}
            if match.start() == 0:
                options.pop("", None)
            if not options:
                return match[0]
            (wrong,) = rng.choices(list(options), list(options.values()))
            return wrong.capitalize() if match[0][0].isupper() else wrong

        return regex.sub(r" +(?=[ ,.;:?!]|$)", "", WORD.sub(noisy, sentence))


def _is_content(word: str) -> bool:
    return len(word) > 2 and ordinary_band(word) >= RARE and word not in CLOSED


@lru_cache(50_000)
def _mistakes(word: str) -> dict[str, float]:
    """What might be written for a word, each with its weight."""
    found: dict[str, float] = defaultdict(float)
    for wrong in _confusions().get(word, ()):
        found[wrong] += 1
    if _is_content(word):
        for base, own in analyses(word).items():
            family = _families().get(base, {})
            if word in family:
                found.update({other: FORM_WEIGHTS[form] for other, form in family.items() if form != own})
        found.update({other: 1.5 for other in _derived(word) if other not in found})
    found.pop(word, None)
    return found


@cache
def _confusions() -> dict[str, list[str]]:
    entries = (entry.split(":") for entry in regex.split(r"[;\n]", CONFUSIONS.strip()))
    return {word.strip(): [wrong.strip("_") for wrong in others.split()] for word, others in entries}


@cache
def _families() -> dict[str, dict[str, str]]:
    """For each base form, its forms and their names."""
    families: dict[str, dict[str, str]] = defaultdict(dict)
    for word in filter(_is_content, ordinary_words(RARE)):
        bases = {base: form for base, form in analyses(word).items() if form in FORM_WEIGHTS and base != word}
        # "Using" is of "use" and not of "us"; the commonest base is nearly always the true one.
        base = max(
            (base for base in bases if _is_content(base) or base == "go"), key=ordinary_band, default=""
        )
        if base and not word.endswith("ss"):
            families[base] |= {base: "base", word: bases[base]}
    return dict(families)


def _derived(word: str) -> list[str]:
    pairs = [pair.split("/") for pair in DERIVATIONS.split()]
    stems = (
        (word.removesuffix(old), new)
        for pair in pairs
        for old, new in (pair, pair[::-1])
        if word.endswith(old)
    )
    return [stem + new for stem, new in stems if len(stem) > 3 and ordinary_band(stem + new) > RARE + 1]
