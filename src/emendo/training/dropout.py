"""Dropout at a fraction of torch's cost on a CPU."""

from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.overrides import TorchFunctionMode


class CheapDropout(TorchFunctionMode):
    """While active, dropout draws one random byte an element, where torch draws eight."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        chosen = _dropout if func is F.dropout and args[0].is_cpu else func
        return chosen(*args, **(kwargs or {}))


def _dropout(values: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    dropped = round(p * 256)
    if not training or not dropped:
        return values
    words = torch.empty(values.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
    kept = words.view(torch.uint8)[: values.numel()].view(values.shape) >= dropped
    return values * kept.view(torch.uint8).to(values.dtype).mul_(256 / (256 - dropped))
