"""An extra pass over a batch that leaves no trace on the real one."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


@contextmanager
def rehearsal(device: torch.device) -> Iterator[None]:
    """What follows draws the same random numbers again, and so has the same dropout."""
    with torch.random.fork_rng([device] if device.type == "cuda" else []):
        yield
    # Autocast may hand out a weight that it cast without gradients to a pass that needs them.
    torch.clear_autocast_cache()
