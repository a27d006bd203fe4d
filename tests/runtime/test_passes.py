from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emendo.runtime.description import EMBEDDED, load_description
from emendo.runtime.passes import accepted_edits, followed_by
from emendo.runtime.selection import Selection
from emendo.text.alignment import differences
from emendo.text.categories import categorize
from emendo.text.edits import Edit, apply_edits

sentences = st.lists(st.sampled_from(["a", "the", "cat", "cats", "go", ","]), max_size=8).map(" ".join)


def edits_between(source, target, confidence=1.0):
    return [
        Edit(start, end, source[start:end], new, *categorize(source, start, end, new), confidence)
        for start, end, first, last in differences(source, target)
        for new in [target[first:last]]
    ]


def corrections(source, steps, **options):
    """With a model that rewrites each key of `steps` as its value."""

    def propose(texts):
        return [edits_between(text, steps.get(text, text)) for text in texts]

    (edits,) = accepted_edits([source], propose, Selection(**options), load_description(EMBEDDED))
    return [(edit.original, edit.replacement) for edit in edits]


@given(sentences, sentences, sentences)
def test_the_edits_of_two_passes_are_edits_of_the_source(source, middle, target):
    edits = edits_between(source, middle)
    for later in reversed(edits_between(middle, target)):
        edits, _ = followed_by(source, edits, later)
    assert apply_edits(source, edits) == target
    assert all(edit.original == source[edit.start : edit.end] for edit in edits)
    assert all(one.end <= other.start for one, other in pairwise(edits))


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        ("We saw two houses there.", [("hause", "houses")]),
        ("We see two house there.", [("saw", "see"), ("hause", "house")]),
        ("We saw two hause there.", []),
        ("We never saw two house there.", [("hause", "house")]),
    ],
    ids=["merged", "added", "undone", "guarded"],
)
def test_the_thorough_level_reads_its_result_again(second, expected):
    steps = {"We saw two hause there.": "We saw two house there.", "We saw two house there.": second}
    assert corrections("We saw two hause there.", steps, level="thorough") == expected


@pytest.mark.parametrize(("confidence", "last"), [(0.9, "cat"), (0.45, "cats"), (0.2, "cat")])
def test_the_default_level_reads_again_only_where_an_edit_just_fell_short(confidence, last):
    source, first = "he see two cat.", "he sees two cat."
    proposals = {
        source: edits_between(source, source.capitalize(), confidence) + edits_between(source, first),
        first: edits_between(first, "he sees two cats."),
    }
    model, selection = load_description(EMBEDDED), Selection(min_confidence=0.5)
    (edits,) = accepted_edits([source], lambda texts: [proposals[text] for text in texts], selection, model)
    assert apply_edits(source, edits).lower() == f"he sees two {last}."
