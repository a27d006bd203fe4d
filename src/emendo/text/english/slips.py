"""Slips that a few words give away. A model may lose one inside a rewording that fails."""

from collections.abc import Iterator, Sequence

import regex

from emendo.text.english.confusions import is_confusion
from emendo.text.english.forms import participle_for_past
from emendo.text.english.inflection import analyses, verb_odds
from emendo.text.english.words import FUNCTION_WORDS, PARTED
from emendo.text.passages import Change, Scored

SMALL_I = regex.compile(r"(?<![^\s\"(])i(?= ([a-z]+)(?![\w'-]))")
OF_FOR_HAVE = regex.compile(r"\b(?i:[cw]ould|should|must|might)(?:n't)? (?P<of>of) (?P<verb>[a-z]+)")
RUN_TOGETHER = regex.compile(
    r"(?<![^\s\"(])(?:\L<words>|^\L<openers>)(?![\w'-]|\.\w)",
    words=PARTED,
    openers=[word.capitalize() for word in PARTED],
)
OWNED = regex.compile(r"(?i)(?<![\w'])(?:her|y?our|their)'s(?![\w'])")
PLAIN = 0.9


def run_together(sentence: str, changes: Sequence[Scored]) -> Iterator[Scored]:
    """A model has proposed `changes`, and is believed if it reads "youre" as "your"."""
    for word in RUN_TOGETHER.finditer(sentence):
        parted = word[0][0] + PARTED[word[0].lower()][1:]
        own = (change.replacement for change, _ in changes if change[:2] == word.span())
        yield Change(*word.span(), next((new for new in own if is_confusion(parted, new)), parted)), PLAIN


def slips(sentence: str) -> Iterator[Scored]:
    for word in OWNED.finditer(sentence):
        yield Change(*word.span(), word[0].replace("'", "")), PLAIN
    for word in SMALL_I.finditer(sentence):
        if _goes_with_i(word[1]):
            yield Change(*word.span(), "I"), PLAIN
    for words in OF_FOR_HAVE.finditer(sentence):
        if {"past", "participle"} & set(analyses(words["verb"]).values()):
            yield Change(*words.span("of"), "have"), PLAIN
            yield from (
                (Change(*words.span("verb"), due), PLAIN) for due in participle_for_past(words["verb"])
            )


def _goes_with_i(word: str) -> bool:
    """An index or a numeral takes the third person."""
    if word in FUNCTION_WORDS:
        return word in {"am", "have", "do", "had", "did"}
    return any(
        form in ("base", "past", "participle") and verb_odds(base) > 0
        for base, form in analyses(word).items()
    )
