"""Real words that are written for one another, such as "their" and "they're", or "fro" and "for".

A model that learnt from learners' essays thinks these slips far rarer than they are in other people's drafts.
So a word is changed even where the model gives the other only a small chance. In sound text that is tiny.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import regex

from emendo.text.english.collocations import common_pairs, neighbours
from emendo.text.english.forms import adjectives, adverbs
from emendo.text.english.inflection import shared_base
from emendo.text.english.lexicon import COMMON, RARE, near_words, ordinary_band
from emendo.text.english.names import mistyped_as_a_name
from emendo.text.english.words import DETERMINERS, MODALS, PREPOSITIONS, PRONOUNS
from emendo.text.passages import Change, Scored

SETS = """
accept except, accepted excepted, advice advise, affect effect, affected effected, affects effects,
allowed aloud, altar alter, an and, angel angle, are our, bare bear, bean been, begin being, belief believe,
berth birth, board bored, brake break, breath breathe, buy by, cant can't, cereal serial, choose chose,
cite sight site, coarse course, complement compliment, conscience conscious, costumer customer,
costumers customers, council counsel, dairy diary, defiantly definitely, desert dessert, discreet discrete,
elicit illicit, ever every, except expect, fair fare, feel fell, feel fill, flour flower, form from,
formally formerly, forth fourth, guessed guest, heal heel, hear here, heard herd, hell he'll, higher hire,
hole whole, hour our, id I'd, idle idol, ill I'll, im I'm, its it's, ive I've, knew new, know no, know now,
later latter, lead led, lessen lesson, lets let's, life live, loose lose, loosing losing, lose loss,
mail male, manager manger, manner manor, meat meet, missed mist, moral morale, of off, one won, pair pear,
passed past, patience patients, peace piece, peak peek, personal personnel, plain plane, pole poll,
precede proceed, presence presents, price prize, principal principle, proof prove, quiet quite, rain reign,
replay reply, right write, road rode, role roll, safe save, sail sale, sale sell, scene seen, sea see,
seam seem, sense since, shell she'll, sole soul, some sum, stair stare, stationary stationery, steal steel,
sweat sweet, tail tale, than then, their there they're, theirs there's, thing think, things thinks,
though thought, though through, threw through, throne thrown, tired tried, to too,
trail trial, vain vein, waist waste, wait weight, waive wave, wander wonder, way weigh, weak week,
wear where, weather whether, wed we'd, well we'll, were we're where, which witch, who's whose, wont won't,
wood would, your you're
"""
# Each of these is also two words.
TWO_WORDS = "any way", "every day", "may be", "some time"
WORD = regex.compile(r"(?<![\w'-])[A-Za-z][a-z]*(?:'[a-z]+)?(?![\w'-])")
# A model often writes a short form out.
SHORT_FORMS = {" are": "'re", " is": "'s", " has": "'s", " us": "'s", " will": "'ll", " am": "'m"}
# How much likelier a confusion is than the model thinks, and how often even a plain one is right.
COMMONER, SUREST = 25, 0.9
# The same where the neighbours go better with the other word: one of them for a listed word, or else both.
FAR_COMMONER = 400


def _others() -> dict[str, list[str]]:
    others: dict[str, list[str]] = {}
    for words in map(str.split, SETS.split(",")):
        for word in words:
            others.setdefault(word, []).extend(other for other in words if other != word)
    others |= {words.replace(" ", ""): [words] for words in TWO_WORDS}
    return others | {word.capitalize(): list(map(str.capitalize, some)) for word, some in others.items()}


OTHERS = _others()


def stands_for(word: regex.Match[str]) -> dict[str, float]:
    """The words that a `WORD` may have been meant for, each with how much likelier it is than a model thinks.

    These are those listed and its adverb; and, if they suit its neighbours better, its adjective and any that
    is one slip away.
    """
    if meant := mistyped_as_a_name(word[0]):
        return dict.fromkeys(meant, COMMONER)  # A name has no usual neighbours to speak for it.
    listed, near = OTHERS.get(word[0], []) + adverbs(word[0]), _one_slip_from(word[0]) + adjectives(word[0])
    if not listed and not near:
        return {}
    before, after = neighbours(word)

    def fit(one: str) -> int:
        return common_pairs(before, one.lower(), after)

    own = fit(word[0])
    found = {one: FAR_COMMONER if gain > 1 else COMMONER for one in near if (gain := fit(one) - own) > 0}
    return found | {one: FAR_COMMONER if fit(one) > own else COMMONER for one in listed}


@lru_cache(4096)
def _one_slip_from(word: str) -> list[str]:
    if not word.islower() or ordinary_band(word) < (COMMON if len(word) > 2 else RARE):
        return []  # A name or a rare word has no usual neighbours, and a model doubts it anywhere.
    return [
        other
        for other in near_words(word, 1)
        if ordinary_band(other) >= COMMON and not _same_kind(word, other)
    ]


def _same_kind(word: str, other: str) -> bool:
    """Between two such, a model's doubt is one of grammar or of taste, and says nothing of typing."""
    if len(word) == 1 and word != "a":  # A variable stands where a pronoun would.
        return other in PRONOUNS or len(other) == 1
    return bool(shared_base(word, other)) or any(
        {word, other} <= kind for kind in (PREPOSITIONS, PRONOUNS, DETERMINERS, MODALS, {"here", "there"})
    )


def is_confusion(original: str, replacement: str) -> bool:
    return _shortened(replacement) in OTHERS.get(original, ())


def _shortened(words: str) -> str:
    first, space, second = words.partition(" ")
    return first + SHORT_FORMS.get(space + second, space + second)


def confusions(sentence: str, changes: Sequence[Scored]) -> Iterator[Scored]:
    """Those of a model's changes that mend one, each with its chance in place of the model's probability."""
    for change, probability in changes:
        word = WORD.match(sentence, change.start)
        others = stands_for(word) if word and word.end() == change.end else {}
        if commoner := others.get(_shortened(change.replacement)):
            yield change, reweighed(probability, commoner)


def weighed(
    word: regex.Match[str], readings: Sequence[str], changes: Sequence[Scored], commoner: float
) -> Iterator[Scored]:
    """Those of a model's changes that come to one of a word's readings, each with its chance."""
    mended = {Change(*word.span(), reading).applied(word.string) for reading in readings}
    for change, probability in changes:
        if change.applied(word.string) in mended:
            yield change, reweighed(probability, commoner)


def reweighed(probability: float, commoner: float) -> float:
    odds = commoner * probability
    return SUREST * odds / (odds + 1 - probability)
