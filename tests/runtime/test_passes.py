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


def test_the_default_level_reads_once():
    steps = {
        "We saw two hause there.": "We saw two house there.",
        "We saw two house there.": "We saw two houses.",
    }
    assert corrections("We saw two hause there.", steps) == [("hause", "house")]


@pytest.mark.parametrize(
    ("beside", "least", "expected"),
    [(0.9, None, "He sees cats."), (0.3, None, "he see cats."), (0.9, 0.5, "he sees cats.")],
)
def test_an_edit_that_just_falls_short_passes_beside_a_sure_one_but_never_under_a_users_limit(
    beside, least, expected
):
    source = "he see cats."
    proposals = edits_between(source, "He see cats.", 0.45) + edits_between(source, "he sees cats.", beside)
    model = load_description(EMBEDDED).model_copy(update={"thresholds": {"default": {"*": 0.5}}})
    assert apply_edits(source, Selection(min_confidence=least).accept(source, proposals, model)) == expected
