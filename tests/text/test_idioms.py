import pytest

from emendo.text.english.frames import pattern
from emendo.text.english.idioms import LINE, MISHEARD, idioms


@pytest.mark.parametrize(
    ("sentence", "written", "meant"),
    [
        ("We waited with {} breath.", "baited", "bated"),
        ("That is a {} point.", "mute", "moot"),
        ("The delay is {} to the weather.", "do", "due"),
        ("We must make {} with less.", "due", "do"),
        ("It gives me {} of mind.", "piece", "peace"),
        ("The title {} my interest.", "peaks", "piques"),
        ("The storm {} havoc on the coast.", "wrecked", "wreaked"),
        ("For all {} purposes, it is finished.", "intensive", "intents and"),
        ("{} in mind that the shop closes early.", "Bare", "Bear"),
    ],
)
def test_a_misheard_word_is_mended(corrector, sentence, written, meant):
    assert corrector.correct(sentence.format(written)).text == sentence.format(meant)
    assert not corrector.correct(sentence.format(meant)).edits


@pytest.mark.parametrize(
    "sentence",
    [
        "We all do respect him.",
        "At its peak their interest was strong.",
        "The water poured over the books.",
        "Allow one per say 20 guests.",
        "The dog nipped him in the butt.",
        "She gave him a piece of mind-numbing work.",
        "WITH BAITED BREATH",
    ],
)
def test_the_same_words_in_their_own_sense_stay(sentence):
    assert not list(idioms(sentence))


def test_every_line_of_the_table_is_read_and_compiles():
    lines = [LINE.fullmatch(line) for line in MISHEARD.strip().splitlines()]
    assert all(line and pattern(line["before"], line["after"]) for line in lines)
