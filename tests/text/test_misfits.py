import pytest

from emendo.text.categories import GRADED_OTHERWISE, GRADED_TWICE, IRREGULAR
from emendo.text.english.guards import keeps_meaning
from emendo.text.english.inflection import inflections
from emendo.text.english.misfits import due_in_place_of, misfits, words
from emendo.text.passages import Change


def change(sentence, old, new):
    return Change(sentence.index(old), sentence.index(old) + len(old), new)


@pytest.mark.parametrize(
    ("sentence", "written", "meant"),
    [
        ("The concert has not yet {}.", "began", "begun"),
        ("Here are two ways in which it can be {}.", "did", "done"),
        ("The tests are designed to {} reading speed.", "measured", "measure"),
        ("Don't {} my intelligence.", "insults", "insult"),
        ("They also {} new members to speak.", "encourages", "encourage"),
        ("Why {} he not here?", "are", "is"),
        ("How {} you answer such a letter?", "does", "do"),
        ("The results of the study {} a clear trend.", "shows", "show"),
        ("The past few {} have seen great change.", "decade", "decades"),
        ("Maybe it was just a {}.", "nightmares", "nightmare"),
        ("Sometimes you might need {} or guidance.", "advices", "advice"),
        ("That book is {}.", "her's", "hers"),
        ("Europe will {} a safer place.", "to become", "become"),
        ("We visited them in {} of that year.", "april", "April"),
        ("It links the topic to {} subjects.", "others", "other"),
        ("It costs two {} dollars.", "hundreds", "hundred"),
        ("There were {} of people.", "thousand", "thousands"),
        ("He is not as tall {} his brother.", "than", "as"),
        ("We used to live {}.", "their", "there"),
        ("Are those for {}?", "I", "me"),
        ("I found it when attempting {} first dive.", "the my", "my"),
        ("Neither the owner {} the tenant had a key.", "or", "nor"),
        ("The trip takes between 4 {} 6 hours.", "to", "and"),
        ("My answer is the same {} yours.", "like", "as"),
        ("The new model is superior {} the old one.", "than", "to"),
        ("I {} hardly hear you.", "can't", "can"),
        ("You must {} the wrong bus.", "of took", "have taken"),
        ("I think {} several ways to do it.", "there's", "there are"),
        ("What {} the aim of this course?", "are", "is"),
        ("Each of these tasks {} a deadline.", "have", "has"),
        ("We had {} visitors this year.", "less", "fewer"),
        ("A large {} of people came.", "amount", "number"),
        ("You had better {} now.", "to leave", "leave"),
        ("Let me {} the rules.", "to explain", "explain"),
        ("We are committed to {} the service.", "improve", "improving"),
        ("When she {}, we will eat.", "will arrive", "arrives"),
        ("The fault {} twice.", "was occurred", "occurred"),
        ("We thank the workers {} designed it.", "whom", "who"),
        ("The letter was sent to Maria and {} on Friday.", "I", "me"),
        ("She is used to {} at night.", "work", "working"),
        ("{} is no doubt that he is right.", "It", "There"),
        ("He is {} taller than his brother.", "very", "much"),
        ("Can you explain {} how it works?", "me", "to me"),
    ],
)
def test_a_lone_wrong_form_in_fluent_text_is_mended(corrector, sentence, written, meant):
    assert corrector.correct(sentence.format(written)).text == sentence.format(meant)
    assert not corrector.correct(sentence.format(meant)).edits


@pytest.mark.parametrize(
    "sentence",
    [
        "We have work to do.",
        "We need work.",
        "Two hundred of them left, and tens of thousands of others stayed.",
        "We did all we could to help.",
        "She has the will to win.",
        "We do our best to polish it.",
        "It depends on how much students learn.",
        "It led to increased spending.",
        "If it were solid, it would be heavy.",
        "It is vital that he go now.",
        "Most older people agree.",
        "She gave her most earnest advice.",
        "We need more clean water and more young teachers.",
        "We need more high quality data.",
        "He is the cleverest and politest boy in the school.",
        "The list of items is on the desk.",
        "One of its engines was damaged.",
        "He putted well on the last green.",
        "The dog wagged its tail.",
        "Neither side has won or lost.",
        "The ratio is between 5 to 1 and 3 to 1.",
        "I spoke to Maria and I was glad.",
        "The time will come when you will regret it.",
        "Every one of us wishes the war were over.",
        "There's news from home.",
        "They are committed to reducing the cost.",
        "He is one of the greatest artists in Japan.",
        "Neither the players nor the coach was happy.",
        "It is essential that every child have a book.",
        "She need not have worried.",
        "The aircraft were grounded.",
        "Our staff is also very keen on it.",
        "I have got used to getting up early.",
        "The knife is used to cut bread.",
        "She need never know.",
        "He need only ask.",
        "God save the king.",
        "The bakery sells day-old bread at half price.",
        "Ask the pharmacy whether the drug is in stock.",
    ],
)
def test_sound_text_that_looks_like_a_frame_stays(corrector, sentence):
    assert not corrector.correct(sentence).edits


@pytest.mark.parametrize(
    ("sentence", "written", "meant", "category", "message"),
    [
        ("Tom {} his house.", "selled", "sold", "verb-form", IRREGULAR),
        ("The police {} that nobody was hurt.", "sayed", "said", "verb-form", IRREGULAR),
        ("I have never {} sushi.", "eated", "eaten", "verb-form", IRREGULAR),
        ("My {} hurt.", "foots", "feet", "noun-number", IRREGULAR),
        ("He is {}taller than his father.", "more ", "", "word-form", GRADED_TWICE),
        ("She is {} than her sister.", "more tall", "taller", "word-form", GRADED_OTHERWISE),
        ("It was the {} day of my life.", "most bad", "worst", "word-form", GRADED_OTHERWISE),
        ("It is the {} city I know.", "beautifulest", "most beautiful", "word-form", GRADED_OTHERWISE),
    ],
)
def test_a_wrong_ending_is_mended_and_explained(corrector, sentence, written, meant, category, message):
    (edit,) = corrector.correct(sentence.format(written)).edits
    assert (edit.original, edit.replacement) == (written, meant)
    assert (edit.category, edit.message) == (category, message)


@pytest.mark.parametrize("sentence", ["We have got it.", "We have learnt it.", "We have learned it."])
def test_no_frame_prefers_a_dialect(sentence):
    assert not any(map(due_in_place_of, words(sentence)))


def test_both_dialects_forms_are_offered():
    assert inflections("travel", "past") == {"traveled", "travelled"}


def test_a_form_inside_a_rewording_is_offered_alone():
    sentence = "We will promotes the peace."
    ((mend, _),) = misfits(sentence, [(change(sentence, "promotes the", "promote"), 0.8)])
    assert mend.applied(sentence) == "We will promote the peace."


def test_a_form_that_suits_only_the_rewording_is_not():
    sentence = "They have been work hard."
    assert not list(misfits(sentence, [(change(sentence, "been work", "worked"), 0.8)]))


@pytest.mark.parametrize(
    ("sentence", "allowed"),
    [
        ("Each of the seven islands is ruled by a council.", False),
        ("The number of students is falling.", False),
        ("It is one of the things that is needed.", True),
        ("The people in one of the towns is angry.", True),
    ],
)
def test_a_verb_is_not_fitted_to_the_noun_after_one_of(sentence, allowed):
    start = sentence.rindex(" is ") + 1
    assert keeps_meaning(sentence, Change(start, start + 2, "are")) == allowed
