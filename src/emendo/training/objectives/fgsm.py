"""The fast gradient sign method (Goodfellow et al. 2014), as Kwon and Lee apply it to a corrector.

    x̂ = x + ε·r,    r = sign(∇ₓ λ)

x is the source's embeddings, and λ the model's cross-entropy loss.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from emendo.training.objectives.rehearsal import rehearsal


class FastGradientSign(nn.Module):
    def __init__(self, epsilon: float) -> None:
        super().__init__()
        self.epsilon = epsilon

    def forward(self, x: Tensor, mask: Tensor, loss: Callable[[Tensor], Tensor]) -> Tensor:
        """The perturbation ε·r of x [batch, source, width]; zero where `mask` [batch, source] is false."""
        x = x.detach().requires_grad_()
        with rehearsal(x.device):
            # For x alone: no gradient is computed for the parameters, or left on them.
            (gradient,) = torch.autograd.grad(loss(x), x)
        r = gradient.sign()
        return self.epsilon * r * mask[..., None]
