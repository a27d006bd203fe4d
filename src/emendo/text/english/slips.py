"""Slips that a few words give away. A model may lose one inside a rewording that fails."""

from collections.abc import Iterator

import regex

from emendo.text.english.inflection import analyses, verb_odds
from emendo.text.english.words import FUNCTION_WORDS
from emendo.text.passages import Change, Scored

PAIR = regex.compile(r"(?<![^\s\"(])(\w+(?:'\w+)?) ([a-z]+)(?![\w'-])")
BEFORE_HAVE = regex.compile(r"(?i)(?:[cw]ould|should|must|might)(?:n't)?")
NEXT_WORD = regex.compile(r" ([a-z]+)")
# Run together, these pass for compounds, or are so often written that the lexicon has them.
SET_FORMS = """
a lot, after all, as well, at least, each other, even though, every time, in case, in fact, in front,
in order, in spite, no longer, no one, of course, thank you, up to, aren't, couldn't, didn't, doesn't, don't,
hadn't, hasn't, haven't, isn't, mustn't, needn't, shouldn't, wasn't, weren't, wouldn't, could've, should've,
would've, he's, she's, that's, there's, here's, what's, where's, who's, it'll, they'd, they'll, they're,
they've, we've, you'd, you'll, you're, you've
"""
PARTED = {regex.sub("[ ']", "", form): form for form in map(str.strip, SET_FORMS.split(","))}
RUN_TOGETHER = regex.compile(
    r"(?<![^\s\"(])(?:\L<words>|^\L<openers>)(?![\w'-]|\.\w)",
    words=PARTED,
    openers=[word.capitalize() for word in PARTED],
)
OWNED = regex.compile(r"(?i)(?<![\w'])(?:her|y?our|their)'s(?![\w'])")
PLAIN = 0.9


def slips(sentence: str) -> Iterator[Scored]:
    for word in RUN_TOGETHER.finditer(sentence):
        yield Change(*word.span(), word[0][0] + PARTED[word[0].lower()][1:]), PLAIN
    for word in OWNED.finditer(sentence):
        yield Change(*word.span(), word[0].replace("'", "")), PLAIN
    for pair in PAIR.finditer(sentence, overlapped=True):
        first, second = pair.groups()
        if first == "i" and _goes_with_i(second):
            yield Change(*pair.span(1), "I"), PLAIN
        elif second == "of" and BEFORE_HAVE.fullmatch(first) and _is_participle(sentence, pair.end()):
            yield Change(*pair.span(2), "have"), PLAIN


def _goes_with_i(word: str) -> bool:
    """An index or a numeral takes the third person."""
    if word in FUNCTION_WORDS:
        return word in {"am", "have", "do", "had", "did"}
    return any(
        form in ("base", "past", "participle") and verb_odds(base) > 0
        for base, form in analyses(word).items()
    )


def _is_participle(sentence: str, start: int) -> bool:
    word = NEXT_WORD.match(sentence, start)
    return bool(word and {"past", "participle"} & set(analyses(word[1]).values()))
