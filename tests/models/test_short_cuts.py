from itertools import chain, product
from pathlib import Path
from random import Random

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from emendo import Corrector
from emendo.models.export import export
from emendo.models.export.weights import SKETCH
from emendo.models.folder import load
from emendo.runtime.description import DETECTOR, EMBEDDED, load_tokenizer
from emendo.runtime.drafts import Row, Search
from emendo.runtime.exported import ExportedEngine
from emendo.runtime.graphs import Graphs
from emendo.runtime.pool import Pool

TINY = Path(__file__).parents[1] / "released/0.1.0/trained"
WORDS = ["She", "He", "like", "likes", "want", "tea."]


SOUND = [
    "The committee published its findings three years after the inquiry began.",
    "She has lived in this house since she was a child.",
    "We would like to thank everyone who helped us with the project.",
    "It is not yet clear how many people were affected by the storm.",
]


def test_sound_sentences_mostly_skip_the_decoder_but_a_faulty_one_does_not(monkeypatch):
    rows, decode = [], Graphs.decode
    monkeypatch.setattr(Graphs, "decode", lambda *args: rows.extend(found := decode(*args)) or found)
    corrector = Corrector()
    assert not any(result.edits for result in corrector.correct_many(SOUND))
    assert len(rows) < sum(map(len, map(load_tokenizer(EMBEDDED).encode, SOUND))) / 2
    assert corrector.correct(SOUND[2].replace("to thank", "to thanks")).text == SOUND[2]


@pytest.mark.parametrize(
    ("wrong", "right"),
    [("an good", "a good"), ("a honest", "an honest"), ("an unique", "a unique"), ("a odd", "an odd")],
)
def test_an_article_that_sounds_wrong_is_never_skipped(corrector, wrong, right):
    assert corrector.correct(f"This is {wrong} answer.").text == f"This is {right} answer."


def keep_the_sketcher(*_):
    """Fitting one of this size is slow, and a tiny one has a test of its own."""
    stored = load_file(EMBEDDED / DETECTOR)
    return {name: value for name, value in stored.items() if name.startswith(SKETCH)}


def test_a_new_detector_learns_where_the_model_departs(monkeypatch, tmp_path):
    monkeypatch.setattr("emendo.models.export.suspicion.FEWEST_ERRORS", 100)
    monkeypatch.setattr("emendo.models.export.suspicion.LESSON_TOKENS", 16)
    monkeypatch.setattr("emendo.models.export.fit_sketcher", keep_the_sketcher)
    subjects = ["My sister", "The teacher", "Our neighbour", "He", "She", "That man", "His son", "The boy"]
    verbs = ["like", "want", "need", "buy", "make", "sell", "drink", "love", "hate", "prefer"]
    objects = ["tea", "milk", "coffee", "water", "soup", "juice", "wine", "bread", "rice", "cheese"]
    clauses = Random(0).sample([*product(subjects, verbs, objects)], 200)
    sentences = [f"{s} {v}{end} {o}." for s, v, o in clauses for end in ("", "s")]
    export(EMBEDDED, tmp_path / "model", sample=sentences)
    model = load(tmp_path / "model")

    def suspicion(sentence):
        network, source = model.network, torch.tensor([model.tokenizer.encode(sentence).ids])
        memory = network.encode(network.embed(source), torch.ones_like(source, dtype=torch.bool))
        return network.detector(memory.states).sigmoid().max().item()

    assert suspicion("Her aunt eats fish.") < 0.1
    assert suspicion("Her aunt eat fish.") > 0.3


def test_the_decoder_is_about_as_sure_of_a_late_edit_after_sketches_as_after_decoding(monkeypatch):
    copied, sketch = [], Graphs.sketch
    monkeypatch.setattr(Graphs, "sketch", lambda *args: copied.extend(chain(*args[1])) or sketch(*args))
    engine = ExportedEngine(EMBEDDED)
    source = engine.tokenizer.encode(SOUND[3].replace("were affected", "was affected")).ids
    (quick,), (full,) = engine.generate([source]), engine.with_search(Search()).generate([source])
    assert len(copied) >= 4
    assert quick.tokens == full.tokens != source
    assert quick.log_probs == pytest.approx(full.log_probs, abs=0.15)


def test_sketches_explain_most_of_the_keys_and_values(tmp_path):
    sample = [" ".join(words) for words in product(WORDS, repeat=4)]
    export(TINY, tmp_path / "model", sample=sample)
    model, graphs = load(tmp_path / "model"), Graphs(tmp_path / "model", 1)
    source = model.tokenizer.encode("He likes tea.").ids
    inputs = [model.description.tokens.start, *source]
    rows = [Row(place, inputs[place], place, token, 0) for place, token in enumerate(source)]
    pool = Pool(model.description.settings, 0, graphs.cell_type)
    (memory,) = graphs.remember([graphs.encode([source])[0].states], pool)
    pool.make_room(memory, len(source))
    graphs.decode([rows], [memory], pool)
    real = pool.tensors[:, memory.own].astype(float)
    pool.tensors[:, memory.own] = 0
    graphs.sketch([rows], [memory], pool)
    assert np.square(pool.tensors[:, memory.own] - real).mean() < 0.1 * real.var(1).mean()


def test_the_command_exports_a_detector_from_a_sample(cli, tmp_path):
    (tmp_path / "pairs.tsv").write_text(
        "".join(f"{' '.join(words)}\tTea.\n" for words in product(WORDS, repeat=4))
    )
    result = cli("export", TINY, "--out", tmp_path / "model", "--sample", tmp_path / "pairs.tsv")
    assert result.returncode == 0, result.stderr.decode()
    assert Corrector(tmp_path / "model").correct("She like tea.").text == "She likes tea."
    assert load(tmp_path / "model").network.detector is not None

    assert cli("export", tmp_path / "model", "--out", tmp_path / "again").returncode == 0
    assert load(tmp_path / "again").network.detector is None


def test_a_sample_with_few_errors_is_refused(cli, tmp_path):
    result = cli("export", TINY, "--out", tmp_path / "model", "--sample", TINY.parent / "pairs.tsv")
    assert (result.returncode, b"--sample is too small" in result.stderr) == (2, True)
    assert not (tmp_path / "model").exists()
