"""Optimisers, the schedule of their rate, and the state that a checkpoint keeps of them."""

import math
from collections.abc import Mapping

import torch
from torch import Tensor, nn

from emendo.training.config import OptimizerConfig

# Adafactor's rate is relative to the size of the weights.
RATES = {"adam": 1e-4, "adafactor": 1e-3, "sgd": 0.25}
ADAM_RATE_FROM_SCRATCH = 1e-3


def scheduled_rate(config: OptimizerConfig, step: int, steps: int, from_scratch: bool) -> float:
    default = ADAM_RATE_FROM_SCRATCH if from_scratch and config.name == "adam" else RATES[config.name]
    warmup = max(1, round(config.warmup * steps))
    decayed = {
        "linear": (steps + 1 - step) / (steps + 1 - warmup),
        "inverse-sqrt": math.sqrt(warmup / step),
        "none": 1.0,
    }
    return (config.rate or default) * min(step / warmup, decayed[config.decay])


class Learner:
    """A module's trainable weights, with their optimiser."""

    def __init__(self, module: nn.Module, config: OptimizerConfig) -> None:
        self.weights = {name: value for name, value in module.named_parameters() if value.requires_grad}
        self.optimizer = _optimizer(list(self.weights.values()), config)
        self.limit = config.clip
        if config.rate:
            self.set_rate(config.rate)

    def set_rate(self, rate: float) -> None:
        self.optimizer.param_groups[0]["lr"] = rate

    def clip(self) -> Tensor:
        """Clip the gradient, and return the norm that it had."""
        return nn.utils.clip_grad_norm_(list(self.weights.values()), self.limit)

    def update(self) -> None:
        self.optimizer.step()
        self.optimizer.zero_grad()

    def state(self) -> dict[str, Tensor]:
        tensors = {f"weight/{name}": value.detach() for name, value in self.weights.items()}
        for name, value in self.weights.items():
            tensors |= {f"{key}/{name}": kept for key, kept in self.optimizer.state.get(value, {}).items()}
        return tensors

    def load_state(self, tensors: Mapping[str, Tensor]) -> None:
        states: dict[str, dict[str, Tensor]] = {name: {} for name in self.weights}
        for label, tensor in tensors.items():
            key, name = label.split("/")
            states[name][key] = tensor
        for name, state in states.items():
            self.weights[name].data.copy_(state.pop("weight"))
        numbered = {number: state for number, state in enumerate(states.values()) if state}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": numbered})


def _optimizer(weights: list[nn.Parameter], config: OptimizerConfig) -> torch.optim.Optimizer:
    decay = config.weight_decay
    match config.name:
        case "adam":
            return torch.optim.AdamW(weights, betas=(0.9, 0.98), weight_decay=decay, fused=True)
        case "adafactor":
            return torch.optim.Adafactor(weights, weight_decay=decay)
        case "sgd":
            return torch.optim.SGD(weights, momentum=config.momentum, nesterov=True, weight_decay=decay)
