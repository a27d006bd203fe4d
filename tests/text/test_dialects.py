import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emendo.text.english.dialects import are_variants, in_the_writers_spelling
from emendo.text.passages import Change

PAIRS = [
    ("colour", "color"),
    ("neighbours", "neighbors"),
    ("organised", "organized"),
    ("sympathising", "sympathizing"),
    ("centimetres", "centimeters"),
    ("travelling", "traveling"),
    ("fulfilment", "fulfillment"),
    ("defence", "defense"),
    ("jewellery", "jewelry"),
    ("enquiry", "inquiry"),
]


@settings(max_examples=60, deadline=None)
@given(st.sampled_from(PAIRS).flatmap(st.permutations), st.integers(0, 2))
def test_a_mistyped_word_is_mended_in_its_own_spelling(pair, place):
    meant, other = pair
    typed = meant[: place + 1] + meant[place:]
    for proposed in pair:
        assert in_the_writers_spelling(typed, Change(0, len(typed), proposed)).replacement == meant
    assert are_variants(meant, other)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("My favvorite coolor is red.", "My favorite color is red."),
        ("My favuorite coluor is red.", "My favourite colour is red."),
        ("Thank you for your enqiry.", "Thank you for your enquiry."),
        ("Neighors were invited.", "Neighbors were invited."),
        ("The trip was well orgnised.", "The trip was well organised."),
        ("I went to see the doctour.", "I went to see the doctor."),
        ("It was a great surprizze.", "It was a great surprise."),
        ("She has won many award for her work.", "She has won many awards for her work."),
    ],
)
def test_a_correction_keeps_the_dialect(corrector, source, expected):
    assert corrector.correct(source).text == expected


@pytest.mark.parametrize(
    "sentence", ["We met on the weekend.", "He is in the hospital.", "He is in hospital."]
)
def test_either_dialects_idiom_stays(corrector, sentence):
    assert not corrector.with_options(level="thorough").correct(sentence).edits


def test_an_idiom_of_neither_is_mended(corrector):
    assert corrector.correct("We met in the weekend.").edits
