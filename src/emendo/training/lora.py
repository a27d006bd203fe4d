"""Low-rank adaptation (Hu et al. 2022) of every linear layer but the output and the detector."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from peft import LoraConfig, get_peft_model
from peft.helpers import disable_input_dtype_casting
from torch import nn

from emendo.models.interface import EncoderDecoder


@contextmanager
def adapted(network: EncoderDecoder, rank: int, bf16: bool) -> Iterator[None]:
    """Inside, only the adapters and the detector train. At the end the adapters are merged in."""
    tables = {id(module.weight) for module in network.modules() if isinstance(module, nn.Embedding)}
    layers = {
        name: module
        for name, module in network.named_modules()
        if isinstance(module, nn.Linear)
        and id(module.weight) not in tables
        and not (name.endswith("lm_head") or name.startswith("detector."))
    }
    exact = {value: value.data.cpu() for layer in layers.values() for value in layer.parameters()}
    wrapped = get_peft_model(network, LoraConfig(r=rank, lora_alpha=rank, target_modules=list(layers)))
    if network.detector:
        network.detector.requires_grad_()
    if bf16:
        # Frozen weights are rounded once here, not at every step.
        for layer in layers.values():
            layer.to(torch.bfloat16)
    with disable_input_dtype_casting(network):
        yield
    # The adapters join the weights as they were, so the rounding leaves no trace in the model.
    for value, unrounded in exact.items():
        value.data = unrounded.to(value.device)
    wrapped.merge_and_unload()
    network.requires_grad_()
