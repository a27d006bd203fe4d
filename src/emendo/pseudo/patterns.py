"""Pattern noise: the edits of a learner corpus, undone in clean text as often as learners need them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from emendo.corpus.pairs import Pair
from emendo.text.alignment import TOKEN, differences, similar

LONGEST = 3  # words on either side of a pattern
# Imagined correct uses of each phrase, so that one seen once, and wrong, is not always made wrong.
PRIOR_USES = 5


class Phrase(NamedTuple):
    """Correct text, and whether words touch it: the comma of "1,000" is not that of "Yes, I"."""

    text: str
    follows_word: bool
    precedes_word: bool

    @classmethod
    def at(cls, sentence: str, start: int, end: int) -> Phrase:
        return cls(
            sentence[start:end], sentence[start - 1 : start].isalnum(), sentence[end : end + 1].isalnum()
        )


class PatternNoise:
    def __init__(self, pairs: Sequence[Pair], scale: float = 1.0) -> None:
        errors: Counter[tuple[Phrase, str]] = Counter()
        for pair in pairs:
            errors.update(_errors(pair))
        # A rewording that was seen once says more about its sentence than about learners.
        usual = {
            (phrase, wrong): count
            for (phrase, wrong), count in errors.items()
            if count > 1 or (phrase.text.isalpha() and similar(phrase.text, wrong))
        }
        self._prefixes = {phrase.text[:end] for phrase, _ in usual for end in range(len(phrase.text) + 1)}
        uses = Counter(
            Phrase.at(pair.target, start, end) for pair in pairs for start, end in self._spans(pair.target)
        )
        self.chances: dict[Phrase, dict[str, float]] = defaultdict(dict)
        for (phrase, wrong), count in usual.items():
            self.chances[phrase][wrong] = scale * count / (uses[phrase] + PRIOR_USES)

    def __call__(self, sentence: str, rng: Random) -> str:
        pieces, done = [], 0
        for start, end in self._spans(sentence):
            chances = self.chances.get(Phrase.at(sentence, start, end))
            if start >= done and chances and rng.random() < sum(chances.values()):
                (wrong,) = rng.choices(list(chances), list(chances.values()))
                if not _doubles_a_word(sentence[:start], wrong, sentence[end:]):
                    pieces += [sentence[done:start], wrong]
                    done = end
        return "".join([*pieces, sentence[done:]]).strip() or sentence

    def _spans(self, sentence: str) -> Iterator[tuple[int, int]]:
        """The stretches between token edges that could be a known phrase."""
        edges = sorted({edge for token in TOKEN.finditer(sentence) for edge in token.span()})
        for first, start in enumerate(edges):
            for last in range(first + 1, len(edges)):
                if sentence[start : edges[last]] not in self._prefixes:
                    break
                yield start, edges[last]


def _errors(pair: Pair) -> Iterator[tuple[Phrase, str]]:
    """Each edit as the correct phrase, and what the learner wrote for it."""
    source, target = pair
    for start, end, first, last in differences(source, target):
        right, wrong = target[first:last], source[start:end]
        if max(len(right.split()), len(wrong.split())) > LONGEST:
            continue
        if right.strip():
            yield Phrase.at(target, first, last), wrong
            continue
        # A needless word has nothing to replace. It goes with its longer neighbour, the likelier cause:
        # "discuss about it", "in the nature".
        tokens = [token.span() for token in TOKEN.finditer(target)]
        neighbours = [span for span in tokens if span[1] <= first][-1:] + [
            span for span in tokens if span[0] >= last
        ][:1]
        if neighbours:
            left, right_edge = max(neighbours, key=lambda span: span[1] - span[0])
            left, right_edge = min(left, first), max(right_edge, last)
            yield Phrase.at(target, left, right_edge), target[left:first] + wrong + target[last:right_edge]


def _doubles_a_word(before: str, wrong: str, after: str) -> bool:
    """As "the" would, put before "nature" in "the nature"."""
    words = TOKEN.findall(wrong.lower())
    touching = TOKEN.findall(before[-30:].lower())[-1:], TOKEN.findall(after[:30].lower())[:1]
    return bool(words) and (words[:1] == touching[0] or words[-1:] == touching[1])
