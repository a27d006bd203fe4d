from statistics import mean

import numpy as np
import pytest
import torch

from emendo.models.folder import load
from emendo.training.batch import Batch
from emendo.training.objectives.discriminator import Discriminator


def advance(trainer, steps, learners):
    """The measures of each of `steps`, in which only `learners` learn."""
    batches, measures = list(trainer.batches()), []
    for step in steps:
        tally = trainer.backward(step, batches[step - 1])
        for name in trainer.learners.keys() - learners:
            trainer.learners[name].optimizer.zero_grad()
        trainer.update(step, tally)
        measures.append(tally.means())
    return measures


def test_the_discriminator_learns_to_tell_gold_from_wrong(trainer_of, configure, learnt):
    gan = {"warmup": 100, "rate": 3e-3}
    trainer = trainer_of(configure(learnt, steps=100, gan=gan, dev=[{"path": "dev.tsv"}]))
    advance(trainer, range(1, 101), {"discriminator"})
    gold = trainer.dev.batch(np.arange(25), trainer.device)
    targets = gold.targets()
    # Each is a good sentence, but another source's correction: only the pair gives it away.
    wrong = Batch.of(gold.sources(), targets[1:] + targets[:1], trainer.data.special, trainer.device)
    real, fake = trainer.objective.gan.discriminator.eval()(gold, wrong)
    assert (real > fake).float().mean() > 0.9
    assert ((real > 0).float().mean() + (fake < 0).float().mean()) / 2 > 0.8


def test_policy_steps_alone_raise_the_reward(trainer_of, configure, learnt):
    gan = {"warmup": 40, "every": 1, "rate": 3e-3}
    optimizer = {"rate": 5e-4, "decay": "none"}
    trainer = trainer_of(
        configure(learnt, {"dropout": 0}, steps=100, batch_tokens=256, gan=gan, optimizer=optimizer)
    )
    advance(trainer, range(1, 41), {"discriminator"})
    before = [step["reward"] for step in advance(trainer, range(41, 51), set())]
    measures = advance(trainer, range(41, 101), {"model"})
    assert not any("loss" in step for step in measures)
    after = [step["reward"] for step in measures[-10:]]
    assert mean(after) > mean(before) + 0.1
    assert trainer.objective.gan.baseline == pytest.approx(mean(after), abs=0.1)


def test_a_sample_equal_to_the_gold_is_not_fake(trainer_of, configure, run, write_pairs, tmp_path):
    write_pairs(tmp_path / "one.tsv", [("He go.", "He goes.")] * 4)
    data = {"train": [{"path": str(tmp_path / "one.tsv")}], "model": {"dropout": 0}}
    perfect = run(configure(steps=60, optimizer={"rate": 1e-2}, **data))
    trainer = trainer_of(configure(perfect, steps=10, gan={"rate": 3e-3}, **data))
    measures = advance(trainer, range(1, 11), {"discriminator"})
    assert not any("discriminator_accuracy" in step for step in measures)
    assert measures[-1]["reward"] > 0.9


def test_the_schedule_mixes_the_steps(trainer_of, configure):
    trainer = trainer_of(configure(steps=10, gan={"after": 0.2, "warmup": 2, "every": 3}))
    measures = advance(trainer, range(1, 11), {"model", "discriminator"})
    kinds = ["L" * ("loss" in step) + "D" * ("reward" in step) for step in measures]
    assert kinds == ["L", "L", "LD", "LD", "L", "L", "D", "L", "L", "D"]


def test_the_discriminator_leaves_the_generator_alone(configure, run, same_weights):
    assert same_weights(run(configure(gan={"warmup": 8}, precision="auto")), run(configure(precision="auto")))


@pytest.mark.parametrize("method", ["fgsm", "lpm"])
@pytest.mark.parametrize("start", ["transformer-tiny", "cnn-tiny", "lstm-tiny", "bart+lora", "t5"])
def test_it_combines_with_a_perturbation_and_saves_the_generator_alone(
    start, method, configure, run, weights, logged
):
    adversarial = {"gan": {"warmup": 0, "every": 1}, "perturbation": {"method": method}}
    out = run(configure(start, steps=2, precision="auto", **adversarial))
    untrained = run(configure(start, steps=1, optimizer={"rate": 1e-30}))
    for field in "clean_loss", "perturbed_loss", "discriminator_accuracy", "reward":
        assert len(logged(out, field)) == 1
    assert weights(out).keys() == weights(untrained).keys()
    for part in "encoder", "decoder":
        names = [name for name in weights(out) if part in name]
        assert any((weights(out)[name] - weights(untrained)[name]).abs().max() > 1e-5 for name in names)
    load(out)


def test_under_lora_the_discriminator_adds_only_the_encoders_adapters(configure, trainer_of):
    from emendo.training.lora import adapted

    trainer = trainer_of(configure("bart"))
    with adapted(trainer.network, rank=2, bf16=False):
        encoder = Discriminator(
            trainer.network, trainer.data.batch(np.arange(2), torch.device("cpu"))
        ).encoder
        generators = set(trainer.network.parameters())
        own = [name for name, value in encoder.named_parameters() if value not in generators]
    assert own
    assert all(".encoder." in name and "lora" in name for name in own)
