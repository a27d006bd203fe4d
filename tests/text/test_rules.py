"""What the dictionary and the rules for slips add to a model's own edits."""

import math

import pytest

import emendo
from emendo.runtime.description import EMBEDDED, load_description, load_tokenizer
from emendo.runtime.engine import Hypothesis
from emendo.text.english.spelling import respellings
from emendo.text.typography import plain


class Rewriter:
    """Writes `target` for `source`, with this probability for its first new token, and copies all else."""

    description, tokenizer = load_description(EMBEDDED), load_tokenizer(EMBEDDED)

    def __init__(self, source, target, chance):
        self.source, tokens = (self.tokenizer.encode(text).ids for text in (source, target))
        first = next((place for place, token in enumerate(tokens) if token != self.source[place]), None)
        self.output = Hypothesis(
            tokens, [math.log(chance) * (place == first) for place in range(len(tokens))]
        )

    def generate(self, sources):
        return [self.output if ids == self.source else Hypothesis(ids, [0] * len(ids)) for ids in sources]


def corrected(source, target=None, chance=1, **options):
    return emendo.Corrector(Rewriter(plain(source), target or source, chance), **options).correct(source).text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("The goverment fell.", "The government fell."),
        ("We met our proffesor there.", "We met our professor there."),
        ("He sat on the the floor.", "He sat on the floor."),
        ("He sat on the the the floor.", "He sat on the floor."),
        ("The the floor was wet.", "The floor was wet."),
        ("It was a awful day.", "It was an awful day."),
        ("It was an dreadful day.", "It was a dreadful day."),
        ("An user waited a hour.", "A user waited an hour."),
        ("He is a American with an European wife.", "He is an American with a European wife."),
        ("It was a unusual day at an university.", "It was an unusual day at a university."),
        ("A FBI agent sent an PDF.", "An FBI agent sent a PDF."),
        ("She gave a 8-year-old an 100-page book.", "She gave an 8-year-old a 100-page book."),
        ("It was late，so we left。We were tired！", "It was late, so we left. We were tired!"),
        ("He left（quietly）， at noon.", "He left (quietly), at noon."),
        ("I like tea، but do you؟", "I like tea, but do you?"),
        ("I met my fam ily at sch,ool.", "I met my family at school."),
        ("It opens on Mo nday in Canad a.", "It opens on Monday in Canada."),
        ("She wore a bo nnet and a nnotated the map.", "She wore a bonnet and annotated the map."),
        ("We met the goverment's lawyer.", "We met the government's lawyer."),
        ("It is a well-knwon, famliy-run shop.", "It is a well-known, family-run shop."),
        ("WE HAVE RECIEVED YOUR LETTER.", "WE HAVE RECEIVED YOUR LETTER."),
        ("We will go nex tyear, withi n a week.", "We will go next year, within a week."),
        ("I did every thing my self.", "I did everything myself."),
        ("THis is for FRance.", "This is for France."),
        ("I don;t know, and he did'nt say.", "I don't know, and he didn't say."),
        ("He 's late.", "He's late."),
        ("We haven' t eaten.", "We haven't eaten."),
        ("It was in the in the car.", "It was in the car."),
        ("Later i walked home.", "Later I walked home."),
        ("You should of seen it.", "You should have seen it."),
        ("Infact, we like it alot.", "In fact, we like it a lot."),
        ("Youre sure that it doesnt matter?", "You're sure that it doesn't matter?"),
        ("Tihs is teh end.", "This is the end."),
        ("It must of rained.", "It must have rained."),
        ("Whos there? Heres a key.", "Who's there? Here's a key."),
        ("They nevre came back withotu help.", "They never came back without help."),
        ("I left my bag bag on the train.", "I left my bag on the train."),
        ("We do not need need any broccoli broccoli.", "We do not need any broccoli."),
        ("It was Spains worst year.", "It was Spain's worst year."),
        ("We stayed at home.It was raining.", "We stayed at home. It was raining."),
        ("It was late,so we left , as usual.", "It was late, so we left, as usual."),
        ("It was cheap ( but good) and quick.", "It was cheap (but good) and quick."),
        ("The govern- ment has a ques- tion.", "The government has a question."),
    ],
)
def test_a_slip_that_the_model_copies_is_mended(source, expected):
    assert corrected(source) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "We ran the linter today.",
        "Ask the implementer.",
        "It has async support.",
        "Run tox on it.",
        "The book of Enos is short.",
        "Install pytest-xdist and my-pakage-name.",
        "WE GAVE IT TO MOONEY AND BANNON.",
        "That is inadvisable.",
        "Pardis is on her way.",
        "Siad is on his way.",
        "She said that that was all she had had.",
        "It is a one-off, a eulogy for an heir.",
        "Add a and b, where a is odd and i runs from one.",
        "It is an historic site with an herb garden, a NASA lab and a FIFA pitch.",
        "Send an SQL query or a SQL file from an 1800s house, for a A$5 fee.",
        "A Appendix",
        "It gave a onetime ally a oneness, and an onerous task.",
        "It runs an UPSERT on the table.",
        "He left a ward for the green house, as it may be in part.",
        "Run either f or g on it.",
        "So the sum is a x + b y there.",
        "Tom ate with Ana de la Cruz, after a shave.",
        "Use OAuth for the IDs, at one mile/s or 3 MHz.",
        'The "Guardian"s view is known.',
        "The sign said 你好，world and nothing more.",
        "The wide comma (，) may stand in 3，000.",
        "Then option a enables the cache.",
        "Vitamin A increases the risk.",
        "You could of course stay.",
        "They feared the might of kings.",
        "I waited for- ever since then it has been shut.",
        "It is good for B- and C-grade work.",
        "Ask Peter Noone, or see upto.txt.",
        "Rose rose early, and ate mahi mahi.",
        "It was all work work work, and very very dull.",
        "That is what I was waiting for for years.",
        "Ms Davids books rooms, and the Clintons pay rent.",
        "We heard that Davids scored twice.",
        "Davids works in a bank.",
        "Call errors.Is to compare them.",
        "The header is name,value in that file.",
        "Use the ( and ) keys.",
    ],
)
def test_jargon_names_and_lookalikes_stay(sentence):
    assert corrected(sentence) == sentence


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("My name is Li。", "My name is Li。.", "My name is Li."),
        ("I do not know！", "I do not know.", "I do not know!"),
        ("Note this：They left.", "Note this： They left.", "Note this: They left."),
        ("He has two dog，I think.", "He has two dogs，I think.", "He has two dogs, I think."),
        ("It is my f amily.", "It is my f family.", "It is my family."),
        ("I knowt hat it is.", "I know hat it is.", "I know that it is."),
        ("We didn 't see it.", "We did 't see it.", "We didn't see it."),
        ("SHe left.", "He left.", "She left."),
        (
            "It is the citty's oldest street.",
            "It is the cat's oldest street.",
            "It is the city's oldest street.",
        ),
        ("I wuoldn't go there.", "I shouldn't go there.", "I wouldn't go there."),
    ],
)
def test_a_wide_mark_or_a_stray_key_is_mended_whatever_the_model_makes_of_it(source, target, expected):
    assert corrected(source, target) == expected


