"""The conditional GAN that is Kwon and Lee's baseline.

The generator G is the corrector. The discriminator D(x, y) is the probability that y is the human's
correction of the source x. G samples a correction ŷ, and D learns to tell it from the gold one. No gradient
flows through a sample, so G learns by policy gradient, with D's score as its reward:

    loss of G = −(D(x, ŷ) − baseline) · log G(ŷ | x)

Policy-gradient steps are mixed with likelihood steps, which keep G from drifting into what only fools D.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from emendo.models.generation import generate
from emendo.models.interface import EncoderDecoder
from emendo.models.sampling import drawn
from emendo.runtime.description import SpecialTokens
from emendo.training.batch import Batch
from emendo.training.config import GanConfig
from emendo.training.objectives.discriminator import Discriminator
from emendo.training.objectives.likelihood import log_probs

BASELINE_MEMORY = 0.9


class ConditionalGan(nn.Module):
    baseline: Tensor  # a moving average of the reward

    def __init__(
        self, config: GanConfig, steps: int, generator: EncoderDecoder, special: SpecialTokens, example: Batch
    ) -> None:
        super().__init__()
        self.special, self.every = special, config.every
        self.last_plain_step = round(config.after * steps)
        self.last_warmup_step = self.last_plain_step + config.warmup
        self.discriminator = Discriminator(generator, example)
        self.register_buffer("baseline", torch.tensor(0.5))

    def takes_policy_step(self, step: int) -> bool:
        return step > self.last_warmup_step and (step - self.last_warmup_step) % self.every == 0

    def plays(self, step: int) -> bool:
        """D learns whenever G has sampled: in its warm-up, then at each policy-gradient step."""
        return self.last_plain_step < step <= self.last_warmup_step or self.takes_policy_step(step)

    def forward(
        self, generator: EncoderDecoder, gold: Batch, embedded: Tensor, step: int
    ) -> tuple[Tensor, dict[str, Tensor]]:
        """D's loss plus, on a policy-gradient step, G's. The two have no trainable weight in common."""
        sampled = self._sample(generator, gold)
        real, guessed = self.discriminator(gold, sampled)  # logits, [batch]
        # A sample that equals the gold correction is not fake.
        fake = guessed[[one != other for one, other in zip(sampled.targets(), gold.targets(), strict=True)]]
        reward = guessed.detach().sigmoid()
        loss = F.softplus(-real).mean() + F.softplus(fake).sum() / max(1, len(fake))
        measures = {"discriminator_loss": loss, "reward": reward.mean()}
        if len(fake):
            measures["discriminator_accuracy"] = ((real > 0).float().mean() + (fake < 0).float().mean()) / 2
        if self.takes_policy_step(step):
            loss = loss + policy_loss(generator, sampled, embedded, reward - self.baseline)
        return loss, measures

    def move_baseline(self, reward: float) -> None:
        self.baseline += (1 - BASELINE_MEMORY) * (reward - self.baseline)

    def _sample(self, generator: EncoderDecoder, gold: Batch) -> Batch:
        sources = gold.sources()
        samples = generate([generator.eval()], sources, self.special, choose=drawn)
        generator.train()
        torch.clear_autocast_cache()  # It holds weights that were cast without gradients.
        return Batch.of(sources, [sample.tokens for sample in samples], self.special, gold.source.device)


def policy_loss(generator: EncoderDecoder, sampled: Batch, embedded: Tensor, advantage: Tensor) -> Tensor:
    """REINFORCE, with an `advantage` [batch] for each sample. A mean over tokens, as likelihood's loss is."""
    token_advantage = advantage.repeat_interleave(sampled.target_mask.sum(1))  # [tokens]
    return -(token_advantage * log_probs(generator, sampled, embedded)).mean()
