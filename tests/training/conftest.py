import json
import random
from itertools import count, product

import pytest
import torch
from safetensors.torch import load_file

from emendo.models.bpe import learn_bpe
from emendo.training.config import TrainConfig
from emendo.training.loop import train
from emendo.training.processes import Processes
from emendo.training.start import starting_model
from emendo.training.trainer import Trainer

SUBJECTS = ["She", "He", "Anna", "My uncle", "Our new teacher"]
VERBS = ["like", "want", "paint", "sell", "clean"]
OBJECTS = ["boats", "tea", "old chairs", "the red door", "a house by the sea"]
FAMILIES = {
    "bart": {
        "d_model": 32,
        **{f"{side}_layers": 1 for side in ("encoder", "decoder")},
        **{f"{side}_ffn_dim": 32 for side in ("encoder", "decoder")},
        **{f"{side}_attention_heads": 2 for side in ("encoder", "decoder")},
    },
    "t5": {"d_model": 32, "d_ff": 32, "d_kv": 16, "num_layers": 1, "num_heads": 2},
}


class Stopped(Exception):  # noqa: N818
    pass


@pytest.fixture(scope="session")
def pairs():
    """A toy task: the verb lacks its -s."""
    pairs = [(f"{s} {v} {o}.", f"{s} {v}s {o}.") for s, v, o in product(SUBJECTS, VERBS, OBJECTS)]
    random.Random(0).shuffle(pairs)
    return pairs


@pytest.fixture(scope="session")
def write_pairs():
    return lambda path, pairs: path.write_text("".join(f"{a}\t{b}\n" for a, b in pairs), encoding="utf-8")


@pytest.fixture(scope="session")
def corpus(tmp_path_factory, pairs, write_pairs):
    folder = tmp_path_factory.mktemp("corpus")
    write_pairs(folder / "train.tsv", pairs[:100])
    write_pairs(folder / "dev.tsv", pairs[100:])
    return folder


@pytest.fixture(scope="session")
def hub_folder(tmp_path_factory, pairs):
    """A tiny random BART or T5, saved as the Hugging Face Hub has them."""
    root = tmp_path_factory.mktemp("hub")

    def make(family):
        from transformers import AutoConfig, AutoModelForSeq2SeqLM, PreTrainedTokenizerFast

        if not (root / family).exists():
            tokenizer = learn_bpe((target for _, target in pairs), 400)
            ids = {"decoder_start_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}
            size = tokenizer.get_vocab_size()
            torch.manual_seed(0)
            config = AutoConfig.for_model(family, vocab_size=size, **ids, **FAMILIES[family])
            AutoModelForSeq2SeqLM.from_config(config).save_pretrained(root / family)
            PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(root / family)
        return str(root / family)

    return make


@pytest.fixture(scope="session")
def configure(corpus, hub_folder):
    """A small config. `start` is a preset, a folder, or a family with or without "+lora"."""

    def make(start="transformer-tiny", model=(), **settings):
        family, _, lora = str(start).partition("+")
        start = {"start": hub_folder(family) if family in FAMILIES else family, "lora_rank": 4 * bool(lora)}
        fields = {
            "data": str(corpus),
            "steps": 8,
            "batch_tokens": 128,
            "threads": 1,
            "device": "cpu",
            "precision": "fp32",
            "model": start | dict(model),
            "optimizer": {"rate": 3e-3},
            "train": [{"path": "train.tsv"}],
        }
        return TrainConfig.model_validate(fields | settings)

    return make


@pytest.fixture
def run(tmp_path):
    """Train into a new folder, or into `out`; break off after the step `stop`."""
    numbers = count()

    def run(config, out=None, stop=None):
        out = out or tmp_path / f"run{next(numbers)}"

        def report(step, *_):
            if step == stop:
                raise Stopped

        if stop:
            with pytest.raises(Stopped):
                train(config, out, report)
        else:
            train(config, out)
        return out

    return run


@pytest.fixture(scope="session")
def learnt(configure, tmp_path_factory):
    """The folder of a model that has learnt the toy task, though not perfectly."""
    out = tmp_path_factory.mktemp("learnt")
    train(configure(steps=120), out)
    return out


@pytest.fixture
def trainer_of(tmp_path):
    def make(config):
        torch.set_num_threads(1)
        torch.manual_seed(config.seed)
        return Trainer(config, starting_model(config), tmp_path, Processes(torch.device("cpu")))

    return make


@pytest.fixture(scope="session")
def weights():
    return lambda folder: load_file(folder / "model.safetensors")


@pytest.fixture(scope="session")
def same_weights(weights):
    def same(one, other):
        one, other = weights(one), weights(other)
        return one.keys() == other.keys() and all(torch.equal(one[name], other[name]) for name in one)

    return same


@pytest.fixture(scope="session")
def logged():
    """The values of one field of a run's log."""

    def read(folder, field):
        lines = map(json.loads, (folder / "log.jsonl").read_text().splitlines())
        return [line[field] for line in lines if field in line]

    return read
