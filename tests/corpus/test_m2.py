import pytest

from emendo.corpus.m2 import M2Edit, apply_edits, format_m2, is_m2, parse_m2, read_m2, read_m2_pairs
from emendo.errors import EmendoError

M2 = """\
S She go to the school yesterday
A 1 2|||R:VERB:TENSE|||went||walked|||REQUIRED|||-NONE-|||0
A 3 4|||U:DET|||-NONE-|||REQUIRED|||-NONE-|||0
A 6 6|||M:PUNCT|||.|||REQUIRED|||-NONE-|||0
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||1

S Nothing is wrong here .

S It was a blue of day .
A 3 5|||Um||||||REQUIRED|||-NONE-|||1
"""
PAIRS = [
    ("She go to the school yesterday", "She went to school yesterday ."),
    ("Nothing is wrong here .", "Nothing is wrong here ."),
    ("It was a blue of day .", "It was a blue of day ."),
]


@pytest.mark.parametrize(
    "text",
    [
        M2,
        M2.replace("\n", "\r\n"),
        "\ufeff" + M2,
        M2.rstrip(),
        M2.replace("\n\n", "\n"),
        M2.replace("\n", " \n"),
    ],
    ids=["plain", "crlf", "bom", "no last newline", "no blank lines", "trailing spaces"],
)
def test_pairs_hold_the_first_annotators_correction(tmp_path, text):
    (tmp_path / "gold.m2").write_bytes(text.encode())
    assert list(read_m2_pairs(tmp_path / "gold.m2")) == PAIRS


def test_an_annotator_who_changes_nothing_still_counts():
    first, second, third = parse_m2(M2.splitlines(), "gold")
    assert first.annotations[1] == []
    assert first.edits[0].alternatives == [["went"], ["walked"]]
    assert second.annotations == {0: []}
    assert list(third.annotations) == [1]


def test_what_is_written_reads_back():
    sentences = parse_m2([*M2.splitlines(), "S", "A 0 0|||M:OTHER|||a | b ||||REQUIRED|||-NONE-|||0"], "gold")
    assert sentences[-1].edits[0].correction == "a | b |"
    assert parse_m2(format_m2(sentences).splitlines(), "copy") == sentences


def test_edits_apply_in_any_order_and_an_overlap_is_skipped():
    edits = [M2Edit(2, 3, "X", "z"), M2Edit(1, 3, "X", "y"), M2Edit(1, 1, "X", "x")]
    assert apply_edits(["a", "b", "c", "d"], edits) == ["a", "x", "y", "d"]


@pytest.mark.parametrize(
    "line",
    [
        "A 1 2|||R:VERB|||went",
        "A one 2|||R:VERB|||went|||REQUIRED|||-NONE-|||0",
        "A 2 1|||R:VERB|||went|||REQUIRED|||-NONE-|||0",
        "A 1 9|||R:VERB|||went|||REQUIRED|||-NONE-|||0",
        "A 1 2|||R:VERB|||went|||REQUIRED|||-NONE-|||first",
        "She went .",
    ],
)
def test_a_malformed_line_is_named(line):
    with pytest.raises(EmendoError, match=r"gold\.m2:4: malformed"):
        parse_m2(["S Fine .", "", "S She go .", line], "gold.m2")


def test_text_that_starts_like_m2_is_still_text():
    assert is_m2(M2.splitlines())
    assert not is_m2(["S is a letter .", "A dog barks ."])
    assert not is_m2([])


def test_reads_the_bea_development_set(data):
    sentences = read_m2(data / "wi_locness/m2/ABCN.dev.gold.bea19.m2")
    assert len(sentences) == 4384
    assert sum(edit.type != "UNK" for sentence in sentences for edit in sentence.edits) == 7461
