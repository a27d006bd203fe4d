import re

import pytest

from emendo.text.categories import CONFUSED, categorize


def categorized(marked):
    before, old, new, after = re.split(r"[\[>\]]", marked)
    return categorize(before + old + after, len(before), len(before + old), new)


@pytest.mark.parametrize(
    ("marked", "category"),
    [
        ("She [walk>walks] home.", "agreement"),
        ("They [was>were] late.", "agreement"),
        ("He [don't>doesn't] mind.", "agreement"),
        ("The dough [need>needs] to rest.", "agreement"),
        ("She gave me good [advices>advice].", "noun-number"),
        ("It is bigger [then>than] mine.", "spelling"),
        ("I am interested [to work>in working] here.", "verb-form"),
        ("We swim [at>in the] morning.", "preposition"),
        ("I have two [book>books].", "noun-number"),
        ("Many [childs>children] came.", "noun-number"),
        ("Yesterday we [go>went] out.", "verb-tense"),
        ("I [have lived>lived] there in May.", "verb-tense"),
        ("I enjoy [to swim>swimming].", "verb-form"),
        ("They stopped [to do>doing] sport.", "verb-form"),
        ("It [would>could] help.", "verb-tense"),
        ("I want [>to ]go.", "verb-form"),
        ("We went [>to ]the park.", "preposition"),
        ("It depends [of>on] you.", "preposition"),
        ("She is [>a ]doctor.", "determiner"),
        ("Give it to [she>him].", "pronoun"),
        ("I [recieved>received] it.", "spelling"),
        ("We speak [english>English].", "capitalization"),
        ("I like it [alot>a lot].", "spacing"),
        ("However[>,] it works.", "punctuation"),
        ("My [fathers>father's] car.", "possessive"),
        ("I [dont>don't] know.", "contraction"),
        ("He runs [quick>quickly].", "word-form"),
        ("I [go often>often go] there.", "word-order"),
        ("I [did>made] a mistake.", "word-choice"),
    ],
)
def test_categories(marked, category):
    assert categorized(marked)[0] == category


def test_a_real_word_is_not_called_misspelt():
    assert categorized("We [make>take] pictures.")[1] == CONFUSED


def test_messages_tell_missing_from_unneeded():
    assert categorized("She is [>a ]doctor.")[1] == "An article or determiner seems to be missing here."
    assert categorized("We discussed [about >]it.")[1] == "This preposition is not needed here."
