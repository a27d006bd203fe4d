"""Words whose neighbours call for another form of them, as in "has wrote", "we wants" and "a stories".

In fluent text a detector overlooks many of these, and a model's doubt counts for little. A frame cannot tell
"has agree" from "has work", but a model can: so a frame only says which forms to ask it about.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import regex

from emendo.text.english import forms
from emendo.text.english.confusions import COMMONER, FAR_COMMONER, reweighed
from emendo.text.english.words import DETERMINERS, FUNCTION_WORDS, MODALS, NUMBERS, PREPOSITIONS
from emendo.text.passages import Change, Scored

WORD = regex.compile(r"(?<![\w'-])(?:(?:(?:more|most) )?[a-z]+|^[A-Z][a-z]*)(?:n't)?(?![\w'-])")
ADVERBS = r"(?: (?:not|[a-z]+ly|also|even|n?ever|just|always|still|already|yet|often|all|both|now|then)){0,3}"

MODAL = r"(?i:\L<modals>(?:n't)?|cannot|can't|won't|\w+'ll|(?:do|does|did)(?:n't)?)"
HAVE = r"(?i:(?:have|has|had)(?:n't)?|having|\w+'ve)"
BE = r"(?i:(?:is|are|was|were)(?:n't)?|am|be|been|being|\w+'re|I'm)"
INVERTED = r"(?: (?:I|you|he|she|it|we|they))?"
QUESTION = r"\b[^.]*[?!]"
BEFORE_GERUND = r"(?i:by|for|of|without|after|before|about|from|in|forward to)"
OBJECT = r" (?:an?|the|my|your|his|her|its|our|their|them|it|me|us|him|you|some|this|these)\b"

# After these a pronoun is an object or half of a subject, or its verb is bare or subjunctive.
AS_SUBJECT = rf"(?<!\b(?:{MODAL}|(?i:\L<prepositions>|and|n?or|that|lest|rather)) )"
SUBJUNCTIVE = r"were(?<=\b(?i:if|wish|suppos|imagin|though).*)"
# Not "World War I". With "be" it takes forms of its own.
FIRST_PERSON = rf"(?<![A-Z]\w* )I(?!{ADVERBS} (?:is|was))"

CONTENT = r"(?!(?i:\L<function>) )"
MODIFIERS = rf"(?: {CONTENT}[a-z-]+){{0,2}}"
PHRASE_ENDS = r"(?:[.,;:!?)]|$| \L<function>\b)"
SEVERAL = r"(?i:these|those|many|several|few|various|\L<numbers>)"
ONE_OF = r"(?i:one|each) of (?:the|my|y?our|his|her|its|their)(?: most)?"
PLURAL = r"(?:[A-Za-z]+[^\Wsui]s|[Pp]eople|[Cc]hildren)"
OF_SOMETHING = rf" (?:of|in|on|for|from)(?: the| this| an?)?{MODIFIERS}"
# After these a noun is seldom the subject, or not all of it.
HEAD = (
    rf"(?<!\b(?:\L<prepositions>|and|or|\w+ing)(?: \L<determiners>)?(?: {CONTENT}\S*[\w']){{0,4}} ){CONTENT}"
)
SINGULAR_SUBJECT = rf"{AS_SUBJECT}(?i:one|each|the number) of(?: (?!and |or |that |wh)[\w'-]+){{1,6}} "

# Where a frame often fits sound text. Where it oftenest does, a model is asked, and its word is taken.
A_LITTLE_COMMONER, NO_COMMONER = 5, 1
# For a change that mends a frame in another way, or along with more.
ANOTHER_WAY = 2
# In characters. A change further before a word is taken to have nothing to do with it.
NEAR = 30


class Frame(NamedTuple):
    before: str
    recast: Callable[[str], set[str]]
    after: str = ""
    commoner: float = COMMONER
    """How much likelier the word's other forms are there than a model thinks."""


