"""Reading a corrected sentence again, since one error often hides another."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from emendo.runtime.description import Description
from emendo.runtime.proposals import is_harmless
from emendo.runtime.selection import Selection
from emendo.text.categories import categorize
from emendo.text.edits import Edit, apply_edits
from emendo.text.passages import Change

type Proposer = Callable[[Sequence[str]], list[list[Edit]]]


def accepted_edits(
    sentences: Sequence[str], propose: Proposer, selection: Selection, model: Description
) -> list[list[Edit]]:
    """For each sentence, the edits that `selection` lets through. The thorough level takes two passes."""
    found = [
        selection.accept(sentence, proposals, model)
        for sentence, proposals in zip(sentences, propose(sentences), strict=True)
    ]
    if selection.level != "thorough":
        return found
    again = {number: apply_edits(sentences[number], edits) for number, edits in enumerate(found) if edits}
    for (number, corrected), proposals in zip(again.items(), propose(list(again.values())), strict=True):
        # From the right, so that each one's offsets still hold.
        for later in reversed(selection.accept(corrected, proposals, model)):
            edits, made = followed_by(sentences[number], found[number], later)
            change = Change(made.start, made.end, made.replacement)
            if made.category not in selection.ignore and is_harmless(sentences[number], change, model):
                found[number] = [edit for edit in edits if edit.original != edit.replacement]
    return found


def followed_by(source: str, edits: list[Edit], later: Edit) -> tuple[list[Edit], Edit]:
    """`edits` and a `later` edit of their result, as edits of `source`; and which of them holds `later`."""
    before, met, after = [], [], []
    start, end, shift = later.start, later.end, 0  # What `later` and the edits that it meets cover.
    for edit in edits:
        first = edit.start + shift
        last = first + len(edit.replacement)
        same_gap = not later.original and not (edit.original and edit.replacement)
        if (first < later.end and later.start < last) or (same_gap and first <= later.start <= last):
            met.append(edit)
            start, end = min(start, first), max(end, last)
        elif last <= later.start:
            before.append(edit)
        else:
            after.append(edit)
        shift = last - edit.end
    corrected = apply_edits(source, edits)
    new = corrected[start : later.start] + later.replacement + corrected[later.end : end]
    start, end = start - _growth(before), end - _growth(before + met)
    made = replace(later, start=start, end=end, original=source[start:end], replacement=new)
    if met and new != made.original:
        category, message = categorize(source, start, end, new)
        confidence = min(edit.confidence for edit in [later, *met])
        made = replace(made, category=category, message=message, confidence=confidence)
    return [*before, made, *after], made


def _growth(edits: list[Edit]) -> int:
    return sum(len(edit.replacement) - len(edit.original) for edit in edits)
