import math
import random
import statistics
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emendo.errors import EmendoError
from emendo.scoring.gleu import Gleu
from emendo.scoring.inputs import InputWarning

SOURCE = ["She go to the school every days .", "I likes this books very much ."]
REFERENCES = [
    ["She goes to school every day .", "I like these books very much ."],
    ["She walks to school each day .", "I like this book very much ."],
]
HYPOTHESIS = ["She goes to school every day .", "I like this book very much ."]

lines = st.lists(st.sampled_from("abc"), min_size=1, max_size=12).map(" ".join)


def ngrams(line, n):
    tokens = line.split()
    return Counter(tuple(tokens[i : i + n]) for i in range(len(tokens) - n + 1))


def by_the_definition(rows):
    """GLEU of (source, hypothesis, reference) rows."""
    logs = []
    for n in range(1, 5):
        matches = possible = 0
        for row in rows:
            given, written, wanted = (ngrams(line, n) for line in row)
            changed = Counter({ngram: count for ngram, count in given.items() if ngram not in wanted})
            matches += max((written & wanted).total() - (written & changed).total(), 0)
            possible += written.total()
        if not matches:
            return 0
        logs.append(math.log(matches / possible))
    written, wanted = (sum(len(row[side].split()) for row in rows) for side in (1, 2))
    return math.exp(min(0, 1 - wanted / written) + sum(logs) / 4)


@pytest.mark.filterwarnings("ignore::emendo.scoring.inputs.InputWarning")
@settings(max_examples=50)
@given(st.lists(st.tuples(lines, lines, lines), max_size=4))
def test_one_reference_gives_the_definition(rows):
    rows = [*rows, (SOURCE[0], HYPOTHESIS[0], REFERENCES[0][0])]
    source, hypothesis, reference = zip(*rows, strict=True)
    score = Gleu(source, [reference]).score(hypothesis)
    assert (score.gleu, score.std) == pytest.approx((by_the_definition(rows), 0))


def test_references_are_drawn_as_on_python_2():
    scores = []
    for draw in range(500):
        generator = random.Random(draw * 101)
        drawn = [REFERENCES[int(generator.random() * 2)][line] for line in range(2)]
        scores.append(by_the_definition(list(zip(SOURCE, HYPOTHESIS, drawn, strict=True))))
    score = Gleu(SOURCE, REFERENCES).score(HYPOTHESIS)
    assert (score.gleu, score.std) == pytest.approx((statistics.fmean(scores), statistics.pstdev(scores)))


def test_empty_output_scores_nothing():
    assert Gleu(SOURCE, REFERENCES).score(["", ""]).gleu == 0


def test_swapped_arguments_are_noticed():
    with pytest.warns(InputWarning, match="the source is closer to the references"):
        Gleu(HYPOTHESIS, REFERENCES).score(SOURCE)
    with pytest.warns(InputWarning, match="same as one of the references"):
        Gleu(SOURCE, REFERENCES).score(REFERENCES[1])


def test_a_short_reference_is_named():
    with pytest.raises(EmendoError, match="the reference 1 has 1 lines, but the source has 2"):
        Gleu(SOURCE, [REFERENCES[0], REFERENCES[1][:1]])


@pytest.mark.filterwarnings("error")
def test_the_published_values_to_six_digits(data, golden):
    assert len(golden["gleu"]) == 7
    for case in golden["gleu"]:
        metric = Gleu(data / case["source"], [data / name for name in case["references"]])
        score = metric.score(data / case["hypothesis"])
        assert (round(score.gleu, 6), round(score.std, 6)) == (case["gleu"], case["std"]), case["hypothesis"]
