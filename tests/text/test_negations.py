import pytest

from emendo.text.english.guards import keeps_meaning
from emendo.text.passages import Change


@pytest.mark.parametrize(
    ("sentence", "old", "new"),
    [
        ("I cannot go with out you.", "out ", ""),
        ("I cannot go with out you.", "with out", "with"),
        ("The figures are in accurate.", "in ", ""),
        ("He was care less with it.", " less", ""),
        ("The food was nadequate.", "nadequate", "adequate"),
        ("The report is uonfficial.", "uonfficial", "official"),
        ("The snake is harmlss.", "harmlss", "harmful"),
        ("We saw enither of them.", "enither", "either"),
        ("They had't seen it.", "had't", "had"),
        ("They wanted tea or coffee.", "or", "nor"),
        ("We can't see it.", "can't", "can"),
    ],
)
def test_a_mistyped_negation_is_not_dropped(sentence, old, new):
    start = sentence.index(old)
    assert not keeps_meaning(sentence, Change(start, start + len(old), new))


@pytest.mark.parametrize(
    ("sentence", "written", "meant"),
    [
        ("I cannot go {} you.", "with out", "without"),
        ("Their response has been {} and slow.", "in adequate", "inadequate"),
        ("The food was {} for the trip.", "nadequate", "inadequate"),
        ("The plan is {} and slow.", "unefficient", "inefficient"),
        ("He was {} to come.", "un able", "unable"),
        ("There is {} to go.", "no where", "nowhere"),
        ("I {} go there.", "wuoldn't", "wouldn't"),
        ("This is {} important meeting.", "un", "an"),
    ],
)
def test_it_is_mended_instead(corrector, sentence, written, meant):
    assert corrector.correct(sentence.format(written)).text == sentence.format(meant)


@pytest.mark.parametrize(
    "sentence",
    [
        "The dancers were in formal dress.",
        "They were in direct contact with us.",
        "I could not care less.",
        "The shelf was filled with out of date food.",
    ],
)
def test_words_that_only_spell_a_negation_stay_apart(corrector, sentence):
    assert set(sentence.split()) <= set(corrector.correct(sentence).text.replace("-", " ").split())
