import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest

import emendo
from emendo.runtime import cache
from emendo.runtime.description import EMBEDDED
from emendo.runtime.exported import ExportedEngine


class CountingEngine(ExportedEngine):
    decoded = 0

    def generate(self, sources):
        self.decoded += len(sources)
        return super().generate(sources)


def test_an_edit_says_what_where_and_why():
    result = emendo.correct("🎉 She go home every day.")
    assert result.text == "🎉 She goes home every day."
    (edit,) = result.edits
    assert (edit.start, edit.end, edit.original, edit.replacement) == (6, 8, "go", "goes")
    assert (edit.category, edit.message) == ("agreement", "The verb should agree with its subject.")
    assert 0.5 < edit.confidence <= 1


def test_the_reported_plain_text_cases(corrector, data):
    cases = map(json.loads, (data.parent / "cases.jsonl").read_text(encoding="utf-8").splitlines())
    plain = [case for case in cases if case["format"] == "text"]
    assert [corrector.correct(case["input"]).text for case in plain] == [case["expected"] for case in plain]


def test_correct_many_is_lazy_and_in_order(corrector):
    endless = (["", "He have a dog.", "They is here."][number % 3] for number in count())
    texts = [result.text for result in islice(corrector.correct_many(endless), 4)]
    assert texts == ["", "He has a dog.", "They are here.", ""]


def test_streaming_gives_the_same_edits(corrector):
    text = "He have a dog.\n\nThey is here. We was there.\n" * 30
    steps = list(corrector.stream(text))
    assert [edit for step in steps for edit in step.edits] == corrector.correct(text).edits
    assert sum(bool(step.edits) for step in steps) > 10
    assert [step.position for step in steps] == sorted(step.position for step in steps)


def test_options_narrow_the_edits(corrector):
    text = "He have a beutiful dog."
    assert corrector.correct(text).text == "He has a beautiful dog."
    assert corrector.with_options(words=["Beutiful"]).correct(text).text == "He has a beutiful dog."
    assert corrector.with_options(ignore=["agreement"]).correct(text).text == "He have a beautiful dog."
    assert corrector.with_options(min_confidence=1).correct(text).text == text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"level": "picky"}, "unknown level 'picky'"),
        ({"min_confidence": 50}, "from 0 to 1"),
        ({"ignore": ["commas"]}, "unknown category 'commas'"),
        ({"threads": 0}, "at least 1"),
        ({"device": "tpu"}, "unknown device"),
        ({"model": "nowhere"}, "not a model folder"),
    ],
)
def test_bad_options_name_their_cause(options, cause):
    with pytest.raises(emendo.EmendoError, match=cause):
        emendo.Corrector(**options)


def test_wrong_types_are_refused(corrector):
    with pytest.raises(TypeError, match="not bytes"):
        corrector.correct(b"He go.")
    with pytest.raises(TypeError, match="several texts"):
        next(corrector.correct_many("He go."))


def test_a_sentence_is_decoded_once_while_the_cache_holds_it(monkeypatch):
    monkeypatch.setattr(cache, "CAPACITY", 2)
    engine = CountingEngine(EMBEDDED)
    corrector = emendo.Corrector(engine)
    corrector.correct("He go. He go. We sing.")
    corrector.correct("We sing.\n\nHe\ngo.")
    assert engine.decoded == 2
    corrector.correct("It rains.")
    corrector.correct("We sing.")
    assert engine.decoded == 4


def test_threads_can_share_a_corrector(corrector):
    texts = [
        f"My {who} have {what}." for who in ("aunt", "son", "boss") for what in ("a car", "two dog", "time")
    ]
    with ThreadPoolExecutor(4) as pool:
        shared = list(pool.map(emendo.Corrector().correct, texts))
    assert shared == list(corrector.correct_many(texts))


def test_a_pickle_carries_the_options_and_not_the_weights(corrector):
    pickled = pickle.dumps(corrector.with_options(ignore=["spelling"]))
    assert len(pickled) < 1000
    assert pickle.loads(pickled).correct("He have a beutiful dog.").text == "He has a beutiful dog."


def test_correcting_imports_no_torch():
    program = "import sys, emendo; emendo.correct('He go.'); print({'torch', 'onnx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
