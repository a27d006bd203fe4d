"""Words in a form that their frame does not allow.

In fluent text a detector overlooks many of these, and a model's doubt counts for too little.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from emendo.text.english.confusions import reweighed, weighed
from emendo.text.english.frames import BE, FRAMES, HAVE, NO_COMMONER, Frame, pattern
from emendo.text.passages import Change, Scored

NEEDLESS = "more|most|the|to|will|was|were"
# A word, and also the same with one before it that may be too many.
WORD = regex.compile(
    rf"(?<![\w'-])(?:(?:(?:{NEEDLESS}) )?[a-z]+|^[A-Z][a-z]*|I)(?:n't|(?<=ere)'s)?(?![\w'-])"
)
# Deleting one of these mends a frame too, as from "a good results" to "good results".
CUE = regex.compile(rf"(?:an?|{BE}|{HAVE}) ")
# How much likelier that is than a model thinks, or a due form that it writes among other changes.
ANOTHER_WAY = 2
# In characters. A change further before a word is taken to have nothing to do with it.
NEAR = 30


class Due(NamedTuple):
    """What a frame calls for."""

    forms: list[str]
    commoner: float
    start: int
    """Of the frame."""


def words(sentence: str) -> Iterator[regex.Match[str]]:
    return WORD.finditer(sentence, overlapped=True)


def due_in_place_of(word: regex.Match[str]) -> Due | None:
    for frame, others in _frames_of(word[0]):
        if match := pattern(frame.before, frame.after).match(word.string, word.start()):
            return Due(others, frame.commoner, match.start(1))
    return None


@lru_cache(8192)
def _frames_of(word: str) -> list[tuple[Frame, list[str]]]:
    """Those that a word would not fit, each with what would."""
    if word.islower() or word == "I":
        return [(frame, sorted(others)) for frame in FRAMES if (others := frame.recast(word))]
    opening = ((frame, list(map(str.capitalize, others))) for frame, others in _frames_of(word.lower()))
    return [(frame, others) for frame, others in opening if word not in others]


def misfits(sentence: str, changes: Sequence[Scored]) -> Iterator[Scored]:
    """The changes that mend one, with their chances. A model has proposed `changes`."""
    for word in words(sentence) if changes else ():
        reach = Change(word.start() - NEAR, word.end(), "")
        near = [scored for scored in changes if reach.overlaps(scored[0])]
        if near and (due := due_in_place_of(word)):
            for change, probability in near:
                yield from _mending(word, due, change, probability)


def _mending(word: regex.Match[str], due: Due, change: Change, probability: float) -> Iterator[Scored]:
    if exact := list(weighed(word, due.forms, [(change, probability)], due.commoner)):
        yield from exact
    elif due.commoner > NO_COMMONER:
        chance = reweighed(probability, ANOTHER_WAY)
        if (cue := CUE.match(word.string, due.start)) and change == (*cue.span(), ""):
            yield change, chance
        elif change.start == word.start():  # What rewords more than the word may fall, and leave it wrong.
            written = change.replacement.split()
            yield from ((Change(*word.span(), form), chance) for form in due.forms if form in written)