# Of those that fit a word, the first counts.
FRAMES = (
    Frame("", forms.graded_once, commoner=FAR_COMMONER),
    Frame(rf"(?:{HAVE}{INVERTED}|be|been|being){ADVERBS} ", forms.participle_for_past, commoner=FAR_COMMONER),
    Frame(rf"{HAVE}{INVERTED}{ADVERBS} ", forms.participle),
    Frame(rf"{BE}{ADVERBS} ", forms.either_participle),
    Frame(rf"(?:{MODAL}{INVERTED}|[Tt]o){ADVERBS} ", forms.bare),
    Frame(rf"{BEFORE_GERUND}{ADVERBS} ", forms.gerund, OBJECT),
    Frame(rf"{AS_SUBJECT}(?i:s?he|it){ADVERBS} (?!{SUBJUNCTIVE})", forms.singular_verb),
    Frame(rf"(?:(?i:we|they)|{AS_SUBJECT}[Yy]ou|{FIRST_PERSON}){ADVERBS} ", forms.plural_verb),
    Frame(
        rf"(?!{SUBJUNCTIVE})", forms.singular_auxiliary, rf" (?:s?he|it|every(?:one|body|thing)){QUESTION}"
    ),
    Frame("", forms.plural_auxiliary, rf" (?:we|you|they){QUESTION}"),
    Frame(rf"(?i:an?|each|every|another){MODIFIERS} ", forms.singular_noun, PHRASE_ENDS),
    Frame(rf"(?:{SEVERAL}|{ONE_OF}){MODIFIERS} ", forms.plural_noun, PHRASE_ENDS, A_LITTLE_COMMONER),
    Frame(rf"(?<!\b{SEVERAL} )", forms.uncounted),
    Frame(
        rf"{HEAD}{PLURAL}(?: who| which| that|{OF_SOMETHING})?{ADVERBS} ", forms.plural_verb, "", NO_COMMONER
    ),
    Frame(rf"{HEAD}(?!{PLURAL} )\w+{ADVERBS} ", forms.singular_auxiliary, commoner=NO_COMMONER),
)


class Due(NamedTuple):
    """What a frame calls for."""

    forms: list[str]
    commoner: float
    start: int
    """Of the frame."""


def due_in_place_of(word: regex.Match[str]) -> Due | None:
    """Of a `WORD`."""
    for frame, others in _frames_of(word[0]):
        if match := _pattern(frame.before, frame.after).match(word.string, word.start()):
            return Due(others, frame.commoner, match.start(1))
    return None


@lru_cache(8192)
def _frames_of(word: str) -> list[tuple[Frame, list[str]]]:
    cased = str.lower if word.islower() else str.capitalize
    return [(frame, sorted(map(cased, others))) for frame in FRAMES if (others := frame.recast(word.lower()))]


@cache
def _pattern(before: str, after: str = "") -> regex.Pattern[str]:
    """It matches where the word starts. Compiling them all would slow every start."""
    return regex.compile(
        rf"(?<=(?<![\w'-])({before}))[\w']++{after}",
        ignore_unused=True,
        determiners=DETERMINERS,
        function=FUNCTION_WORDS,
        modals=MODALS,
        numbers=NUMBERS - {"zero"},
        prepositions=PREPOSITIONS - {"because", "although", "since", "while"},
    )


def frames(sentence: str, changes: Sequence[Scored]) -> Iterator[Scored]:
    """The changes that mend a frame, with their chances. A model has proposed `changes`."""
    for word in WORD.finditer(sentence) if changes else ():
        near = [
            scored
            for scored in changes
            if word.start() - NEAR < scored[0].end and scored[0].start < word.end()
        ]
        if near and (due := due_in_place_of(word)):
            for change, probability in near:
                yield from _mending(word, due, change, probability)


def _mending(word: regex.Match[str], due: Due, change: Change, probability: float) -> Iterator[Scored]:
    sentence = word.string
    mends = [Change(*word.span(), form) for form in due.forms]
    if any(change.applied(sentence) == mend.applied(sentence) for mend in mends):
        yield change, reweighed(probability, due.commoner)
    elif due.commoner > NO_COMMONER:
        chance = reweighed(probability, ANOTHER_WAY)
        if change == (due.start, sentence.find(" ", due.start) + 1, ""):
            yield change, chance  # As from "a good results" to "good results".
        elif change.start == word.start():  # What rewords more than the word may fall, and leave it wrong.
            yield from ((mend, chance) for mend in mends if mend.replacement in change.replacement.split())


def miscounts_a_subject(sentence: str, change: Change) -> bool:
    """Whether a change fits a verb to the nearest noun, as from "one of them is" to "one of them are"."""
    pluralises = change.replacement in forms.plural_verb(sentence[change.start : change.end])
    return pluralises and bool(_pattern(SINGULAR_SUBJECT).match(sentence, change.start))
