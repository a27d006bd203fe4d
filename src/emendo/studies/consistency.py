"""Do similar inputs get the same correction?

This is Kwon and Lee's motive for adversarial training: a corrector that turns "He went for the store" into
"He went to the store" should do the same for "He went as the store". So swap one wrong word of a dev
sentence for another wrong word of its class, and count how often the correction stays right.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from rapidfuzz.distance import Indel

from emendo.corpus.m2 import M2Sentence, apply_edits
from emendo.pseudo.spelling import SpellingNoise

# ERRANT's types. In an open class, another word would be another sentence rather than the same error.
CLOSED_CLASSES = ("R:PREP", "R:DET", "R:PRON")
SPELLING = "R:SPELL"
MISSPELLING_DRAWS = 10


class Swap(NamedTuple):
    """`tokens[position]` is wrong, and so is `other` in its place. Both should become `right`."""

    tokens: list[str]
    position: int
    right: str
    type: str
    other: str

    @property
    def swapped(self) -> list[str]:
        return [*self.tokens[: self.position], self.other, *self.tokens[self.position + 1 :]]


class Consistency(NamedTuple):
    swaps: int
    right: int
    """The errors that were corrected as they stood."""
    stayed_right: int
    """Those of them that were also corrected after the swap."""

    @property
    def rate(self) -> float | None:
        """None if no correction was right to begin with."""
        return self.stayed_right / self.right if self.right else None


def consistency(
    sentences: Sequence[M2Sentence],
    correct: Callable[[list[str]], list[str]],
    seed: int = 0,
    language: str = "en",
) -> Consistency:
    """`correct` takes and gives tokenised sentences. With one seed, every system meets the same swaps."""
    cases = list(swaps(sentences, seed, language))
    right = _corrected(cases, [case.tokens for case in cases], correct)
    stayed_right = _corrected(right, [case.swapped for case in right], correct)
    return Consistency(len(cases), len(right), len(stayed_right))


def swaps(sentences: Sequence[M2Sentence], seed: int = 0, language: str = "en") -> Iterator[Swap]:
    """One swap for each one-word error of a class that has other wrong words."""
    rng, noise = Random(seed), SpellingNoise(0, language)
    errors = [(sentence, error) for sentence in sentences for error in _errors(sentence)]
    words = {word.lower() for sentence in sentences for word in apply_edits(sentence.tokens, sentence.edits)}
    in_class: dict[str, set[str]] = defaultdict(set)
    written_for: dict[tuple[str, str], set[str]] = defaultdict(set)
    for _, error in errors:
        wrong, right = error.tokens[error.position].lower(), error.right.lower()
        in_class[error.type] |= {wrong, right}
        written_for[error.type, right].add(wrong)

    for sentence, error in errors:
        wrong, right = error.tokens[error.position], error.right.lower()
        barred = {wrong.lower()} | _accepted(sentence, error.position)
        if error.type == SPELLING:
            others = {noise.misspelt(right, rng) for _ in range(MISSPELLING_DRAWS)} - barred - words
        else:
            # A word that learners do write for the right one is the likeliest to be wrong here too.
            others = written_for[error.type, right] - barred or in_class[error.type] - barred
        if others:
            other = rng.choice(sorted(others))
            capital = wrong[0].isupper() and (error.position == 0 or error.type == SPELLING)
            yield error._replace(other=other.capitalize() if capital or other == "i" else other)


def _errors(sentence: M2Sentence) -> Iterator[Swap]:
    for edit in sentence.edits:
        right = edit.alternatives[0]
        if edit.type in (*CLOSED_CLASSES, SPELLING) and edit.end - edit.start == len(right) == 1:
            yield Swap(sentence.tokens, edit.start, right[0], edit.type, other="")


def _accepted(sentence: M2Sentence, position: int) -> set[str]:
    """The words that any annotator would put at `position`."""
    edits = (edit for edits in sentence.annotations.values() for edit in edits if edit.start == position)
    return {word.lower() for edit in edits for words in edit.alternatives for word in words}


def _corrected(
    cases: list[Swap], sources: list[list[str]], correct: Callable[[list[str]], list[str]]
) -> list[Swap]:
    """The cases whose word is put right, whatever becomes of the rest of the sentence."""
    lines = [" ".join(source) for source in sources]
    distinct = list(dict.fromkeys(lines))
    outputs = dict(zip(distinct, correct(distinct) if distinct else [], strict=True))
    return [
        case
        for case, source, line in zip(cases, sources, lines, strict=True)
        if case.right in _replacement(source, outputs[line].split(), case.position)
    ]


def _replacement(source: list[str], output: list[str], position: int) -> list[str]:
    """What the changed stretch around `position` became; nothing, if that token was kept."""
    start = 0
    for kept in Indel.editops(source, output).as_matching_blocks():
        if position < kept.a + kept.size:
            return output[start : kept.b] if position < kept.a else []
        start = kept.b + kept.size
    return []
