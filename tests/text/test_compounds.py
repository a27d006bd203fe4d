import pytest

from emendo.text.english.compounds import compounds


@pytest.mark.parametrize(
    ("sentence", "written"),
    [
        ("The children ran into the {}.", "class room"),
        ("My {} lives in the north.", "grand father"),
        ("Note, {}, that this is very slow.", "how ever"),
        ("{} must be handed in by Friday.", "Home work"),
        ("{} has left a message for you.", "Some one"),
        ("We took the train {} of the bus.", "in stead"),
        ("{}, it is cheap.", "More over"),
        ("People {} work from home.", "now a days"),
    ],
)
def test_a_word_that_is_written_as_two_is_joined(corrector, sentence, written):
    (edit,) = corrector.correct(sentence.format(written)).edits
    assert (edit.original, edit.replacement, edit.category) == (written, written.replace(" ", ""), "spacing")


@pytest.mark.parametrize(
    ("sentence", "written", "meant"),
    [
        ("We have {} finished the report.", "all ready", "already"),
        ("I need to {} the server.", "setup", "set up"),
        ("I {} three times a week.", "workout", "work out"),
        ("It {} true.", "maybe", "may be"),
    ],
)
def test_one_word_and_two_are_told_apart(corrector, sentence, written, meant):
    assert corrector.correct(sentence.format(written)).text == sentence.format(meant)


@pytest.mark.parametrize(
    "sentence",
    [
        "The sun set behind the green house.",
        "Where did the car go?",
        "A man aged forty told them to cease fire.",
        "Most people use less water in winter.",
        "The guests are now here.",
        "The main land route is closed in winter.",
        "I knew every one of them.",
        "We are all ready to go.",
        "Is there any way to help?",
        "Every one of the plates was broken.",
        "From checkout to delivery takes a day.",
    ],
)
def test_two_words_that_are_meant_stay_apart(corrector, sentence):
    assert not list(compounds(sentence, []))
    assert not corrector.correct(sentence).edits
