import json
import lzma

import pytest

from emendo import EmendoError
from emendo.corpus.essays import read_essays
from emendo.corpus.parallel import read_clean, read_parallel, read_tsv


def essay_pairs(tmp_path, text, *edits):
    spans = [[text.index(old) + skip, text.index(old) + len(old), new] for old, skip, new in edits]
    (tmp_path / "essays.json").write_text(json.dumps({"text": text, "edits": [[0, spans]]}) + "\n\n")
    return list(read_essays(tmp_path / "essays.json"))


def test_essays_become_sentence_pairs(tmp_path):
    pairs = essay_pairs(
        tmp_path,
        "Title\n\nHe go to  school often too. It’s odd thing.",
        ("go", 0, "goes"),
        ("too", 0, ""),
        ("It’s", 4, "an"),
        ("odd", 0, None),
    )
    assert pairs == [
        ("Title", "Title"),
        ("He go to school often too.", "He goes to school often."),
        ("It's odd thing.", "It's an odd thing."),
    ]


@pytest.mark.parametrize("edits", [[(". Because", 0, " because")], [(".", 0, ""), ("Because", 0, "because")]])
def test_sentences_that_were_joined_stay_together(tmp_path, edits):
    pairs = essay_pairs(tmp_path, "I left. Because it rained. Bye.", *edits)
    assert pairs == [("I left. Because it rained.", "I left because it rained."), ("Bye.", "Bye.")]


def test_the_learner_corpus_has_about_its_official_number_of_sentences(data):
    pairs = [pair for path in (data / "wi_locness/json").glob("*.dev.json") for pair in read_essays(path)]
    assert len(pairs) == pytest.approx(4384, rel=0.05)


def test_a_broken_essay_is_named_by_its_line(tmp_path):
    (tmp_path / "essays.json").write_text('{"text": "A.", "edits": []}\n{"edits": []}\n')
    with pytest.raises(EmendoError, match=r"essays\.json:2: not an essay"):
        list(read_essays(tmp_path / "essays.json"))


def test_parallel_files_must_be_as_long_as_each_other(tmp_path):
    sources, targets = tmp_path / "wrong", tmp_path / "right"
    sources.write_bytes("\ufeffHe go.\r\nOk.\r\n\r\n".encode("utf-16-le"))
    targets.write_bytes(b"He goes.\nOK.")
    assert list(read_parallel(sources, targets)) == [("He go.", "He goes."), ("Ok.", "OK.")]
    targets.write_bytes(b"He goes.\n")
    with pytest.raises(EmendoError, match=r"right has 1 lines, but .*wrong has 3"):
        list(read_parallel(sources, targets))


def test_pairs_from_a_spreadsheet(tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_bytes(
        b'He go.\tHe goes.\t\r\n\t\r\n"He say ""hi""."\t"He says ""hi""."\r\n"Hi" he say.\t"Hi"\r\n'
    )
    assert list(read_tsv(path)) == [
        ("He go.", "He goes."),
        ('He say "hi".', 'He says "hi".'),
        ('"Hi" he say.', '"Hi"'),
    ]
    path.write_bytes(b"a\tb\nno tab here\n")
    with pytest.raises(EmendoError, match=r"pairs\.tsv:2: expected a sentence, one tab"):
        list(read_tsv(path))


def test_compressed_clean_text(tmp_path):
    path, packed = tmp_path / "clean.txt.xz", lzma.compress(b"It rains.\n")
    path.write_bytes(packed)
    assert list(read_clean(path)) == [("It rains.", "It rains.")]
    path.write_bytes(packed[:-20])
    with pytest.raises(EmendoError, match="cannot be unpacked"):
        list(read_clean(path))
