from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emendo.server.annotation import MASK
from emendo.server.underlines import underlines
from emendo.text.edits import Edit, apply_edits


def edit(text, start, end, replacement):
    return Edit(start, end, text[start:end], replacement, "punctuation", "", 1.0)


@pytest.mark.parametrize(
    ("text", "changes", "expected"),
    [
        ("I have cat", [(7, 7, "a ")], [("cat", "a cat")]),
        ("However we", [(7, 7, ",")], [("However", "However,")]),
        ("I don't no", [(7, 7, ",")], [("don't", "don't,")]),
        ("Yes,we do", [(4, 4, " ")], [("Yes,we", "Yes, we")]),
        ("Yes , we", [(3, 4, "")], [("Yes ,", "Yes,")]),
        ("Hi 👩‍🚀", [(6, 6, "!")], [("👩‍🚀", "👩‍🚀!")]),
        (f"{MASK}So{MASK} we", [(4, 4, ",")], [(" we", ", we")]),
        (f"I have {MASK}cat", [(7, 7, "a ")], [("have ", "have a ")]),
        ("It go", [(3, 5, "goes"), (5, 5, ".")], [("go", "goes.")]),
        ("I/you", [(1, 1, " or "), (1, 1, ",")], [("I/you", "I or ,/you")]),
        ("a b", [(0, 1, "A"), (2, 3, "B")], [("a", "A"), ("b", "B")]),
    ],
)
def test_an_edit_is_widened_onto_what_can_be_underlined(text, changes, expected):
    lines = underlines(text, [edit(text, *change) for change in changes])
    assert [(text[line.start : line.end], line.replacement(text)) for line in lines] == expected


@given(st.text(f"ab ,\n😀{MASK}", max_size=14), st.data())
def test_underlines_make_the_same_correction_and_touch_no_markup(text, data):
    cuts = sorted(data.draw(st.lists(st.integers(0, len(text)), max_size=8)))
    edits = [
        edit(text, start, end, data.draw(st.sampled_from(["x ", ",", " ", "y"])))
        for start, end in zip(cuts[::2], cuts[1::2], strict=False)
        if MASK not in text[start:end] and text[max(start - 1, 0) : end + 1].strip(MASK)
    ]
    lines = underlines(text, edits)
    assert all(line.start < line.end and MASK not in text[line.start : line.end] for line in lines)
    assert all(first.end <= second.start for first, second in pairwise(lines))
    widened = [edit(text, line.start, line.end, line.replacement(text)) for line in lines]
    assert apply_edits(text, widened) == apply_edits(text, edits)
