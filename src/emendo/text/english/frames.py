"""Neighbours that call for another form of a word, as in "has wrote", "we wants" and "a stories".

A frame cannot tell "has agree" from "has work", so it only says which forms a model should be asked about.
"""

from functools import cache
from typing import NamedTuple

import regex

from emendo.text.english import forms
from emendo.text.english.confusions import COMMONER, FAR_COMMONER
from emendo.text.english.negations import HARDLY
from emendo.text.english.words import DETERMINERS, FUNCTION_WORDS, MODALS, NUMBERS, PREPOSITIONS

ADVERBS = r"(?: (?:not|[a-z]+ly|also|even|n?ever|just|always|still|already|yet|often|all|both|now|then)){0,3}"

MODAL = r"(?i:\L<modals>(?:n't)?|cannot|can't|won't|\w+'ll|(?:do|does|did)(?:n't)?)"
HAVE = r"(?i:(?:have|has|had)(?:n't)?|having|\w+'ve)"
BE = r"(?i:(?:is|are|was|were)(?:n't)?|am|be|been|being|\w+'re|I'm)"
INVERTED = r"(?: (?:I|you|he|she|it|we|they))?"
# Not "the will to live", nor "do all that we can to help".
AS_HELPER = r"(?<!\b(?:\L<determiners>|(?:all|what\w*|\w+thing|best|as)(?: \w+){1,3}) )"
BEFORE_TO = r"(?:wants?|wanted|needs?|needed|(?:un)?able|going|tried|try|decided|(?:would|\w+'d) like)"
PREPOSITION_TO = rf"(?:forward|addition|prior|key|dedicated|devoted|accustomed|opposed|{BE} committed) to"
# A thing may be used to do something, but a person hardly is.
USED_TO = r"(?:(?:I am|I'm|(?:I|s?he) (?:is|was)|(?:we|you)(?: are| were|'re))(?: not)?|g[eo]t\w*) used to"
BEFORE_GERUND = rf"(?i:by|for|of|without|after|before|about|from|in|{PREPOSITION_TO})"
BEFORE_BARE = (
    r"(?i:(?:had|would|\w+'d) (?:better|rather)|(?:lets?|ma[dk]es?) (?:me|you|him|her|us|them)|let's)"
)
TIME_CLAUSE = r"(?i:when|after|before|until|unless|as soon as) (?:I|you|s?he|it|we|they)"
BEFORE_OBJECT = r"(?i:with|to|for|of|from|about|between)"
OBJECT = r" (?:an?|the|my|your|his|her|its|our|their|them|it|me|us|him|you|some|this|these)\b"

# After these a pronoun is an object or half of a subject, or its verb is bare or subjunctive.
AS_SUBJECT = rf"(?<!\b(?:{MODAL}|(?i:\L<prepositions>|and|n?or|that|lest|rather)) )"
INDICATIVE = r"(?!were(?<=\b(?i:if|wish|suppos|imagin|though).*))"
# Not "World War I". With "be" it takes forms of its own.
FIRST_PERSON = rf"(?<![A-Z]\w* )I(?!{ADVERBS} (?:is|was))"
QUESTION = r"\b[^.]*[?!]"

CONTENT = r"(?!(?i:\L<function>) )"
MODIFIERS = rf"(?: {CONTENT}[a-z-]+){{0,2}}"
PHRASE_ENDS = r"(?:[.,;:!?)]|$| \L<function>\b)"
SEVERAL = r"(?i:these|those|many|several|few|various|\L<numbers>)"
COUNT = r"(?i:an?|one|few|several|\L<numbers>|\d+)"
ONE_OF = r"(?i:one|each) of (?:the|my|y?our|his|her|its|their)(?: most)?"
PLURAL = r"(?:[A-Za-z]+[^\Wsui]s|[Pp]eople|[Cc]hildren)"
# After these a noun is seldom the subject, or not all of it.
HEAD = rf"(?<!\b(?:\L<prepositions>|and|or|\w+ing)(?: \L<determiners>)?(?: {CONTENT}\S*[\w']){{0,4}} )"
TAIL = rf"(?: who| which| that| (?:of|in|on|for|from)(?: the| this| an?)?{MODIFIERS})?"
AFTER_ONE_OF = rf"{AS_SUBJECT}(?i:one|each|the number) of(?: (?!and |or |that |wh)[\w'-]+){{1,6}} "
# Where the subject follows its verb.
BEFORE_SUBJECT = r"(?:(?i:t?here)|What|Where) "
PLURAL_SUBJECT = rf" (?:a few|{SEVERAL}|(?:the |some |no )?{CONTENT}{PLURAL}{PHRASE_ENDS})"
FIRST_PART = r"(?: (?!(?:n?or|either) )[\w'-]+){1,6}"

