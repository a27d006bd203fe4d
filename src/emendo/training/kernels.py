"""Quicker dropout and linear layers for training on a CPU, in any model's code."""

from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.overrides import TorchFunctionMode

# With fewer rows, changing the layout costs more than it saves.
LEAST_ROWS = 128


class QuickKernels(TorchFunctionMode):
    def __init__(self) -> None:
        super().__init__()
        x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
        self.reroutes_linear = x86 and not torch.is_autocast_enabled("cpu")  # bf16 is on oneDNN already.

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        chosen = func
        if func is F.dropout:
            chosen = _dropout
        elif func is F.linear and self.reroutes_linear:
            chosen = _linear
        return chosen(*args, **(kwargs or {}))


def _linear(states: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """On oneDNN, as `models.products` has it for inference, but in the form that has gradients."""
    rows = states.reshape(-1, states.size(-1))
    if len(rows) < LEAST_ROWS:
        return F.linear(states, weight, bias)
    return F.linear(rows.to_mkldnn(), weight, bias).to_dense().view(*states.shape[:-1], -1)


def _dropout(values: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """One random byte an element, where torch draws eight."""
    dropped = round(p * 256)
    if not training or not dropped:
        return values
    words = torch.empty(values.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
    kept = words.view(torch.uint8)[: values.numel()].view(values.shape) >= dropped
    return values * kept.view(torch.uint8).to(values.dtype).mul_(256 / (256 - dropped))
