"""Each way of saving time gives what the plain computation gives, exactly or on average."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F

from emendo.training.config import LossConfig
from emendo.training.kernels import QuickKernels
from emendo.training.objectives.likelihood import Likelihood


@pytest.mark.parametrize("smoothing", [0, 0.5])
def test_the_sampled_softmax_estimates_the_full_one(smoothing, trainer_of, configure, learnt):
    full, sampled = (
        trainer_of(configure(learnt, loss={"softmax_tokens": size, "label_smoothing": smoothing}))
        for size in (0, 80)
    )
    network, batch = full.network.eval(), full.data.batch(np.arange(8), full.device)
    with torch.no_grad():
        network.table.weight *= 0.3  # The tokens left out then hold much of the probability.
        x = network.embed(batch.source)
        estimates = torch.stack([sampled.objective.likelihood(network, batch, x) for _ in range(20)])
        exact = full.objective.likelihood(network, batch, x).item()
    assert estimates.std() > 0
    assert estimates.mean() == pytest.approx(exact, abs=0.02)


def test_cheap_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    ones = torch.ones(301, 333)
    with QuickKernels():
        dropped, kept = F.dropout(ones, 0.2), F.dropout(ones, 0.2, training=False)
    assert (dropped == 0).float().mean() == pytest.approx(0.2, abs=0.005)
    assert dropped.mean() == pytest.approx(1, abs=0.01)
    assert torch.equal(kept, ones)


@pytest.mark.parametrize("smoothing", [0, 0.1])
def test_spreading_keeps_the_mean_gradient_and_steadies_it(smoothing, trainer_of, configure):
    trainer = trainer_of(configure(steps=10))
    for step, batches in enumerate(trainer.batches(), 1):
        trainer.update(step, trainer.backward(step, batches))
    network, batch = trainer.network.eval(), trainer.data.batch(np.arange(8), trainer.device)
    rare = trainer.data.target_counts == 0

    def gradients(size, untrained, draws):
        config = LossConfig(softmax_tokens=size, label_smoothing=smoothing)
        likelihood = Likelihood(config, trainer.data.target_counts, untrained)
        losses = (likelihood(network, batch, network.embed(batch.source)) for _ in range(draws))
        return torch.stack([torch.autograd.grad(loss, network.table.weight)[0][rare] for loss in losses])

    (exact,), plain, spread = gradients(0, False, 1), gradients(120, False, 100), gradients(120, True, 100)
    assert (spread.mean(0) - exact).norm() < 0.2 * exact.norm()
    assert spread.var(0).sum() < 0.5 * plain.var(0).sum()


@pytest.mark.parametrize("learns", ["all", "no bias", "states", "weights"])
def test_quick_linear_layers_give_the_same_values_and_gradients(learns):
    torch.manual_seed(0)
    states = torch.randn(30, 9, 16, requires_grad=learns != "weights").transpose(0, 1)
    layer = torch.nn.Linear(16, 24, bias=learns != "no bias").requires_grad_(learns != "states")
    inputs = [tensor for tensor in (states, *layer.parameters()) if tensor.requires_grad]

    def results():
        output = layer(states).relu_()
        return output, torch.autograd.grad(output.square().mean(), inputs)

    with QuickKernels():
        quick = results()
    torch.testing.assert_close(quick, results())
