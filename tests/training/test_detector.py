import shutil

import pytest
import torch

from emendo import EmendoError
from emendo.models.folder import load
from emendo.runtime.description import EMBEDDED
from emendo.training.record import Record
from emendo.training.start import starting_model


@torch.no_grad()
def most_suspect(folder, sentence):
    model = load(folder)
    network, encoding = model.network, model.tokenizer.encode(sentence)
    source = torch.tensor([encoding.ids])
    states = network.encode(network.embed(source), torch.ones_like(source, dtype=torch.bool)).states[0]
    return sentence[slice(*encoding.offsets[network.detector(states).argmax()])].strip()


@pytest.mark.parametrize("start", ["bart", "bart+lora"])
def test_a_detector_learns_where_the_errors_are(start, configure, run, write_pairs, pairs, tmp_path):
    write_pairs(tmp_path / "train.tsv", [(right, right.replace("tea.", "boats.")) for _, right in pairs])
    folder = run(configure(start, {"detector": True}, steps=60, data=str(tmp_path)))
    assert most_suspect(folder, "My uncle sells tea.") == "tea"


def test_a_later_stage_keeps_training_the_detector_unless_it_is_reversed(configure, run, weights):
    first = run(configure("bart", {"detector": True}))
    second, name = run(configure(first, {"lora_rank": 4})), "detector.fc2.weight"
    assert not torch.equal(weights(first)[name], weights(second)[name])
    assert load(run(configure(first, {"reverse": True}))).network.detector is None


def test_a_run_does_not_depend_on_an_exported_models_detector(configure, tmp_path):
    start = shutil.copytree(EMBEDDED, tmp_path / "start")
    config = configure(start)
    assert starting_model(config).network.detector is None
    record = Record.of(config)
    (start / "detector.safetensors").unlink()
    assert Record.of(config) == record


def test_a_preset_has_no_detector(configure, run):
    with pytest.raises(EmendoError, match="a detector is for pretrained models"):
        run(configure(model={"detector": True}))
