"""The learned perturbation method (Kwon and Lee).

    x̂ = x + ε·r,    r = NoiseLayer(x)

x is the source's embeddings. NoiseLayer is a network of one layer, trained to raise the model's loss λ.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn


class LearnedPerturbation(nn.Module):
    def __init__(self, epsilon: float, width: int) -> None:
        super().__init__()
        self.epsilon = epsilon
        self.noise_layer = nn.Sequential(nn.Linear(width, width), nn.Tanh())  # tanh: ‖ε·r‖∞ ≤ ε

    def forward(self, x: Tensor, mask: Tensor, loss: Callable[[Tensor], Tensor]) -> Tensor:
        """The perturbation ε·r of x [batch, source, width]; zero where `mask` [batch, source] is false."""
        # Detached, or the embeddings too would learn to raise the loss.
        r: Tensor = self.noise_layer(x.detach()).float()
        if r.requires_grad:
            # With the gradient reversed here, the one backward pass that teaches the model to lower λ
            # teaches the noise layer to raise it. So, unlike FGSM, this never has to call `loss`.
            r.register_hook(torch.neg)
        return self.epsilon * r * mask[..., None]
