import pytest

from emendo.text.categories import CONFUSED, REPEATED
from emendo.text.english.confusions import is_confusion

MENDED = [
    ("Let me know if {} interested.", "your", "you're"),
    ("{} going to be late again.", "Their", "They're"),
    ("They left {} coats on the train.", "there", "their"),
    ("Please {} my apology.", "except", "accept"),
    ("I do not know {} it will rain.", "weather", "whether"),
    ("We walked {} the park.", "threw", "through"),
    ("I don't want to {} my keys.", "loose", "lose"),
    ("This is a {} of time.", "waist", "waste"),
]


@pytest.mark.parametrize(("sentence", "written", "meant"), MENDED)
def test_a_word_that_was_written_for_another_is_mended(corrector, sentence, written, meant):
    (edit,) = corrector.correct(sentence.format(written)).edits
    assert (edit.original, edit.replacement.replace(" are", "'re")) == (written, meant)
    assert edit.message == CONFUSED
    assert not corrector.correct(sentence.format(meant)).edits


@pytest.mark.parametrize(
    "sentence",
    [
        "The weather was fine, except in the north.",
        "He threw the loose ball over there.",
        "The dessert was better than their main course.",
        "Your principal role is to advise the board.",
        "She had had enough.",
        "They do do it well.",
        "He said that that was wrong.",
        "We checked in in the morning.",
    ],
)
def test_such_words_and_repeated_ones_stay_where_they_are_meant(corrector, sentence):
    assert not corrector.correct(sentence).edits


@pytest.mark.parametrize(
    ("original", "replacement", "confused"),
    [("Its", "It is", True), ("your", "you", False), ("their", "There", False), ("to", "too much", False)],
)
def test_a_short_form_counts_when_it_is_written_out(original, replacement, confused):
    assert is_confusion(original, replacement) == confused


@pytest.mark.parametrize(
    ("sentence", "word"),
    [("We went to the shop.", "to"), ("They can swim well.", "can"), ("It came from Spain.", "from")],
)
def test_a_word_that_stands_twice_is_left_once(corrector, sentence, word):
    assert corrector.correct(sentence.replace(word, f"{word} {word}")).text == sentence


def test_a_repeated_word_is_explained_as_one(corrector):
    (edit,) = corrector.correct("I left my bag bag here.").edits
    assert (edit.category, edit.message) == ("word-choice", REPEATED)
