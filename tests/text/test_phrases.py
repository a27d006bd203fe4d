import pytest

from emendo.text.english.negations import with_its_own_prefix
from emendo.text.english.phrases import phrases


@pytest.mark.parametrize(
    ("sentence", "written", "meant"),
    [
        ("He {} a cake to the party.", "brung", "brought"),
        ("{} going to the party tonight?", "Whose", "Who's"),
        ("{} book is this?", "Who's", "Whose"),
        ("I hope {} well.", "your", "you're"),
        ("{} welcome.", "Your", "You're"),
        ("The team {} five engineers.", "comprises of", "comprises"),
        ("Did you follow {}?", "these advices", "this advice"),
        ("There {} on the road.", "are few traffics", "is little traffic"),
        ("Please {} your files first.", "backup", "back up"),
        ("I will {} with you next week.", "follow-up", "follow up"),
        ("You can {} with your email address.", "login", "log in"),
        ("She {} to her country in June.", "returned back", "returned"),
        ("The plan {} detail.", "lacks of", "lacks"),
        ("He tried {} to pass.", "hardly", "hard"),
        ("My {} lives with us.", "mother in law", "mother-in-law"),
        ("Cooking is {}.", "time consuming", "time-consuming"),
        ("That is a completely {} argument.", "unlogical", "illogical"),
        ("It is {} to say.", "unpossible", "impossible"),
        ("He was {} with the children.", "unpatient", "impatient"),
    ],
)
def test_what_cannot_be_right_is_mended(corrector, sentence, written, meant):
    assert corrector.correct(sentence.format(written)).text == sentence.format(meant)
    assert not corrector.correct(sentence.format(meant)).edits


@pytest.mark.parametrize(
    "sentence",
    [
        "Thank you for your welcome.",
        "The shop is on your right.",
        "Knowing who's boss is vital.",
        "The one who's present is my sister.",
        "Who's wrong is unclear.",
        "We met a choir whose a cappella songs are famous.",
        "The question is who's there.",
        "The whole is comprised of three parts.",
        "We must discover the cause, and will begin the search today.",
        "I spent a lot of time consuming news.",
        "It felt very good looking at the sea.",
        "She met his brother in law school.",
        "The plan worked hardly at all.",
        "The minister emphasised on Monday that nothing had changed.",
        "The result was unequal and unacceptable.",
        "An unmovable rock blocked the road.",
    ],
)
def test_sound_text_that_looks_like_a_phrase_is_not_one(sentence):
    assert not list(phrases(sentence))


@pytest.mark.parametrize("word", ["unvaluable", "unflammable", "unfamous", "undifferent", "unbuilt"])
def test_a_prefix_is_not_traded_for_one_that_does_not_negate(word):
    assert not with_its_own_prefix(word)
