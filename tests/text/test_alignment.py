import pytest
from hypothesis import given
from hypothesis import strategies as st

from emendo.text.alignment import differences

sentences = st.lists(
    st.sampled_from(["a ", "the ", "The ", "cat", "cats ", "often ", ", ", ".", " ", "'s "])
).map("".join)


def changes(source, target):
    return [(source[a:b], target[c:d]) for a, b, c, d in differences(source, target)]


@given(sentences | st.text(), sentences | st.text())
def test_differences_turn_the_source_into_the_target(source, target):
    rebuilt, position = "", 0
    for start, end, target_start, target_end in differences(source, target):
        assert position <= start <= end
        rebuilt += source[position:start] + target[target_start:target_end]
        position = end
    assert rebuilt + source[position:] == target


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("I have cat.", "I have a cat.", [("", "a ")]),
        ("We discussed about it.", "We discussed it.", [("about ", "")]),
        ("However it works.", "However, it works.", [("", ",")]),
        (
            "A realy beutiful day.",
            "A really beautiful day.",
            [("realy", "really"), ("beutiful", "beautiful")],
        ),
        ("Every body care.", "Everybody cares.", [("Every body", "Everybody"), ("care", "cares")]),
        ("I like it alot to.", "I like it a lot too.", [("alot", "a lot"), ("to", "too")]),
        ("He is go there.", "He goes there.", [("is go", "goes")]),
        ("It rained, we left.", "It rained. We left.", [(", we", ". We")]),
        ("I go often there.", "I often go there.", [("go often ", "often go ")]),
        ("Yes ,please.", "Yes, please.", [(" ", ""), ("", " ")]),
    ],
)
def test_each_difference_can_stand_alone(source, target, expected):
    assert changes(source, target) == expected
