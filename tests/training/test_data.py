from collections import Counter
from unicodedata import normalize

import numpy as np
import pytest
import torch

from emendo.errors import EmendoError
from emendo.training.config import CorpusConfig
from emendo.training.corpora import read_corpus
from emendo.training.start import starting_model


def texts(data, batches):
    """The pairs that the batches hold, decoded."""
    found = []
    for pairs in batches:
        batch = data.batch(pairs, torch.device("cpu"))
        sides = (map(str.strip, data.tokenizer.decode_batch(s)) for s in (batch.sources(), batch.targets()))
        found += zip(*sides, strict=True)
    return found


def test_an_epoch_holds_every_pair_once_within_the_token_budget(trainer_of, configure, pairs):
    data = trainer_of(configure(batch_tokens=50)).data
    assert sorted(texts(data, data.epoch(0))) == sorted(pairs[:100])
    assert all(len(batch) * data.lengths[batch].max() <= 50 for batch in data.epoch(0))
    assert texts(data, data.epoch(0)) == texts(data, data.epoch(0)) != texts(data, data.epoch(1))


def test_weights_set_the_mix(trainer_of, configure):
    mix = [{"path": "train.tsv", "weight": 0.5}, {"path": "dev.tsv", "weight": 3}]
    data = trainer_of(configure(train=mix)).data
    seen = np.bincount(np.concatenate([batch for number in range(40) for batch in data.epoch(number)])) / 40
    assert seen[:100].mean() == pytest.approx(0.5, abs=0.03)
    assert set(seen[100:]) == {3}


def test_accumulation_uses_each_batch_once(trainer_of, configure):
    trainer = trainer_of(configure(steps=None, epochs=2, accumulate=5))
    steps = list(trainer.batches())
    assert len(steps) == trainer.steps
    assert set(Counter(np.concatenate([batch for step in steps for batch in step])).values()) == {2}


def test_a_reverse_model_swaps_the_sides_and_keeps_the_vocabulary(trainer_of, configure, pairs):
    forward, reverse = (trainer_of(configure(model={"reverse": flag})).data for flag in (False, True))
    assert sorted(texts(reverse, reverse.once())) == sorted(pair[::-1] for pair in pairs[:100])
    assert reverse.tokenizer.get_vocab() == forward.tokenizer.get_vocab()


def test_units_come_from_the_corrected_side_of_edited_pairs(trainer_of, configure, write_pairs, tmp_path):
    write_pairs(tmp_path / "a.tsv", [("zzzz", "good"), ("qqqq", "qqqq"), ("long " * 200, "x")])
    data = trainer_of(configure(data=str(tmp_path), train=[{"path": "a.tsv", "unedited": 0}])).data
    assert [unit for unit in ("good", "zz", "qq") if unit in " ".join(data.tokenizer.get_vocab())] == ["good"]
    assert texts(data, data.epoch(0)) == texts(data, data.once()) == [("zzzz", "good")]
    assert data.too_long == 1


def test_runs_with_other_data_and_seeds_can_share_a_vocabulary(configure):
    vocabulary = {"text": [{"path": "dev.tsv", "sample": 3}], "from_train": False}
    one = starting_model(configure(vocabulary=vocabulary))
    other = starting_model(configure(vocabulary=vocabulary, seed=2, train=[{"path": "dev.tsv"}]))
    assert one.tokenizer.to_str() == other.tokenizer.to_str()


def test_tokenised_corpora_become_natural_text(tmp_path):
    (tmp_path / "a.m2").write_text(
        "S He do n't know , sir .\nA 1 2|||R:VERB|||does|||REQUIRED|||-NONE-|||0\n"
    )
    (tmp_path / "a.src").write_text("He do n't know , sir .\n")
    (tmp_path / "a.tgt").write_text("He does n't know , sir .\n")
    for corpus in CorpusConfig(path="a.m2"), CorpusConfig(path="a.src", target="a.tgt", tokenized=True):
        assert list(read_corpus(corpus, tmp_path, 1)) == [("He don't know, sir.", "He doesn't know, sir.")]


@pytest.mark.parametrize(("first", "second"), [("NFC", "NFD"), ("NFD", "NFC"), ("NFD", "NFD")])
def test_accents_are_read_as_a_corrector_reads_them_however_they_are_stored(tmp_path, first, second):
    sentences = ["Zoë likes the café.", "André wants tea."]
    rows = (f"{normalize(first, text)}\t{normalize(second, text)}\n" for text in sentences)
    (tmp_path / "a.tsv").write_text("".join(rows), "utf-8")
    (tmp_path / "held.txt").write_text(normalize(second, sentences[1]), "utf-8")
    corpus = CorpusConfig(path="a.tsv", exclude="held.txt")
    assert list(read_corpus(corpus, tmp_path, 1)) == [(sentences[0], sentences[0])]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"train": [{"path": "absent.tsv"}]}, "no corpus at"),
        ({"max_tokens": 2}, "no usable pairs"),
        ({"start": "transformer-huge"}, "no preset is called"),
        ({"start": "cnn-tiny+lora"}, "LoRA is for pretrained models"),
        ({"model": {"shape": {"widht": 8}}}, "widht"),
        ({"start": "some/model", "model": {"shape": {"width": 8}}}, "changes a preset"),
    ],
)
def test_a_run_that_cannot_start_says_why(run, configure, settings, message):
    with pytest.raises(EmendoError, match=message):
        run(configure(**settings))