@pytest.mark.parametrize("word", ["1800s house", "€5 fee", "Ω value", "8-bit one"])
def test_the_model_may_not_guess_at_the_sound_of_a_symbol(word):
    assert corrected(f"It is an {word}.", f"It is a {word}.") == f"It is an {word}."


def test_a_name_that_opens_a_sentence_is_not_respelt_as_a_commoner_one():
    assert corrected("Alphonso is here.", "Alonso is here.") == "Alphonso is here."
    assert corrected("Wednsday is fine.", "Wednesday is fine.") == "Wednesday is fine."


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("They will not agree to it.", "will not"),
        ("She made no effort to hide it.", "made no"),
        ("There is no hope of his recovery.", "his recovery"),
        ("We should assume that it is true.", "assume that"),
    ],
)
def test_words_that_ran_together_are_parted_even_if_the_model_would_lose_one(sentence, words):
    source = sentence.replace(words, words.replace(" ", ""))
    for kept in words.split():
        assert corrected(source, sentence.replace(words, kept), 0.9) == sentence
    assert corrected(source, level="thorough") == sentence


@pytest.mark.parametrize(
    ("sentence", "meant"),
    [("They are in conract with us.", "contact"), ("He signed a new conract.", "contract")],
)
def test_a_words_neighbours_choose_among_its_readings(sentence, meant):
    ((change, _),) = respellings(sentence, [])
    assert change.replacement == meant


def test_the_dictionary_replaces_a_change_that_a_guard_stops():
    assert corrected("It was importatnt to me.", "It was embarrassing to me.") == "It was important to me."


@pytest.mark.parametrize(
    ("source", "target", "mended"),
    [
        ("We had a big opprtunity.", "We had a great chance.", "We had a big opportunity."),
        ("It will make a impact.", "It will make a difference.", "It will make an impact."),
        ("Then i consumed it.", "Then I drank it.", "Then I consumed it."),
    ],
)
def test_a_slip_inside_a_rewording_that_is_refused_is_still_mended(source, target, mended):
    assert corrected(source, target, chance=0.55) == mended
    assert corrected(source, target, ignore=["word-choice"]) == mended


def test_a_rule_for_the_same_word_beats_a_model_that_would_lose_part_of_it():
    assert corrected("I hope weve finished.", "I hope we finished.", 0.8) == "I hope we've finished."


@pytest.mark.parametrize("mark", ["'", "’"])
def test_a_new_apostrophe_has_the_writers_style_and_not_the_models(mark):
    mended = corrected(f"It{mark}s the dogs bone.", "It's the dog’s bone.")
    assert mended == f"It{mark}s the dog{mark}s bone."


def test_a_rule_gives_way_to_the_models_edit_of_a_word_that_it_depends_on():
    assert corrected("It will make a impact.", "It will make a difference.") == "It will make a difference."


@pytest.mark.parametrize(
    ("slip", "meant"), [("sucess", "success"), ("sofisticated", "sophisticated"), ("amonut", "amount")]
)
def test_the_dictionary_prefers_the_usual_kinds_of_slip(slip, meant):
    ((change, _),) = respellings(slip, [])
    assert change.replacement == meant
