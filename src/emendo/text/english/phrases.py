"""Words that cannot be right where they stand, though a model gives their mends next to no chance."""

from collections.abc import Iterator
from functools import cache

import regex

from emendo.text.english import forms
from emendo.text.english.frames import BE, OBJECT
from emendo.text.english.inflection import DIALECT_PASTS, IRREGULAR_FORMS
from emendo.text.english.lexicon import band
from emendo.text.english.negations import with_its_own_prefix
from emendo.text.english.words import FUNCTION_WORDS
from emendo.text.passages import Change

# Even clean text has a non-word once or twice.
BY_MISTAKE = 1
AMOUNTS = {"many": "much", "few": "little", "these": "this", "those": "that"}
OPENS_A_CLAUSE = r"(?<=^|(?i:\b(?:hope|hoping|think|glad|sure|guess)(?: that)? ))"
# Not "the one who's present is my sister".
OPENS_A_QUESTION_OR_RELATIVE = r"(?:^(?=.*\?)|(?<=, ))"
THERE_IS = r"(?:(?<=[Tt]here )(?:is|are|was|were) )"
LATIN_ADJECTIVE = r"(?:al|[ae]nt|[aei]te|[ai]ble|ect|ure|ive|ar|id|ise|per)(?:ly)?"
AFTER_A_MODAL = r"(?<=(?i:\b(?:please|should|must|can|cannot|can't|could|will|won't)|'ll) )"
AFTER_AN_EFFORT = r"(?<=\b(?:(?:work|try|study)(?:s|ed|ing)?|(?:tr|stud)ie[sd]|fought)(?: very| so)? )"
KIN = r"(?:(?:mo|fa|bro)ther|sister|son|daughter|parent)s?"


def _whose(words: str) -> set[str]:
    noun = words.split()[1]
    is_noun = noun not in FUNCTION_WORDS and (forms.plural_noun(noun) or forms.singular_noun(noun))
    return {f"whose {noun}"} if is_noun else set()


def _as_an_amount(words: str) -> set[str]:
    *verb, number, plural = words.split()
    verb = [forms.SINGULAR.get(word, word) for word in verb]
    return {" ".join([*verb, AMOUNTS[number], noun]) for noun in forms.uncounted(plural)}


def _as_a_phrasal_verb(word: str) -> set[str]:
    return set() if forms.infinitive(word) else forms.phrasal_verb(word.replace("-", ""))


def _with_a_latin_prefix(word: str) -> set[str]:
    return {other for other in with_its_own_prefix(word) if other[0] == "i" and band(word) <= BY_MISTAKE}


def _verb_alone(words: str) -> set[str]:
    return {words.split()[0]}


def _hyphenated(words: str) -> set[str]:
    return {words.replace(" ", "-")}


# Each pattern, and what mends a match that is in lower case.
PHRASES: dict[str, forms.Recast] = {
    f"(?:{'|'.join(DIALECT_PASTS)})": lambda word: {IRREGULAR_FORMS[DIALECT_PASTS[word], "past"]},
    r"[Ww]hose(?= (?:been|an|the|going to|a(?! (?:priori|posteriori|cappella|la)\b)) )": lambda _: {"who's"},
    rf"(?=[Ww]ho's ){OPENS_A_QUESTION_OR_RELATIVE}\S+ [a-z]+(?<!ing|right)(?= (?:is|are|was|were) )": _whose,
    rf"(?=[Yy]our ){OPENS_A_CLAUSE}\S+(?= (?:welcome|well|right|wrong|ok|okay|ready)[.!])": lambda _: {
        "you're"
    },
    r"compris(?:es?|ing) of": _verb_alone,
    rf"lack(?:s|ed(?<!{BE} lacked)) of": _verb_alone,
    r"emphasi[sz](?:es?|ed|ing) on(?= the (?:need|importance|fact)\b| (?:how|what)\b)": _verb_alone,
    r"return(?:ed|ing) back(?=[.,]| (?:to|home|from)\b)": _verb_alone,
    r"and etc": lambda _: {"etc"},
    rf"(?=hardly){AFTER_AN_EFFORT}\w+(?=[.!]| to\b)": lambda _: {"hard"},
    rf"{KIN} in law(?! (?:school|enforcement|firm))": _hyphenated,
    r"time consuming(?<=\b(?:very|too|quite|is|was|are|be) time consuming)": _hyphenated,
    r"good looking(?<=\b(?:an?|very|quite) good looking)(?=[.,]| (?!\L<function>\b))": _hyphenated,
    rf"{THERE_IS}?(?i:many|few|these|those) \L<uncountable>s(?! (?:are|were|have)\b)": _as_an_amount,
    rf"{AFTER_A_MODAL}[a-z]{{3,}}-?[a-z]{{2,}}(?={OBJECT}| (?:with|to|for|on|at)\b)": _as_a_phrasal_verb,
    rf"un[a-z]{{2,}}{LATIN_ADJECTIVE}": _with_a_latin_prefix,
}


def phrases(sentence: str) -> Iterator[Change]:
    for pattern, mend in PHRASES.items():
        for match in _compiled(pattern).finditer(sentence):
            for mended in mend(match[0].lower()):
                yield Change(*match.span(), mended if match[0].islower() else mended.capitalize())


@cache
def _compiled(pattern: str) -> regex.Pattern[str]:
    return regex.compile(
        rf"(?<![\w'-]){pattern}(?![\w'-])",
        ignore_unused=True,
        function=FUNCTION_WORDS,
        uncountable=forms.UNCOUNTABLE,
    )
