import json
import time

import pytest

from emendo.errors import EmendoError
from emendo.scoring.counts import Counts
from emendo.scoring.inputs import InputWarning
from emendo.scoring.m2 import M2

CONLL = "conll14/official-2014.combined.m2"


def block(source, *edits):
    """M2 lines from edits of the form (span, correction) or (span, correction, annotator)."""
    lines = [f"S {source}"]
    for span, correction, annotator in ((*edit, 0)[:3] for edit in edits):
        lines.append(f"A {span}|||X|||{correction}|||REQUIRED|||-NONE-|||{annotator}")
    return [*lines, ""]


@pytest.mark.parametrize(
    ("source", "edits", "hypothesis", "options", "counts"),
    [
        ("She go home .", [("1 2", "goes")], "She goes home .", {}, (1, 0, 0)),
        ("She go home .", [("1 2", "goes")], "She go home .", {}, (0, 0, 1)),
        ("She go home .", [("1 2", "goes")], "She went home .", {}, (0, 1, 1)),
        ("She go home .", [("1 2", "goes||went")], "She went home .", {}, (1, 0, 0)),
        ("She goes to home .", [("2 3", "-NONE-")], "She goes home .", {}, (1, 0, 0)),
        ("She go home .", [("1 2", "goes")], "", {}, (0, 1, 1)),
        # A phrase edit may span unchanged words, up to the limit.
        ("He has big dog .", [("2 4", "a big dog")], "He has a big dog .", {}, (1, 0, 0)),
        (
            "He has big dog .",
            [("2 4", "a big dog")],
            "He has a big dog .",
            {"max_unchanged_words": 1},
            (0, 1, 1),
        ),
        ("a b c d e", [], "x b c y e", {}, (0, 1, 0)),
        ("a b c d e", [], "x b c d y", {}, (0, 2, 0)),
        ("a b c d e", [], "x b c d y", {"max_unchanged_words": 3}, (0, 1, 0)),
        # A gold insertion matches once.
        ("I saw dog .", [("2 2", "the")], "I saw the the dog .", {}, (1, 1, 0)),
        ("I saw dog .", [("2 2", "the"), ("2 2", "old")], "I saw the old dog .", {}, (2, 0, 0)),
        ("we met every one .", [], "We met every one .", {}, (0, 1, 0)),
        ("we met every one .", [], "We met everyone .", {"ignore_case_spacing": True}, (0, 0, 0)),
        # The annotator who suits the system is taken, even one who changed nothing.
        ("She go home .", [("1 2", "goes"), ("1 2", "went", 1)], "She went home .", {}, (1, 0, 0)),
        ("They go home .", [("1 2", "went"), ("-1 -1", "-NONE-", 1)], "They go home .", {}, (0, 0, 0)),
    ],
)
def test_counts(source, edits, hypothesis, options, counts):
    assert M2(block(source, *edits), **options).score([hypothesis]).counts == counts


def test_the_annotator_is_chosen_for_the_corpus_and_not_the_sentence():
    # Against annotator 0 this sentence has 1 of 4 edits; against annotator 1 it has one wrong edit.
    disputed = block("a b c d", *((f"{i} {i + 1}", "x") for i in range(4)), ("-1 -1", "-NONE-", 1))
    alone, after_many = M2(disputed, beta=2), M2(block("a", ("0 1", "x")) * 20 + disputed, beta=2)
    assert alone.choose(alone.sentence_stats(["x b c d"])) == [0]
    assert after_many.choose(after_many.sentence_stats(["x"] * 20 + ["x b c d"]))[-1] == 1


@pytest.mark.parametrize(
    ("counts", "beta", "expected"),
    [
        ((0, 0, 0), 0.5, (1, 1, 1)),
        ((0, 0, 3), 0.5, (1, 0, 0)),
        ((0, 2, 0), 0.5, (0, 1, 0)),
        ((1, 1, 3), 1, (0.5, 0.25, 1 / 3)),
    ],
)
def test_precision_recall_and_f(counts, beta, expected):
    counts = Counts(*counts)
    assert (counts.precision, counts.recall, counts.f(beta)) == pytest.approx(expected)


@pytest.mark.parametrize(
    "options", [{"beta": 0}, {"beta": -1}, {"beta": float("nan")}, {"max_unchanged_words": -1}]
)
def test_senseless_options_are_refused(options):
    with pytest.raises(EmendoError):
        M2(block("a"), **options)


@pytest.mark.parametrize("looped", [slice(5, 9), slice(None)], ids=["a phrase", "the sentence"])
def test_a_looping_sentence_takes_under_a_second(looped):
    source = "When the rain stop , the people of the town come out of the huts to see the sky for long ."
    tokens = source.split()
    metric = M2(block(source, ("3 4", "stops"), ("20 20", "a"), ("13 14", "their", 1), ("5 6", "", 1)))
    tokens[3] = "stops"
    tokens[looped] *= 60
    start = time.process_time()
    assert metric.score([" ".join(tokens)]).counts.tp == 1
    assert time.process_time() - start < 1


def test_a_line_too_long_to_align_is_refused():
    with pytest.raises(EmendoError, match=r":1: too long to align: 2000 tokens against 600"):
        M2(block("a " * 600)).score(["b " * 2000])


def test_the_official_counts_on_every_published_output(data, golden):
    metric = M2(data / CONLL)
    assert len(golden["m2"]) == 19
    for case in golden["m2"]:
        stats = metric.sentence_stats(data / case["hypothesis"])
        assert metric.corpus_score(stats).counts == (case["tp"], case["fp"], case["fn"]), case["hypothesis"]
        if "per_sentence" in case:
            lines = (data.parent / "golden" / case["per_sentence"]).read_text().splitlines()
            assert [json.loads(line) for line in lines] == [
                {
                    "chosen": chosen,
                    "by_annotator": {str(a): [tp, tp + fp, tp + fn] for a, (tp, fp, fn) in row.items()},
                }
                for chosen, row in zip(metric.choose(stats), stats, strict=True)
            ]


@pytest.mark.parametrize(
    ("team", "options", "official"),
    [
        ("CAMB", {"ignore_case_spacing": True}, (763, 1928, 2552)),
        ("AMU", {"max_unchanged_words": 0}, (509, 1272, 2378)),
        ("CUUI", {"max_unchanged_words": 3, "beta": 1}, (623, 1482, 2496)),
    ],
)
def test_the_official_counts_under_each_option(data, team, options, official):
    tp, fp, fn = M2(data / CONLL, **options).score(data / "conll14/official_submissions" / team).counts
    assert (tp, tp + fp, tp + fn) == official


def test_a_whole_shifted_file_is_scored_with_a_warning(data):
    lines = (data / "conll14/official_submissions/CAMB").read_text().splitlines()
    start = time.process_time()
    with pytest.warns(InputWarning, match="shifted from line 11 on: that line corrects sentence 12"):
        assert M2(data / CONLL).score([*lines[:10], *lines[11:], ""]).f < 0.3
    assert time.process_time() - start < 30
