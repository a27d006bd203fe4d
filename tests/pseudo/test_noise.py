from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from emendo.corpus.pairs import Pair
from emendo.pseudo.calibration import calibrate
from emendo.pseudo.degenerate import Dropped, fault
from emendo.pseudo.grammar import GrammarNoise
from emendo.pseudo.patterns import PatternNoise
from emendo.pseudo.profile import Profile
from emendo.pseudo.spelling import SpellingNoise
from emendo.text.typography import plain


def versions(noise, sentence, draws=400):
    rng = Random(0)
    return [noise(sentence, rng) for _ in range(draws)]


@pytest.mark.parametrize(
    ("language", "word", "errors"),
    [
        ("en", "receive", {"recieve", "reseive", "receve", "receivve", "receibe"}),
        ("en", "Really", {"Realy", "Raelly", "Reelly"}),
        ("uk", "життя", {"житя", "жеття", "житьтя"}),
        ("cs", "žádný", {"žadný", "žádny"}),
        ("ka", "წიგნი", {"წგნი", "წინგი", "წიგგნი"}),
    ],
)
def test_spelling_noise_makes_the_errors_that_people_do(language, word, errors):
    made = set(versions(SpellingNoise(1, language), word, 1500))
    assert errors <= made
    assert all(1 <= OSA.distance(word, wrong) <= 2 for wrong in made)


def test_the_spelling_rate_is_a_share_of_words():
    sentence = "the children were playing outside yesterday"
    made = versions(SpellingNoise(0.1), sentence, 1000)
    changed = [a != b for wrong in made for a, b in zip(wrong.split(), sentence.split(), strict=True)]
    assert sum(changed) / len(changed) == pytest.approx(0.1, abs=0.015)


def test_spelling_noise_leaves_names_numbers_and_addresses():
    sentence = "NASA, Maria, iPhone 2024 h2o isn't www.example.org/page me@example.org my_name"
    assert set(versions(SpellingNoise(1), sentence, 20)) == {sentence}


@pytest.mark.parametrize(
    ("sentence", "errors"),
    [
        ("Enzymes catalyze.", {"Enzyme catalyze.", "The enzymes catalyze."}),
        ("It has grown.", {"It have grown.", "It grown.", "It has grow.", "It has grew."}),
        ("We waited an hour.", {"We wait an hour.", "We waited a hour.", "We waited hour."}),
        ("Talk politely to children.", {"Talk polite to children.", "Talk politely to child."}),
    ],
)
def test_grammar_noise_makes_wrong_forms_of_any_word(sentence, errors):
    assert errors <= set(versions(GrammarNoise(0.3), sentence, 1500))


def test_grammar_noise_leaves_names_numbers_negations_and_addresses():
    sentence = "No, not seven Robins, 2024 isn't www.example.org/pages me@example.org well-known"
    assert set(versions(GrammarNoise(1), sentence, 20)) == {sentence}


@pytest.mark.parametrize(
    ("wrong", "right", "sentence", "expected"),
    [
        ("It depend on it.", "It depends on it.", "That depends.", "That depend."),
        ("I saw cat.", "I saw the cat.", "Shut the door.", "Shut door."),
        ("We discuss about it.", "We discuss it.", "They discuss art.", "They discuss about art."),
        ("Yes I do.", "Yes, I do.", "Well, 1,000 came.", "Well 1,000 came."),
        ("I love the nature.", "I love nature.", "Save nature, the nature.", "Save the nature, the nature."),
        ("Я бачу кіт.", "Я бачу кота.", "Він має кота.", "Він має кіт."),
    ],
)
def test_patterns_undo_the_corrections_of_a_corpus(wrong, right, sentence, expected):
    assert set(versions(PatternNoise([Pair(wrong, right)] * 20), sentence)) == {sentence, expected}


@pytest.mark.parametrize("scale", [1, 2])
def test_patterns_come_as_often_as_learners_make_them(scale):
    corpus = [Pair("He go.", "He goes.")] * 200 + [Pair("He goes.", "He goes.")] * 800
    made = versions(PatternNoise(corpus, scale), "It goes well.", 1000)
    assert made.count("It go well.") / 1000 == pytest.approx(0.2 * scale, abs=0.04)


def test_a_rewording_seen_once_is_no_pattern():
    noise = PatternNoise([Pair("I took a bus.", "I took a train.")], scale=100)
    assert noise("The train left.", Random(0)) == "The train left."


@given(st.text(min_size=1).map(plain).filter(bool), st.randoms(use_true_random=False))
def test_any_text_survives_any_noise(text, rng):
    patterns = PatternNoise([Pair("x", text), Pair(f"x {text}", text)] * 2, scale=9)
    assert SpellingNoise(1)(patterns(text, rng), rng).strip()


@pytest.mark.parametrize(
    ("output", "clean", "reason"),
    [
        ("She go to the school.", "She goes to school.", None),
        ("She goes to to school.", "She goes to school.", None),
        ("no no no he said", "no no no, he said no no no then", None),
        ("", "She goes.", Dropped.EMPTY),
        ("She g\ufffdes.", "She goes.", Dropped.GARBLED),
        ("She goes to a to a to a school.", "She goes to a school.", Dropped.LOOPING),
        ("She goeseseseses to school.", "She goes to school.", Dropped.LOOPING),
        ("She.", "She goes to school.", Dropped.UNRELATED),
        ("It was raining.", "She goes to school.", Dropped.UNRELATED),
    ],
)
def test_degenerate_outputs_are_told_from_errors(output, clean, reason):
    assert fault(output, clean) == reason


def test_profiles_count_edits_and_add_up():
    pairs = [Pair("She go home", "She goes home."), Pair("I agree.", "I agree.")]
    profile = Profile.of(pairs, "en")
    assert (profile.pairs, profile.edited, profile.edit_rate) == (2, 1, 2 / 7)
    assert profile.types == {"agreement": 1, "punctuation": 1}
    assert Profile.of(pairs[:1], "en") + Profile.of(pairs[1:], "en") == profile
    assert Profile.of(pairs, "uk").types == {"replaced": 1, "missing": 1}


@pytest.mark.parametrize("answer", [0.7, 3, 8, 21])
def test_calibration_finds_the_strength_even_below_one_that_swamps_the_output(answer):
    def trial(strength):
        if strength > 1.3 * answer:
            return Profile(pairs=1, tokens=10, dropped={"looping": 99})
        return Profile(pairs=100, tokens=10_000, distance=round(1000 * strength / answer))

    assert calibrate(trial, 0.1, first=8) == pytest.approx(answer, rel=0.05)
