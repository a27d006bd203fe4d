from functools import partial
from itertools import islice

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from emendo.training.objectives.fgsm import FastGradientSign
from emendo.training.objectives.lpm import LearnedPerturbation

METHODS = ["fgsm", "lpm"]


def attacked(trainer):
    """A batch's embeddings, its mask, and its loss without dropout as a function of the embeddings."""
    network, batch = trainer.network.eval(), trainer.data.batch(np.arange(40), trainer.device)
    return (
        network.embed(batch.source),
        batch.source_mask,
        partial(trainer.objective.likelihood, network, batch),
    )


@settings(max_examples=30)
@given(st.floats(0, 1, width=32), st.lists(st.integers(1, 6), min_size=1, max_size=4), st.booleans())
def test_a_perturbation_is_bounded_and_spares_padding(epsilon, lengths, bf16):
    torch.manual_seed(0)
    x, mask = torch.randn(len(lengths), 6, 8) * 100, torch.arange(6) < torch.tensor(lengths)[:, None]
    for method in FastGradientSign(epsilon), LearnedPerturbation(epsilon, 8):
        with torch.autocast("cpu", enabled=bf16):
            perturbation = method(x, mask, lambda x: x.square().sum())
        assert 0.9 * epsilon <= perturbation.abs().max() <= epsilon
        assert not perturbation[~mask].any()


def test_fgsm_raises_the_loss_more_than_random_signs(trainer_of, configure, learnt):
    trainer = trainer_of(configure(learnt, perturbation={"method": "fgsm", "epsilon": 0.05}))
    x, mask, loss = attacked(trainer)
    rise = loss(x + trainer.objective.perturbation(x, mask, loss)) - loss(x)
    assert all(value.grad is None for value in trainer.network.parameters())
    by_chance = [loss(x + 0.05 * torch.randn_like(x).sign()) - loss(x) for _ in range(10)]
    assert rise > 5 * max(map(abs, by_chance))


@pytest.mark.parametrize("epsilon", [0.001, 0.1])
def test_the_noise_layer_learns_to_raise_the_loss(epsilon, trainer_of, configure, learnt):
    perturbation = {"method": "lpm", "epsilon": epsilon, "rate": 0.01}
    trainer = trainer_of(configure(learnt, steps=30, optimizer={"rate": 1e-12}, perturbation=perturbation))

    def rise():
        x, mask, loss = attacked(trainer)
        return loss(x + trainer.objective.perturbation(x, mask, loss)) - loss(x)

    untrained = rise()
    for step, batches in enumerate(trainer.batches(), 1):
        trainer.update(step, trainer.backward(step, batches))
    assert rise() > 3 * abs(untrained)


@pytest.mark.parametrize("method", METHODS)
def test_the_model_gets_the_plain_gradient_at_the_perturbed_input(method, trainer_of, configure, learnt):
    config = configure(learnt, {"dropout": 0}, optimizer={"clip": 1e9}, perturbation={"method": method})
    trainer = trainer_of(config)
    x, mask, loss = attacked(trainer)
    perturbation = trainer.objective.perturbation(x, mask, loss).detach()
    expected = torch.autograd.grad(loss(x + perturbation), list(trainer.network.parameters()))
    trainer.backward(1, [np.arange(40)])
    torch.testing.assert_close(tuple(value.grad for value in trainer.network.parameters()), expected)


@pytest.mark.parametrize("start", ["transformer-tiny", "cnn-tiny", "lstm-tiny", "bart+lora"])
def test_epsilon_zero_is_plain_training(start, configure, run, same_weights):
    config = partial(configure, start, steps=3, precision="auto", log_every=2, loss={"softmax_tokens": 60})
    plain = run(config())
    for method in METHODS:
        assert same_weights(run(config(perturbation={"method": method, "epsilon": 0})), plain)
        assert not same_weights(run(config(perturbation={"method": method, "epsilon": 0.1})), plain)


@pytest.mark.parametrize("method", METHODS)
def test_nothing_is_perturbed_outside_training(method, trainer_of, configure, learnt):
    plain = trainer_of(configure(learnt))
    adversarial = trainer_of(configure(learnt, perturbation={"method": method, "epsilon": 1}))
    adversarial.backward(1, *islice(adversarial.batches(), 1))
    assert (
        len({trainer.exact_loss(1, plain.data, plain.data.once()) for trainer in (plain, adversarial)}) == 1
    )


def test_the_log_shows_clean_and_perturbed_loss(configure, run, learnt, logged):
    out = run(configure(learnt, log_every=2, perturbation={"method": "fgsm"}))
    losses = list(zip(logged(out, "clean_loss"), logged(out, "perturbed_loss"), strict=True))
    assert len(losses) == 4
    assert all(clean < perturbed for clean, perturbed in losses)
