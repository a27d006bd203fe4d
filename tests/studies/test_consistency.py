import pytest

from emendo.corpus.m2 import parse_m2
from emendo.studies.consistency import Consistency, consistency, swaps


def m2(sentence, *edits):
    lines = [
        f"A {at} {at + 1}|||{kind}|||{right}|||REQUIRED|||-NONE-|||{by}" for at, kind, right, by in edits
    ]
    return [f"S {sentence}", *lines, ""]


DEV = parse_m2(
    m2("He went for the store .", (2, "R:PREP", "to", 0), (2, "R:PREP", "into", 1))
    + m2("She gave it at me becuase I asked .", (3, "R:PREP", "to", 0), (5, "R:SPELL", "because", 0))
    + m2("Into Monday we go home", (0, "R:PREP", "On", 0))
    + m2("They goes home .", (1, "R:VERB:SVA", "go", 0))
    + m2("All is well ."),
    "dev",
)
GOLD = {
    "went": "He went to the store .",
    "gave": "She gave it to me because I asked .",
    "Monday": "On Monday we go home",
}


def perfect(lines):
    return [next(gold for word, gold in GOLD.items() if word in line) for line in lines]


@pytest.mark.parametrize("seed", range(10))
def test_a_wrong_word_becomes_another_wrong_word_of_its_class(seed):
    went, gave, because, monday = swaps(DEV, seed)
    assert " ".join(went.swapped) == "He went at the store ."
    assert " ".join(gave.swapped) == "She gave it for me becuase I asked ."
    assert because.other not in ("because", "becuase")
    assert abs(len(because.other) - len("because")) <= 2
    assert monday.other in ("For", "To", "At")
    assert list(swaps(DEV, seed)) == [went, gave, because, monday]


def test_a_word_that_any_annotator_accepts_is_not_wrong():
    assert {next(swaps([DEV[0], DEV[2]], seed)).other for seed in range(20)} == {"on"}


def test_a_corrector_that_generalises_is_consistent():
    assert consistency(DEV, perfect) == Consistency(swaps=4, right=4, stayed_right=4)


def test_a_corrector_that_has_memorised_is_not():
    known = {sentence.source for sentence in DEV}
    result = consistency(DEV, lambda lines: [perfect([line])[0] if line in known else line for line in lines])
    assert (result.right, result.rate) == (4, 0)


def test_changing_nothing_is_not_consistency():
    assert consistency(DEV, lambda lines: lines).rate is None
    assert consistency([], perfect) == Consistency(0, 0, 0)


@pytest.mark.parametrize(
    ("output", "right"),
    [
        ("Then he walked to a store", 1),
        ("He went for to the store .", 0),
        ("He went from the store to", 0),
        ("", 0),
    ],
)
def test_only_the_word_in_question_counts(output, right):
    dev = [DEV[0], DEV[2]]
    assert consistency(dev, lambda lines: [output] * len(lines)).right == right
