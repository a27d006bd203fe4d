"""The processes of a `torchrun` job. Without `torchrun` there is one, and nothing is sent.

Every process forms the same batches and takes its own rows of each, so a job computes the gradient
that one process would, whatever its size.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
import torch.distributed as distributed
from torch import Tensor, nn


@dataclass(frozen=True)
class Processes:
    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        """The leader alone writes the log, the checkpoints and the model."""
        return self.rank == 0

    def own(self, pairs: np.ndarray) -> np.ndarray:
        """This process's rows of a batch; none, if the batch has too few to go round."""
        return pairs[self.rank :: self.size]

    def sum(self, values: Tensor) -> Tensor:
        """Add up `values` over the processes, in place."""
        if self.size > 1:
            distributed.all_reduce(values)
        return values

    def agree(self, *numbers: int) -> bool:
        values = torch.tensor(numbers, device=self.device)
        differs = self.sum(values.clone()) != values * self.size
        return not self.sum(differs.long()).any()

    def wait(self) -> None:
        if self.size > 1:
            distributed.barrier()

    def sum_gradients(self, parameters: Sequence[nn.Parameter]) -> None:
        """In one message. DistributedDataParallel would need each step to be one pass over one module."""
        if self.size == 1:
            return
        used = self.sum(torch.tensor([float(p.grad is not None) for p in parameters], device=self.device))
        parameters = [p for p, users in zip(parameters, used.tolist(), strict=True) if users]
        gradients = [torch.zeros_like(p) if p.grad is None else p.grad for p in parameters]
        flat = self.sum(torch.cat([gradient.flatten() for gradient in gradients]))
        for parameter, summed in zip(parameters, flat.split([p.numel() for p in parameters]), strict=True):
            parameter.grad = summed.view_as(parameter)


@contextmanager
def joined(device: torch.device) -> Iterator[Processes]:
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield Processes(device)
        return
    if device.type == "cuda":
        torch.cuda.set_device(device)
        distributed.init_process_group("nccl", device_id=device)
    else:
        distributed.init_process_group("gloo")
    yield Processes(device, distributed.get_rank(), distributed.get_world_size())
    # Not after an error: that would wait for the other processes, which torchrun is about to end.
    distributed.destroy_process_group()
