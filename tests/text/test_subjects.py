import pytest


@pytest.mark.parametrize(
    ("sentence", "written", "meant"),
    [
        ("{} went to the shop.", "Me and him", "He and I"),
        ("{} don't agree.", "Me and Tom Smith", "Tom Smith and I"),
        ("{} often go to the cinema.", "Me and my friends", "My friends and I"),
        ("{} got lost in the woods.", "Me and my dad", "My dad and I"),
        ("{} were at school together.", "Me and my first love", "My first love and I"),
        ("Last year, {} flew to Spain.", "me and my best friend", "my best friend and I"),
        ("When {} arrived, it was dark.", "me and my wife", "my wife and I"),
    ],
)
def test_me_and_another_as_a_subject_is_turned_round(corrector, sentence, written, meant):
    (edit,) = corrector.correct(sentence.format(written)).edits
    assert (edit.original, edit.replacement, edit.category) == (written, meant, "pronoun")


@pytest.mark.parametrize(
    "sentence",
    [
        "Me and my family.",
        "Me and my dog running in the park.",
        "The gap between me and my sister has grown.",
        "He invited John, me and my sister last night.",
    ],
)
def test_anywhere_else_it_stays(corrector, sentence):
    assert not corrector.correct(sentence).edits
