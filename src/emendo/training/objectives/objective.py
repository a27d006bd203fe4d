"""The loss of a step: likelihood or the GAN's, of a source that may be perturbed."""

from functools import partial

import torch
from torch import Tensor, nn

from emendo.models.interface import EncoderDecoder
from emendo.training.batch import Batch
from emendo.training.config import OptimizerConfig, TrainConfig
from emendo.training.dataset import Dataset
from emendo.training.objectives.fgsm import FastGradientSign
from emendo.training.objectives.gan import ConditionalGan
from emendo.training.objectives.likelihood import Likelihood
from emendo.training.objectives.lpm import LearnedPerturbation
from emendo.training.objectives.rehearsal import rehearsal
from emendo.training.objectives.teacher import Teacher
from emendo.training.optimizers import Learner
from emendo.training.start import from_scratch
from emendo.training.tally import Tally


class Objective(nn.Module):
    """It owns the noise layer and the discriminator, so the model never holds them."""

    def __init__(
        self, config: TrainConfig, network: EncoderDecoder, data: Dataset, example: Batch, steps: int
    ) -> None:
        super().__init__()
        teacher = Teacher(config.teacher, data.tokenizer, example.source.device) if config.teacher else None
        self.likelihood = Likelihood(config.loss, data.target_counts, from_scratch(config), teacher)
        self.perturbation: nn.Module | None = None
        self.gan: ConditionalGan | None = None
        self.adversaries: dict[str, Learner] = {}
        if (perturbation := config.perturbation) and perturbation.method == "fgsm":
            self.perturbation = FastGradientSign(perturbation.bound)
        elif perturbation:
            x = network.embed(example.source)
            self.perturbation = LearnedPerturbation(perturbation.bound, x.size(-1)).to(x.device)
            self.adversaries["noise"] = Learner(self.perturbation, OptimizerConfig(rate=perturbation.rate))
        if config.gan:
            self.gan = ConditionalGan(config.gan, steps, network, data.special, example)
            self.gan.to(example.source.device)
            self.adversaries["discriminator"] = Learner(self.gan, OptimizerConfig(rate=config.gan.rate))

    def forward(
        self, network: EncoderDecoder, batch: Batch, step: int, compare: bool
    ) -> tuple[Tensor, dict[str, Tensor]]:
        """The loss, and measures for the log. `compare` adds the clean loss beside the perturbed one."""
        likelihood = partial(self.likelihood, network, batch)
        x = clean = network.embed(batch.source)
        measures = {}
        if self.perturbation:
            x = clean + self.perturbation(clean, batch.source_mask, likelihood)
            if compare:
                measures["embedding_rms"] = clean[batch.source_mask].square().mean().sqrt()
                for name, embedded in {"clean_loss": clean, "perturbed_loss": x}.items():
                    with rehearsal(x.device), torch.no_grad():
                        measures[name] = likelihood(embedded)
        loss = x.new_zeros(())
        if not (self.gan and self.gan.takes_policy_step(step)):
            loss = measures["loss"] = likelihood(x)
        if self.gan and self.gan.plays(step):
            adversarial, observed = self.gan(network, batch, x, step)
            loss, measures = loss + adversarial, measures | observed
        return loss, measures

    def observe(self, tally: Tally) -> None:
        """Take in a finished step's measures, which are means over all processes."""
        if self.gan and "reward" in (measures := tally.means()):
            self.gan.move_baseline(measures["reward"])
