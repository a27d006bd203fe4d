"""Real words that are written for one another, such as "their" and "they're".

A model that learnt from learners' essays thinks these slips far rarer than they are in other people's drafts.
So a word is changed even where the model gives the other only a small chance. In sound text that is tiny.
"""

from collections.abc import Iterator, Sequence

import regex

from emendo.text.passages import Scored

SETS = """
accept except, advice advise, affect effect, affects effects, allowed aloud, altar alter, are our, bare bear,
bean been, berth birth, board bored, brake break, breath breathe, buy by, cereal serial, cite sight site,
coarse course, complement compliment, conscience conscious, council counsel, dairy diary, desert dessert,
discreet discrete, fair fare, flour flower, form from, forth fourth, hear here, heard herd, hole whole,
hour our, idle idol, its it's, knew new, know now, later latter, lead led, lessen lesson, lets let's,
loose lose, lose loss, mail male, manner manor, meat meet, missed mist, of off, one won, pair pear,
passed past, patience patients, peace piece, peak peek, personal personnel, plain plane, pole poll,
presence presents, principal principle, quiet quite, rain reign, right write, road rode, role roll, sail sale,
scene seen, sea see, seam seem, sense since, sole soul, stair stare, stationary stationery, steal steel,
tail tale, than then, their there they're, theirs there's, though thought, threw through, throne thrown,
to too, trail trial, vain vein, waist waste, wait weight, waive wave, weak week, wear where, weather whether,
were we're where, which witch, who's whose, wood would, your you're, cant can't, wont won't, im I'm, ive I've,
id I'd, ill I'll, wed we'd, well we'll, shell she'll, hell he'll
"""
WORD = regex.compile(r"(?<![\w'-])[A-Za-z][a-z]*(?:'[a-z]+)?(?![\w'-])")
# A model often writes a short form out.
SHORT_FORMS = {" are": "'re", " is": "'s", " has": "'s", " us": "'s", " will": "'ll", " am": "'m"}
# How much likelier a confusion is than the model thinks, and how often even a plain one is right.
COMMONER, SUREST = 25, 0.9


def _others() -> dict[str, list[str]]:
    others: dict[str, list[str]] = {}
    for words in map(str.split, SETS.split(",")):
        for word in words:
            others.setdefault(word, []).extend(other for other in words if other != word)
    return others | {word.capitalize(): list(map(str.capitalize, some)) for word, some in others.items()}


OTHERS = _others()


def confusable(sentence: str) -> Iterator[tuple[regex.Match[str], list[str]]]:
    """Each such word, and those that it may stand for."""
    return ((word, OTHERS[word[0]]) for word in WORD.finditer(sentence) if word[0] in OTHERS)


def is_confusion(original: str, replacement: str) -> bool:
    first, space, second = replacement.partition(" ")
    return first + SHORT_FORMS.get(space + second, space + second) in OTHERS.get(original, ())


def confusions(sentence: str, changes: Sequence[Scored]) -> Iterator[Scored]:
    """Those of a model's changes that mend one, each with its chance in place of the model's probability."""
    for change, probability in changes:
        if is_confusion(sentence[change.start : change.end], change.replacement):
            yield change, reweighed(probability)


def reweighed(probability: float) -> float:
    odds = COMMONER * probability
    return SUREST * odds / (odds + 1 - probability)
