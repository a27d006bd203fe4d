import sqlite3
import sys
from contextlib import closing

import errant
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emendo.corpus.m2 import M2Edit, format_m2, parse_m2
from emendo.errors import EmendoError
from emendo.scoring import extraction
from emendo.scoring.errant import Errant, Match
from emendo.scoring.extraction import Extractor

GOLD = """\
S She go to the school every days .
A 1 2|||R:VERB:SVA|||goes|||REQUIRED|||-NONE-|||0
A 3 4|||U:DET||||||REQUIRED|||-NONE-|||0
A 6 7|||R:NOUN:NUM|||day|||REQUIRED|||-NONE-|||0

S It was a blue day .
A 3 4|||UNK|||blue|||REQUIRED|||-NONE-|||0

S He has dog .
A 2 3|||R:NOUN:NUM|||dogs|||REQUIRED|||-NONE-|||0
A 2 2|||M:DET|||a|||REQUIRED|||-NONE-|||1
""".splitlines()
SOURCE = [line[2:] for line in GOLD if line.startswith("S")]
HYPOTHESIS = ["She goes to the school every day .", "It was a blue day !", "He has a dog ."]

words = st.lists(
    st.sampled_from(["the", "The", "dog", "dogs", "is", "was", "'s", ",", "to", "run"]), max_size=4
)


@pytest.fixture(scope="module")
def extractor():
    return Extractor()


@pytest.fixture(scope="module")
def library():
    return errant.load("en")


def test_counts_overall_by_type_and_by_operation(extractor):
    score = Errant(GOLD, extractor=extractor).score(HYPOTHESIS)
    assert score.counts == (3, 1, 1)
    assert score.by_type == {
        "DET": (1, 0, 1),
        "NOUN:NUM": (1, 0, 0),
        "PUNCT": (0, 1, 0),
        "VERB:SVA": (1, 0, 0),
    }
    assert score.by_operation == {"M": (1, 0, 0), "R": (2, 1, 0), "U": (0, 0, 1)}


def test_each_sentences_edits_are_there_to_read(extractor):
    matches = Errant(GOLD, extractor=extractor).matches(HYPOTHESIS)
    assert matches[1] == Match([M2Edit(5, 6, "R:PUNCT", "!")], [])
    assert matches[2] == Match([M2Edit(2, 2, "M:DET", "a")], [M2Edit(2, 2, "M:DET", "a")])


def test_an_m2_hypothesis_scores_as_its_text(extractor):
    metric = Errant(GOLD, extractor=extractor)
    written = format_m2(extractor.annotate(SOURCE, [HYPOTHESIS])).splitlines()
    assert metric.score(written) == metric.score(HYPOTHESIS)
    with pytest.raises(EmendoError, match="has 1 sentences, but the gold has 3"):
        metric.score(written[:3])
    with pytest.raises(EmendoError, match="sentence 1 of the hypothesis has another source"):
        metric.score(["S She goes to the school every day .", *written[1:]])


@given(words, words, words, words)
def test_the_edits_are_the_librarys_own(extractor, library, start, old, new, end):
    source, target = start + old + end, start + new + end
    expected = library.annotate(library.parse(" ".join(source)), library.parse(" ".join(target)))
    (sentence,) = extractor.extract([source], [("target", [target])])
    assert sentence.edits == [(edit.o_start, edit.o_end, edit.type, edit.c_str) for edit in expected]


def test_another_schemes_edits_keep_their_spans_and_get_errants_types(extractor):
    gold = [
        "S He has dog and two cat .",
        "A 2 3|||ArtOrDet|||a dog|||REQUIRED|||-NONE-|||0",
        "A 3 4|||Um||||||REQUIRED|||-NONE-|||0",
        "A 5 6|||Nn|||cats|||REQUIRED|||-NONE-|||0",
    ]
    (sentence,) = extractor.retype(parse_m2(gold, "gold"))
    assert sentence.edits == [(2, 2, "M:DET", "a"), (5, 6, "R:NOUN:NUM", "cats")]


def test_a_later_run_reads_its_parses_from_the_cache(tmp_path):
    cache = tmp_path / "parses.sqlite"
    first = Extractor(cache=cache).annotate(SOURCE, [HYPOTHESIS])
    assert Extractor(cache=cache).annotate(SOURCE, [HYPOTHESIS]) == first
    with closing(sqlite3.connect(cache)) as database, database:
        database.execute("""UPDATE parses SET parse = replace(parse, '"NNS"', '"JJ"')""")
    assert Extractor(cache=cache).annotate(SOURCE, [HYPOTHESIS]) != first


def test_a_broken_cache_is_named(write):
    with pytest.raises(EmendoError, match=r"cannot use the cache .*parses\.sqlite"):
        Extractor(cache=write("parses.sqlite", "not a database " * 99)).annotate(SOURCE, [HYPOTHESIS])


def test_workers_keep_the_order_and_the_edits(extractor, monkeypatch):
    monkeypatch.setattr(extraction, "JOBS_A_CHUNK", 1)
    monkeypatch.setattr(extraction, "CHUNKS_A_PROCESS", 1)
    assert Extractor(processes=2).annotate(SOURCE, [HYPOTHESIS]) == extractor.annotate(SOURCE, [HYPOTHESIS])


def test_a_missing_model_gives_the_command_that_installs_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "en_core_web_sm", None)
    with pytest.raises(EmendoError, match="-m spacy download en_core_web_sm"):
        Extractor()


def test_the_reference_counts_on_every_published_output(data, golden):
    metric = Errant(data / golden["errant"][0]["gold"], extractor=Extractor(processes=2))
    outputs = [data / case["hypothesis"] for case in golden["errant"]]
    metric.extractor.annotate([sentence.source for sentence in metric.gold.sentences], outputs)
    assert len(outputs) == 7
    for output, case in zip(outputs, golden["errant"], strict=True):
        score = metric.score(output)
        assert score.counts == (case["tp"], case["fp"], case["fn"]), output
        assert {name: list(counts) for name, counts in score.by_type.items()} == case["by_type"], output
