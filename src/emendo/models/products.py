"""Linear layers on oneDNN, for inference in fp32 on a CPU.

Torch sends only bf16 products there, and fp32 ones to MKL, which runs at half the speed on AMD's AVX-512.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.overrides import TorchFunctionMode

# With fewer rows, laying the weights out costs more than it saves.
LEAST_ROWS = 16


def quickest_products(weight: Tensor) -> AbstractContextManager[Any]:
    """The context in which to run, without gradients, a network that has this `weight`."""
    fp32 = weight.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    return _OneDnn() if weight.is_cpu and fp32 and torch.backends.mkldnn.is_available() else nullcontext()


class _OneDnn(TorchFunctionMode):
    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        return (_linear if func is F.linear else func)(*args, **(kwargs or {}))


def _linear(states: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    if states.numel() < LEAST_ROWS * states.size(-1):
        return F.linear(states, weight, bias)
    product: Tensor = torch.ops.mkldnn._linear_pointwise(states, weight, bias, "none", [], "")
    return product
