"""Which device to compute on, and in what precision."""

import ctypes
import os
import platform

import torch

from emendo.errors import EmendoError


def choose_device(name: str = "auto") -> torch.device:
    """Under torchrun, each of a machine's processes gets a GPU of its own."""
    if name == "cuda" and not torch.cuda.is_available():
        raise EmendoError("the device is set to cuda, but torch finds no CUDA device")
    if name == "cpu" or not torch.cuda.is_available():
        return torch.device("cpu")
    number, count = int(os.environ.get("LOCAL_RANK", 0)), torch.cuda.device_count()
    if number >= count:
        raise EmendoError(f"torchrun started more processes than this machine has GPUs ({count})")
    # cuDNN's attention plans anew for each shape, and hardly two batches share one.
    torch.backends.cuda.enable_cudnn_sdp(False)
    return torch.device("cuda", number)


def has_bf16(device: torch.device) -> bool:
    """Whether the hardware multiplies in bf16. Emulated, it is many times slower than fp32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


def keep_freed_memory() -> None:
    """Stop glibc from returning each large tensor's pages, only to fault them in again on the next step."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_max = -1, -4
        libc = ctypes.CDLL(None)
        libc.mallopt(trim_threshold, 2**31 - 1)
        libc.mallopt(mmap_max, 0)
