"""What was written reads back, and anything else is read or refused with a message."""

import csv
import io
import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emendo import EmendoError
from emendo.corpus.essays import read_essays
from emendo.corpus.m2 import M2Edit, M2Sentence, apply_edits, format_m2, parse_m2
from emendo.corpus.parallel import read_tsv
from emendo.corpus.public.wikipedia import sentences
from emendo.text import formats

WIKI_MARKS = ["[[", "]]", "{{", "}}", "<ref>", "</ref>", "|", "''", "*", "==", "&amp;"]

words = st.sampled_from(["a", "S", "A", "café", '"', "it's", "-NONE", ",", "1"])
phrases = st.lists(words, min_size=1, max_size=6).map(" ".join)


def scraps(*parts):
    return st.lists(st.sampled_from(parts), max_size=30).map("".join)


@st.composite
def m2_sentences(draw):
    tokens = draw(st.lists(words, max_size=6))
    spans = st.lists(st.integers(0, len(tokens)), min_size=2, max_size=2).map(sorted)
    edits = st.builds(lambda span, text: M2Edit(*span, "R:OTHER", text), spans, phrases | st.just(""))
    return M2Sentence(tokens, draw(st.dictionaries(st.integers(0, 3), st.lists(edits), min_size=1)))


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("parsers") / "file"


@given(st.lists(m2_sentences(), max_size=4))
def test_m2_reads_back(written):
    assert parse_m2(format_m2(written).split("\n"), "gold") == written


@given(scraps("S a b\n", "A ", "0 1", "2 1", "-1 -1", "|||", "||", "x", "0", "\n", "|||R|||c|||R|||-|||0\n"))
def test_m2_that_parses_can_be_applied(text):
    with suppress(EmendoError):
        for sentence in parse_m2(text.split("\n"), "gold"):
            assert all(0 <= edit.start <= edit.end <= len(sentence.tokens) for edit in sentence.edits)
            assert all(apply_edits(sentence.tokens, sentence.edits))


@given(
    pairs=st.lists(st.tuples(phrases, phrases), max_size=4),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_a_spreadsheets_pairs_read_back(path, pairs, encoding, quoting, end):
    text = io.StringIO()
    csv.writer(text, "excel-tab", quoting=quoting, lineterminator=end).writerows(pairs)
    path.write_bytes(f"{text.getvalue()}\t{end}".encode(encoding))
    assert list(read_tsv(path)) == pairs


offsets = st.integers(-2, 40) | st.sampled_from([None, "3", 1.5])
essay_edits = st.lists(st.tuples(offsets, offsets, st.sampled_from([None, "", "the", ".", 7])), max_size=4)


@given(scraps("He go", " ", ". ", "\n", "It") | st.sampled_from([None, 3, []]), essay_edits)
def test_any_essay_gives_pairs_or_a_message(path, text, edits):
    path.write_text(json.dumps({"text": text, "edits": [[0, edits]]}))
    with suppress(EmendoError):
        assert all(side and side == side.strip() for pair in read_essays(path) for side in pair)


@given(
    scraps(
        "The cat sat on the mat",
        ". ",
        " ",
        "\n",
        *["[[", "]]", "{{", "}}", "<ref>", "</ref>", "|", "''", "*", "==", "&amp;"],
    )
)
def test_no_wiki_markup_gets_into_a_sentence(wikitext):
    assert not set("".join(sentences(wikitext))) & set("[]{}<>|=*\n")


@given(scraps("We go", "The end", ".", " ", "\t", "\n", "\r\n", "\r", "- ", "12. ", "#"), st.data())
def test_plain_text_loses_no_word_between_its_passages(text, data):
    found = list(formats.passages(text, data.draw(st.sampled_from(["text", "lines", "tokenized"]))))
    assert "".join(filter(str.isalpha, "".join(passage.text for passage in found))) == "".join(
        filter(str.isalpha, text)
    )
