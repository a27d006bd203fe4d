"""Putting a word into the form that its place calls for. A word that cannot be so put gives nothing."""

from collections.abc import Callable, Collection
from functools import lru_cache, partial

import regex

from emendo.text.english.collocations import go_together
from emendo.text.english.inflection import IRREGULAR, IRREGULAR_DEGREES, analyses, inflections, verb_odds
from emendo.text.english.lexicon import COMMON, RARE, band, ordinary_band
from emendo.text.english.words import FUNCTION_WORDS, word_set

type Recast = Callable[[str], set[str]]

VERB_FORMS = "base", "s", "past", "participle", "ing"
SINGULAR = {"are": "is", "were": "was", "have": "has", "do": "does"}
SINGULAR |= {f"{plural}n't": f"{singular}n't" for plural, singular in SINGULAR.items()}
PLURAL = {singular: plural for plural, singular in SINGULAR.items()}
OBJECTS = {"I": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
POSSESSIVES = word_set("my your his its our their")
DATES = word_set(
    """monday tuesday wednesday thursday friday saturday sunday january february april june july september
    october november december"""
)
SCALES = word_set("dozen hundred thousand million billion")
ADVERB_ENDINGS = ("", "ly"), ("y", "ily"), ("le", "ly"), ("ic", "ically"), ("ue", "uly"), ("ll", "lly")
PHRASAL = regex.compile("([a-z]{3,}?)(up|out|in|off|down|back|over|away|through)")
WORKER = regex.compile("(?|([a-z]{3,}er)|([a-z]{4,})(?:ist|ian))")
# By so many bands, a name outnumbers a word that is hardly ever meant.
SELDOM = 7
UNCOUNTABLE = word_set(
    """advice baggage equipment evidence feedback furniture garbage hardware homework housework information
    knowledge luggage machinery music rubbish scenery software traffic"""
)
NEVER_PASSIVE = word_set(
    "appeared arrived belonged consisted died disappeared existed happened occurred remained"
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


def swapping(**others: str) -> Recast:
    return lambda word: {others[word]} if word in others else set()


singular_auxiliary, plural_auxiliary = swapping(**SINGULAR), swapping(**PLURAL)
singular_scale = swapping(**{f"{scale}s": scale for scale in SCALES})
plural_scale = swapping(**{scale: f"{scale}s" for scale in SCALES})
plural_short_form = swapping(**{f"{word}'s": f"{word} are" for word in ("here", "there", "where")})
as_object = swapping(**OBJECTS)
with_to = swapping(**{pronoun: f"to {pronoun}" for pronoun in ("me", "you", "him", "us", "them")})
capitalised_date = swapping(**{date: date.capitalize() for date in DATES})


def infinitive(verb: str) -> set[str]:
    return {f"to {verb}"} if _is_bare(verb) else set()


def _is_bare(verb: str) -> bool:
    return verb == "be" or (verb, "base") in _verb_forms(verb)


def singular_verb(verb: str) -> set[str]:
    return singular_auxiliary(verb) or _recast(verb, ["base"], ["s", "past"])


def plural_verb(verb: str) -> set[str]:
    return plural_auxiliary(verb) or _recast(verb, ["s"], ["base"])


def singular_noun(noun: str) -> set[str]:
    bases = {base for base, form in analyses(noun).items() if form in ("s", "plural")} - FUNCTION_WORDS
    return {base for base in bases if ordinary_band(base) >= RARE}


def plural_noun(noun: str) -> set[str]:
    return set() if noun in FUNCTION_WORDS or singular_noun(noun) else inflections(noun, "plural")


def workplace(person: str) -> set[str]:
    """As "bakery" is a baker's, and "library" a librarian's."""
    worker = WORKER.fullmatch(person)
    return {f"{worker[1]}y"} if worker and not _is_verb(person) else set()


def uncounted(noun: str) -> set[str]:
    return singular_noun(noun) & UNCOUNTABLE


def capitalised_name(word: str) -> set[str]:
    """Of a well-known name that is hardly ever a word, as "polish" and "senate" are."""
    return {word.capitalize()} if band(word) > max(COMMON, ordinary_band(word) + SELDOM) else set()


def adverbs(adjective: str) -> list[str]:
    if len(adjective) < 4 or adjective in FUNCTION_WORDS or ordinary_band(adjective) < COMMON:
        return []
    made = (adjective.removesuffix(old) + new for old, new in ADVERB_ENDINGS if adjective.endswith(old))
    return [adverb for adverb in made if ordinary_band(adverb) > RARE]


def adjectives(adverb: str) -> list[str]:
    made = (adverb.removesuffix(new) + old for old, new in ADVERB_ENDINGS if adverb.endswith(new))
    return [adjective for adjective in made if adverb in adverbs(adjective)]


def phrasal_verb(noun: str) -> set[str]:
    """As "setup" and "workout" are nouns of."""
    parts = PHRASAL.fullmatch(noun)
    if not parts or not _is_bare(parts[1]):
        return set()
    only_a_noun = ordinary_band(noun) >= RARE and not _is_bare(noun)
    return {" ".join(parts.groups())} if only_a_noun or go_together(*parts.groups()) else set()


def may_be_a_verb(word: str) -> bool:
    """Not counting a word such as "place", which is more often a noun."""
    return any(
        form in ("past", "participle") or max(verb_odds(base), verb_odds(base, "ed")) > 0
        for base, form in _verb_forms(word)
    )


def is_gradable(word: str) -> bool:
    """Whether a word takes both "-er" and "-est"."""
    return len(inflections(word, "degree")) > 1


def graded_by_ending(words: str) -> set[str]:
    """As "more tall" would be, and "most good"."""
    degree, _, adjective = words.partition(" ")
    if degree not in ("more", "most") or not adjective:
        return set()
    irregular = {word for word, base in IRREGULAR_DEGREES.items() if base == adjective}
    graded = irregular or (inflections(adjective, "degree") if is_gradable(adjective) else set())
    return {word for word in graded if word.endswith("st") == (degree == "most")}


def graded_by_word(word: str) -> set[str]:
    """As "beautifulest" would be."""
    bases = [] if band(word) else [base for base, form in analyses(word).items() if form == "degree"]
    return {f"{'most' if word.endswith('st') else 'more'} {base}" for base in bases if adverbs(base)}


def is_graded(word: str) -> bool:
    """Whether a word is a comparative or a superlative, as "teacher" and "modest" are not."""
    return any(
        word in IRREGULAR or is_gradable(base)
        for base, form in analyses(word).items()
        if form == "degree" and ordinary_band(base) >= RARE
    )


def _second_alone(words: str, needless: Collection[str], before: Callable[[str], bool]) -> set[str]:
    first, _, second = words.partition(" ")
    return {second} if first in needless and before(second) else set()


def present_for_future(words: str) -> set[str]:
    return {
        form for verb in _second_alone(words, ["will"], _is_bare) for form in {verb} | inflections(verb, "s")
    }


without_passive = partial(_second_alone, needless=["was", "were"], before=NEVER_PASSIVE.__contains__)
without_to = partial(_second_alone, needless=["to"], before=_is_bare)
determined_once = partial(_second_alone, needless=["the"], before=POSSESSIVES.__contains__)
graded_once = partial(_second_alone, needless=["more", "most"], before=is_graded)