# For frames that sound text often fits.
A_LITTLE_COMMONER, NO_COMMONER = 5, 1


class Frame(NamedTuple):
    before: str
    recast: forms.Recast
    after: str = ""
    commoner: float = COMMONER
    """How much likelier the word's other forms are there than a model thinks."""


VERBS = (
    Frame(rf"(?:{HAVE}{INVERTED}|be|been|being){ADVERBS} ", forms.participle_for_past, commoner=FAR_COMMONER),
    Frame(rf"{HAVE}{INVERTED}{ADVERBS} ", forms.participle),
    Frame(rf"{BE}{ADVERBS} ", forms.either_participle),
    Frame(rf"(?:{MODAL}{INVERTED}|[Tt]o){ADVERBS} ", forms.bare),
    Frame(rf"{AS_HELPER}\L<modals>{ADVERBS} ", forms.without_to, commoner=FAR_COMMONER),
    Frame(rf"{BEFORE_BARE}{ADVERBS} ", forms.without_to),
    Frame("", forms.without_passive),
    Frame(rf"{TIME_CLAUSE} ", forms.present_for_future, commoner=NO_COMMONER),
    Frame(rf"{BEFORE_TO}{ADVERBS} ", forms.infinitive, OBJECT),
    Frame(rf"(?i:{USED_TO}){ADVERBS} ", forms.gerund, commoner=NO_COMMONER),
    Frame(rf"{BEFORE_GERUND}{ADVERBS} ", forms.gerund, OBJECT),
    Frame(
        rf"(?:{MODAL}{INVERTED}|(?i:to|please|I|you|we|they)){ADVERBS} ",
        forms.phrasal_verb,
        commoner=FAR_COMMONER,
    ),
)
AGREEMENT = (
    Frame(rf"{AS_SUBJECT}(?i:s?he|it){ADVERBS} {INDICATIVE}", forms.singular_verb),
    Frame(rf"(?:(?i:we|they)|{AS_SUBJECT}[Yy]ou|{FIRST_PERSON}){ADVERBS} ", forms.plural_verb),
    Frame(INDICATIVE, forms.singular_auxiliary, rf" (?:s?he|it|every(?:one|body|thing)){QUESTION}"),
    Frame("", forms.plural_auxiliary, rf" (?:we|you|they){QUESTION}"),
    Frame(AFTER_ONE_OF + INDICATIVE, forms.singular_auxiliary),
    Frame("", forms.plural_short_form, PLURAL_SUBJECT),
    Frame(BEFORE_SUBJECT, forms.plural_auxiliary, PLURAL_SUBJECT),
    Frame(BEFORE_SUBJECT + INDICATIVE, forms.singular_auxiliary, rf" the (?!{PLURAL} )[a-z]+ of\b"),
)
NOUNS = (
    Frame(rf"{COUNT}(?<!teen) ", forms.singular_scale, r"(?! of\b)", FAR_COMMONER),
    Frame(rf"(?<!\b{COUNT} )", forms.plural_scale, r" of\b", FAR_COMMONER),
    Frame(rf"(?i:an?|each|every|another){MODIFIERS} ", forms.singular_noun, PHRASE_ENDS),
    Frame(rf"(?:{SEVERAL}|{ONE_OF}){MODIFIERS} ", forms.plural_noun, PHRASE_ENDS, A_LITTLE_COMMONER),
    Frame(rf"(?<!\b{SEVERAL} )", forms.uncounted),
    Frame("", forms.swapping(much="many", less="fewer", others="other"), rf" {CONTENT}{PLURAL}\b"),
    Frame("", forms.swapping(amount="number"), rf" of {CONTENT}{PLURAL}{PHRASE_ENDS}"),
)
OTHER_WORDS = (
    Frame("", forms.graded_once, commoner=FAR_COMMONER),
    # Elsewhere the word may count things, as in "more young teachers".
    Frame(r"(?i:\L<determiners>) ", forms.graded_by_ending, commoner=FAR_COMMONER),
    Frame("", forms.graded_by_ending, rf" \w+{PHRASE_ENDS}", FAR_COMMONER),
    Frame("", forms.graded_by_word, commoner=FAR_COMMONER),
    Frame("", forms.determined_once, commoner=FAR_COMMONER),
    Frame("", forms.capitalised_date, commoner=FAR_COMMONER),
    Frame("", forms.capitalised_name),
    Frame(rf"{BEFORE_OBJECT} ", forms.as_object, PHRASE_ENDS),
    Frame(rf"{BEFORE_OBJECT}(?: \L<determiners>)? \w+ and ", forms.as_object, PHRASE_ENDS, FAR_COMMONER),
    Frame("", forms.swapping(very="much"), r" (?:(?:\w+er|more|less) than|better|worse)\b", FAR_COMMONER),
    Frame(r"(?i:all|(?:every|some|any|no)thing) ", forms.swapping(what="that")),
    Frame(r"(?<!\bof )", forms.swapping(whom="who"), r" (?:is|was|has|[a-z]+ed)\b"),
    Frame("", forms.swapping(it="there"), r" (?:is|was) no (?:doubt that|need|point in)\b"),
    Frame(r"(?i:explain|describ)\w* ", forms.with_to, r" (?:the|an?|that|how|wh\w+)\b"),
    Frame("", forms.swapping(their="there"), r"(?:[.,;!?]|$)", FAR_COMMONER),
    Frame("", forms.swapping(**{"can't": "can", "couldn't": "could"}), HARDLY.pattern),
)
# The second of two words that go together.
CORRELATIVES = (
    Frame(r"as \w+ ", forms.swapping(than="as"), commoner=FAR_COMMONER),
    Frame(r"the same(?: \w+)? ", forms.swapping(than="as", like="as")),
    Frame(r"(?:superior|inferior|similar|preferable) ", forms.swapping(than="to"), commoner=FAR_COMMONER),
    Frame("rather ", forms.swapping(then="than"), commoner=FAR_COMMONER),
    Frame(rf"(?i:neither)(?! of ){FIRST_PART} ", forms.swapping(**{"or": "nor"})),
    Frame(r"(?i:between) \S*\d\S* ", forms.swapping(to="and"), r" \S?\d", FAR_COMMONER),
)
AGREEMENT_WITH_NOUNS = (
    Frame(rf"{HEAD}{CONTENT}{PLURAL}{TAIL}{ADVERBS} ", forms.plural_verb, commoner=NO_COMMONER),
    Frame(rf"{HEAD}{CONTENT}(?!{PLURAL} )\w+{ADVERBS} ", forms.singular_auxiliary, commoner=NO_COMMONER),
)
# Of those that fit a word, the first counts.
FRAMES = VERBS + AGREEMENT + NOUNS + OTHER_WORDS + CORRELATIVES + AGREEMENT_WITH_NOUNS


@cache
def pattern(before: str, after: str = "") -> regex.Pattern[str]:
    """It matches at a word in a frame, and captures what stands before. Compiling all would slow a start."""
    return regex.compile(
        rf"(?<=(?<![\w'-])({before}))[\w']++{after}",
        ignore_unused=True,
        determiners=DETERMINERS,
        function=FUNCTION_WORDS,
        modals=MODALS,
        numbers=NUMBERS - {"zero"},
        prepositions=PREPOSITIONS - {"because", "although", "since", "while"},
    )
