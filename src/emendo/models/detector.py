"""A small head on the encoder that marks the source tokens that a correction will change."""

from torch import Tensor, nn
from torch.nn.functional import dropout, gelu

HIDDEN = 256


class Detector(nn.Module):
    def __init__(self, width: int, dropped: float = 0) -> None:
        super().__init__()
        self.dropped = dropped
        self.fc1, self.fc2 = nn.Linear(width, HIDDEN), nn.Linear(HIDDEN, 1)

    def forward(self, states: Tensor) -> Tensor:
        """[..., width] -> [...] log-odds that a token is changed, or has something put before it."""
        odds: Tensor = self.fc2(dropout(gelu(self.fc1(states)), self.dropped, self.training)).squeeze(-1)
        return odds
