"""Starting from a model, and choosing the weights to end with."""

import json
import shutil
from pathlib import Path

import pytest
import torch

from emendo.models.folder import load, open_model
from emendo.runtime.description import Calibration, load_description
from emendo.training.config import OptimizerConfig, load_config
from emendo.training.optimizers import scheduled_rate

DEV = [{"path": "dev.tsv"}]


@pytest.mark.parametrize("start", ["bart", "bart+lora", "t5", "t5+lora"])
def test_a_pretrained_folder_learns_and_is_saved_as_it_was_trained(start, configure, run, logged, trainer_of):
    out = run(configure(start, steps=20, dev=DEV, dev_every=5, optimizer={"rate": 1e-2}))
    first, *_, last = logged(out, "dev_loss")
    assert last < first - 0.05
    again = trainer_of(configure(out, dev=DEV))
    assert again.exact_loss(0, again.dev, again.dev.once()) == pytest.approx(last, rel=1e-4)


def test_lora_in_bf16_does_not_round_the_model(hub_folder):
    from emendo.training.lora import adapted

    network = open_model(hub_folder("bart")).network
    before = {name: value.clone() for name, value in network.state_dict().items()}
    with adapted(network, rank=4, bf16=True):
        assert all("lora" in name for name, value in network.named_parameters() if value.requires_grad)
    torch.testing.assert_close(dict(network.state_dict()), before, rtol=0, atol=0)


def test_a_trimmed_vocabulary_is_saved(configure, run):
    model = load(run(configure("bart", steps=1, vocabulary={"size": 280})))
    assert model.tokenizer.get_vocab_size() == model.description.settings["vocab_size"] <= 280


def test_the_adapt_recipe_goes_on_from_an_exported_model(configure, run, corpus, logged, tmp_path):
    from emendo.models.export import export

    trained = run(configure("bart", steps=30, dev=DEV, optimizer={"rate": 1e-2}))
    export(trained, tmp_path / "exported")
    overrides = [f"data={corpus}", f"model.start={tmp_path / 'exported'}", "dev_every=1", "threads=1"]
    out = run(load_config(Path(__file__).parents[2] / "recipes/adapt.toml", overrides))
    assert logged(out, "dev_loss")[0] == pytest.approx(logged(trained, "dev_loss")[-1], rel=0.02)
    assert logged(out, "final_dev_loss")[0] < logged(out, "dev_loss")[0]
    description = load(out).description
    assert [step["step"] for step in description.provenance] == ["pretrained", "train", "export", "train"]


def test_fine_tuning_goes_on_from_pre_training_with_a_new_schedule(configure, run, learnt, logged):
    optimizer = {"name": "adafactor", "rate": 1e-2, "warmup": 0.5}
    out = run(configure(learnt, steps=20, dev=DEV, dev_every=1, log_every=1, optimizer=optimizer))
    assert logged(out, "rate")[0] == pytest.approx(1e-3)
    assert logged(out, "dev_loss")[-1] < logged(out, "dev_loss")[0] < 1
    assert [step["step"] for step in load_description(out).provenance] == ["new", "train", "train"]


@pytest.mark.parametrize(
    ("decay", "shares"), [("linear", [1, 61 / 91]), ("inverse-sqrt", [1, 0.5]), ("none", [1, 1])]
)
def test_the_rate_warms_up_and_decays(decay, shares):
    config = OptimizerConfig(rate=1, warmup=0.1, decay=decay)
    assert [scheduled_rate(config, step, 100, False) for step in (5, 10, 40)] == pytest.approx([0.5, *shares])


def test_early_stopping_ends_with_the_best_weights(configure, run, logged, write_pairs, pairs, tmp_path):
    # Dev wants other letters than training teaches, so its loss soon rises.
    write_pairs(tmp_path / "dev.tsv", [(source, target.upper()) for source, target in pairs[:10]])
    out = run(configure(steps=500, dev=[{"path": str(tmp_path / "dev.tsv")}], dev_every=4, patience=2))
    losses = logged(out, "dev_loss")
    assert losses[-3] == min(losses) == logged(out, "final_dev_loss")[0] < losses[-1]
    assert load_description(out).provenance[-1]["steps"] == 4 * len(losses) < 500


def test_averaging_takes_the_mean_of_the_last_checkpoints(configure, run, weights):
    settings = {"optimizer": {"rate": 3e-3, "warmup": 0, "decay": "none"}, "dev_every": 2}
    parts = [weights(run(configure(steps=steps, **settings))) for steps in (4, 6, 8)]
    mean = {name: sum(part[name] for part in parts) / 3 for name in parts[0]}
    torch.testing.assert_close(weights(run(configure(average=3, **settings))), mean)


def test_thresholds_are_inherited_for_the_same_task_alone(configure, run, learnt, tmp_path):
    start, description = shutil.copytree(learnt, tmp_path / "tuned"), load_description(learnt)
    description.thresholds = {"default": {"*": 0.5}}
    description.calibration = Calibration(weights={"log-odds": 0.5}, precedents=["a>an"])
    description.save(start)
    same = load_description(run(configure(start, steps=1)))
    assert (same.thresholds, same.calibration) == (description.thresholds, description.calibration)
    assert "not tuned" in same.provenance[-1]["thresholds"]
    for change in {"reverse": True}, {"language": "de"}:
        other = load_description(run(configure(start, steps=1, model=change)))
        assert (other.thresholds, other.calibration) == ({}, None)


def test_a_finished_run_holds_no_absolute_path(configure, run, corpus):
    out = run(configure("bart", steps=1, train=[{"path": str(corpus / "train.tsv")}]))
    assert json.loads((out / "run.json").read_text())["config"]["train"] == [{"path": "train.tsv"}]
    assert not [path for path in out.iterdir() if str(corpus.parent).encode() in path.read_bytes()]
