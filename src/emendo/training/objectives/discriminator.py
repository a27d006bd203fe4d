"""The GAN's discriminator: is this the human's correction of this source?"""

import copy

import torch
from torch import Tensor, nn

from emendo.models.interface import EncoderDecoder
from emendo.training.batch import Batch
from emendo.training.objectives.rehearsal import rehearsal

HIDDEN = 128


class Discriminator(nn.Module):
    """A copy of the generator's encoder reads the source and the correction, each on its own.

    Each token of the correction then attends to the source and is compared with what it finds there.
    Read as one sequence, the two would be too far apart for a CNN to compare.
    """

    def __init__(self, generator: EncoderDecoder, example: Batch) -> None:
        super().__init__()
        self.encoder, width = _encoder_copy(generator, example)
        self.norm = nn.LayerNorm(width)
        self.compare = nn.Sequential(nn.Linear(3 * width, HIDDEN), nn.ReLU())
        self.score = nn.Linear(2 * HIDDEN, 1)

    def forward(self, gold: Batch, sampled: Batch) -> tuple[Tensor, Tensor]:
        """For two batches of the same sources, the logits [batch] that each correction is the human's."""
        source = self._read(gold.source, gold.source_mask)
        return self._judge(source, gold), self._judge(source, sampled)

    def _read(self, tokens: Tensor, mask: Tensor) -> Tensor:
        states: Tensor = self.norm(self.encoder.encode(self.encoder.embed(tokens), mask).states.float())
        return states

    def _judge(self, source: Tensor, batch: Batch) -> Tensor:
        correction = self._read(batch.target, batch.target_mask)  # [batch, target, width]
        likeness = correction @ source.mT * source.size(-1) ** -0.5  # [batch, target, source]
        found = likeness.masked_fill(~batch.source_mask[:, None], -torch.inf).softmax(-1) @ source
        features = self.compare(torch.cat([correction, correction - found, correction * found], -1))
        mask = batch.target_mask[..., None]
        features = features * mask  # [batch, target, hidden], never negative
        pooled = torch.cat([features.amax(1), features.sum(1) / mask.sum(1)], -1)
        logits: Tensor = self.score(pooled).squeeze(-1).float()
        return logits


def _encoder_copy(generator: EncoderDecoder, example: Batch) -> tuple[EncoderDecoder, int]:
    """A copy without the weights that encoding does not use, and the width of its states.

    Frozen weights are shared, so under LoRA the copy costs only a second set of adapters.
    """
    trained = [value for value in generator.parameters() if value.requires_grad]
    with rehearsal(example.source.device):
        states = generator.train().encode(generator.embed(example.source), example.source_mask).states
    gradients = torch.autograd.grad(states.sum(), trained, allow_unused=True)
    shared = {id(value): value for value in generator.parameters() if not value.requires_grad}
    unused = {id(value): None for value, gradient in zip(trained, gradients, strict=True) if gradient is None}
    return copy.deepcopy(generator, memo={**shared, **unused}), states.size(-1)
