"""Putting a word into the form that its place calls for. A word that cannot be so put gives nothing."""

from collections.abc import Collection
from functools import lru_cache, partial

from emendo.text.english.inflection import IRREGULAR, analyses, inflections
from emendo.text.english.lexicon import RARE, ordinary_band
from emendo.text.english.words import FUNCTION_WORDS, word_set

VERB_FORMS = "base", "s", "past", "participle", "ing"
SINGULAR = {"are": "is", "were": "was", "have": "has", "do": "does"}
SINGULAR |= {f"{plural}n't": f"{singular}n't" for plural, singular in SINGULAR.items()}
PLURAL = {singular: plural for plural, singular in SINGULAR.items()}
UNCOUNTABLE = word_set(
    """advice baggage equipment evidence feedback furniture garbage hardware homework housework information
    knowledge luggage machinery music rubbish scenery software traffic"""
)


def _recast(word: str, wrong: Collection[str], due: Collection[str]) -> set[str]:
    """A verb in its `due` forms, if it has one of the `wrong` forms and none of those."""
    forms = _verb_forms(word)
    if any(form in due for _, form in forms):
        return set()
    return {other for base, form in forms if form in wrong for one in due for other in inflections(base, one)}


@lru_cache(1024)
def _verb_forms(word: str) -> list[tuple[str, str]]:
    verbs = filter(_is_verb, analyses(word))
    return [(base, form) for base in verbs for form in VERB_FORMS if word in inflections(base, form)]


def _is_verb(base: str) -> bool:
    if base in FUNCTION_WORDS:
        return base in ("have", "do", "like")
    return ordinary_band(base) >= RARE and all(inflections(base, form) for form in ("past", "ing"))


bare = partial(_recast, wrong=["s", "past", "participle"], due=["base"])
participle = partial(_recast, wrong=["base", "s"], due=["participle"])
participle_for_past = partial(_recast, wrong=["past"], due=["participle"])
either_participle = partial(_recast, wrong=["base", "past"], due=["participle", "ing"])
gerund = partial(_recast, wrong=["base"], due=["ing"])


def singular_auxiliary(verb: str) -> set[str]:
    return {SINGULAR[verb]} if verb in SINGULAR else set()


def plural_auxiliary(verb: str) -> set[str]:
    return {PLURAL[verb]} if verb in PLURAL else set()


def singular_verb(verb: str) -> set[str]:
    return singular_auxiliary(verb) or _recast(verb, ["base"], ["s", "past"])


def plural_verb(verb: str) -> set[str]:
    return plural_auxiliary(verb) or _recast(verb, ["s"], ["base"])


def singular_noun(noun: str) -> set[str]:
    bases = {base for base, form in analyses(noun).items() if form in ("s", "plural")} - FUNCTION_WORDS
    return {base for base in bases if ordinary_band(base) >= RARE}


def plural_noun(noun: str) -> set[str]:
    return set() if noun in FUNCTION_WORDS or singular_noun(noun) else inflections(noun, "plural")


def uncounted(noun: str) -> set[str]:
    return singular_noun(noun) & UNCOUNTABLE


def graded_once(words: str) -> set[str]:
    """Of "more taller" or "most tallest"."""
    word = words.partition(" ")[2]
    return {word} if is_graded(word) else set()


def is_graded(word: str) -> bool:
    """Whether a word is a comparative or a superlative, as "teacher" and "modest" are not."""
    return any(
        word in IRREGULAR or len(inflections(base, "degree")) > 1
        for base, form in analyses(word).items()
        if form == "degree" and ordinary_band(base) >= RARE
    )
