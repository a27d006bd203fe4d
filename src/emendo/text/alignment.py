"""What changed between a sentence and its correction, in pieces that can be accepted one by one."""

from collections.abc import Iterator
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel

TOKEN = regex.compile(r"\w+(?:['’]\w+)*|\.{2,}|\X(?<!\s)")
SIMILAR = 0.66
# How many unchanged words a moved word may pass.
LONGEST_MOVE = 5


class Difference(NamedTuple):
    """`source[start:end]` became `target[target_start:target_end]`."""

    start: int
    end: int
    target_start: int
    target_end: int


class _Token(NamedTuple):
    text: str
    start: int
    end: int


def similar(word: str, other: str) -> bool:
    return Indel.normalized_similarity(word.lower(), other.lower()) >= SIMILAR


def differences(source: str, target: str) -> list[Difference]:
    """In order, and covering whole words. Applying them all to `source` gives `target`."""
    if source == target:
        return []
    found = []
    position = target_position = 0
    last = _Token("", len(source), len(source)), _Token("", len(target), len(target))
    for old, new in [*_anchors(_tokens(source), _tokens(target)), last]:
        if source[position : old.start] != target[target_position : new.start]:
            found.append(_tight(source, target, Difference(position, old.start, target_position, new.start)))
        if source[old.start : old.end] != target[new.start : new.end]:
            found.append(Difference(old.start, old.end, new.start, new.end))
        position, target_position = old.end, new.end
    return _with_moves_joined(source, target, found)


def _tokens(text: str) -> list[_Token]:
    return [_Token(match[0], *match.span()) for match in TOKEN.finditer(text)]


def _anchors(old: list[_Token], new: list[_Token]) -> Iterator[tuple[_Token, _Token]]:
    """The tokens that correspond: equal ones, and those that changed independently of their neighbours."""
    done = new_done = 0
    for block in Indel.editops([t.text for t in old], [t.text for t in new]).as_matching_blocks():
        yield from _independent(old[done : block.a], new[new_done : block.b])
        done, new_done = block.a + block.size, block.b + block.size
        yield from zip(old[block.a : done], new[block.b : new_done], strict=True)


def _independent(old: list[_Token], new: list[_Token]) -> list[tuple[_Token, _Token]]:
    """Pair off a changed stretch if it only respells each word. "is go" to "goes" has to stay whole."""
    old, new = _respaced_as_one(old, new), _respaced_as_one(new, old)
    old_words, new_words = ([t for t in side if t.text[0].isalnum()] for side in (old, new))
    if len(old_words) != len(new_words):
        return []
    pairs = list(zip(old_words, new_words, strict=True))
    # A new capital goes with the punctuation before it.
    marks = len(old) + len(new) > 2 * len(pairs)
    respelt = all(
        similar(a.text, b.text) and not (marks and a.text[0].isupper() != b.text[0].isupper())
        for a, b in pairs
    )
    return pairs if respelt else []


def _respaced_as_one(tokens: list[_Token], others: list[_Token]) -> list[_Token]:
    """Two words that the other side has as one count as that word."""
    words = {other.text for other in others}
    joined: list[_Token] = []
    for token in tokens:
        if joined and (word := joined[-1].text + token.text) in words:
            token = _Token(word, joined.pop().start, token.end)
        joined.append(token)
    return joined


def _tight(source: str, target: str, gap: Difference) -> Difference:
    """Leave out the spaces that both sides start or end with."""
    start, end, target_start, target_end = gap
    if start < end and target_start < target_end and source[start] == target[target_start] == " ":
        start, target_start = start + 1, target_start + 1
    if start < end and target_start < target_end and source[end - 1] == target[target_end - 1] == " ":
        end, target_end = end - 1, target_end - 1
    return Difference(start, end, target_start, target_end)


def _with_moves_joined(source: str, target: str, found: list[Difference]) -> list[Difference]:
    """Half of a move would lose or double a word, so both halves make one difference."""

    def words(difference: Difference) -> tuple[set[str], set[str]]:
        sides = source[difference.start : difference.end], target[slice(*difference[2:])]
        old, new = (set(regex.findall(r"\w+", side.lower())) for side in sides)
        return old - new, new - old

    joined: list[Difference] = []
    for difference in found:
        lost, gained = words(difference)
        for index in reversed(range(len(joined))):
            earlier = joined[index]
            passed = len(source[earlier.end : difference.start].split())
            if passed > LONGEST_MOVE:
                break
            earlier_lost, earlier_gained = words(earlier)
            moved = (lost & earlier_gained) | (gained & earlier_lost)
            # Short words such as "the" come and go near each other by chance.
            if any(len(word) > 3 or passed <= 2 for word in moved):
                difference = difference._replace(start=earlier.start, target_start=earlier.target_start)
                del joined[index:]
                break
        joined.append(difference)
    return joined
