import pytest

from emendo.text.categories import CONFUSED, REPEATED, REPEATED_PHRASE
from emendo.text.english.confusions import WORD, is_confusion, stands_for

MENDED = [
    ("Let me know if {} interested.", "your", "you're"),
    ("{} going to be late again.", "Their", "They're"),
    ("They left {} coats on the train.", "there", "their"),
    ("Please {} my apology.", "except", "accept"),
    ("I do not know {} it will rain.", "weather", "whether"),
    ("We walked {} the park.", "threw", "through"),
    ("I don't want to {} my keys.", "loose", "lose"),
    ("This is a {} of time.", "waist", "waste"),
    ("I don't {} where it came from.", "no", "know"),
    ("Our {} was late again.", "manger", "manager"),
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
        "I no longer cared, so it was to no avail.",
        "We went from door to door to sell more and more and more.",
        "Let's call a spade a spade.",
        "He works hard and arrived late.",
        "I hardly know him, and I have been busy lately.",
        "The music sounds nice, and he seems calm.",
        "They walked hand in hand in the park.",
        "It gains ten metres per second per second.",
        "She had had enough.",
        "They do do it well.",
        "He said that that was wrong.",
        "We checked in in the morning.",
    ],
)
def test_such_words_and_repeated_ones_stay_where_they_are_meant(corrector, sentence):
    assert not corrector.correct(sentence).edits


@pytest.mark.parametrize("sentence", ["He has worked here for years.", "I have lived here since May."])
def test_a_place_is_not_taken_for_a_slip(corrector, sentence):
    assert not corrector.with_options(level="thorough").correct(sentence).edits


@pytest.mark.parametrize(
    ("original", "replacement", "confused"),
    [("Its", "It is", True), ("your", "you", False), ("their", "There", False), ("to", "too much", False)],
)
def test_a_short_form_counts_when_it_is_written_out(original, replacement, confused):
    assert is_confusion(original, replacement) == confused


@pytest.mark.parametrize(
    ("sentence", "word"),
    [
        ("We went to the shop.", "to"),
        ("They can swim well.", "can"),
        ("It came from Spain.", "from"),
        ("It has to be done today.", "to be"),
        ("The council has approved new housing rules.", "new housing"),
        ("She left because it was late.", "because it"),
    ],
)
def test_what_stands_twice_is_left_once(corrector, sentence, word):
    assert corrector.correct(sentence.replace(word, f"{word} {word}")).text == sentence


@pytest.mark.parametrize("sentence", ["I no like it.", "We no have money.", "They no want to come."])
def test_a_learners_no_stays_a_negation(corrector, sentence):
    assert "know" not in corrector.with_options(level="thorough").correct(sentence).text


@pytest.mark.parametrize(
    ("sentence", "written", "meant"),
    [("My {} is bad.", "grammer", "grammar"), ("I changed the {}.", "chanel", "channel")],
)
def test_a_slip_that_makes_a_name_is_mended(corrector, sentence, written, meant):
    (edit,) = corrector.correct(sentence.format(written)).edits
    assert (edit.original, edit.replacement, edit.category) == (written, meant, "spelling")


@pytest.mark.parametrize("sentence", ["I had lunch with jon today.", "We listened to bach all night."])
def test_a_name_in_lower_case_gains_a_capital_at_most(corrector, sentence):
    assert corrector.correct(sentence).text.lower() == sentence.lower()


@pytest.mark.parametrize(
    ("sentence", "written", "meant"),
    [
        ("The results are {} different.", "complete", "completely"),
        ("She sings very {}.", "beautiful", "beautifully"),
        ("This is a {} part of the work.", "significantly", "significant"),
    ],
)
def test_an_adjective_and_its_adverb_are_told_apart(corrector, sentence, written, meant):
    (edit,) = corrector.correct(sentence.format(written)).edits
    assert (edit.original, edit.replacement, edit.category) == (written, meant, "word-form")


@pytest.mark.parametrize(
    ("sentence", "meant"), [("Take care of {} health.", "your"), ("I think {} right.", "you're")]
)
def test_a_lost_apostrophe_is_put_back_only_where_one_belongs(corrector, sentence, meant):
    assert corrector.correct(sentence.format("youre")).text == sentence.format(meant)


def test_a_word_counts_for_more_where_its_neighbours_suit_it_better():
    suited, unsuited = (stands_for(WORD.match(text, 4)) for text in ("Was quiet a lot.", "The quiet place."))
    assert suited["quite"] > unsuited["quite"]


@pytest.mark.parametrize(
    ("sentence", "category", "message"),
    [
        ("I left my bag bag here.", "word-choice", REPEATED),
        ("I left it on the on the train.", "preposition", REPEATED_PHRASE),
        ("It has to be to be done today.", "word-choice", REPEATED_PHRASE),
    ],
)
def test_what_is_repeated_is_explained_so(corrector, sentence, category, message):
    (edit,) = corrector.correct(sentence).edits
    assert (edit.category, edit.message) == (category, message)


@pytest.mark.parametrize(
    ("sentence", "typed", "meant"),
    [
        ("You are {} of the plan.", "port", "part"),
        ("She {} not like the cold.", "dose", "does"),
        ("It is a bigger town {} I thought.", "that", "than"),
        ("She is the head {} the school.", "o", "of"),
    ],
)
def test_a_slip_that_makes_another_word_is_mended(corrector, sentence, typed, meant):
    assert corrector.correct(sentence.format(typed)).text == sentence.format(meant)


@pytest.mark.parametrize(
    "sentence", ["You can use git to see it.", "The locale language is set.", "Then t must be positive."]
)
def test_jargon_and_variables_are_not_taken_for_such_slips(corrector, sentence):
    assert not corrector.correct(sentence).edits
