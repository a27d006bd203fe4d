"""BART's weights in their exported form, and back.

A linear layer computes `((x - centre) * gain) @ (weight * scale) + bias`. Centre and gain even out the
input's channels (SmoothQuant, Xiao et al. 2023), so that one 8-bit scale a row suits them all.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from torch import Tensor

from emendo.files import usual_permissions
from emendo.models.export.calibration import Range
from emendo.models.export.shortlist import neighbours
from emendo.runtime.description import DETECTOR, Description
from emendo.runtime.exported import verify

# Seven bits: without VNNI, x86 adds pairs of products in 16 bits, which 8-bit weights would overflow.
LARGEST = 63
SMOOTHING = 0.5
SHARD_BYTES = 45_000_000
ROOT = "network.model."
TIED = [f"{ROOT}{name}.weight" for name in ("shared", "encoder.embed_tokens", "decoder.embed_tokens")]
OUTPUT_WEIGHT, OUTPUT_BIAS = "network.lm_head.weight", "network.final_logits_bias"
SKETCH = "sketch"
# These share a small file, so that new ones leave the large files as they are.
SHORT_CUTS = "detector.", f"{SKETCH}."
PARTS = "weight", "scale", "centre", "gain", "bias"


class Stored(NamedTuple):
    """Where a tensor lies in the shards."""

    file: str
    offset: int
    array: np.ndarray


def _fused_layers(settings: dict[str, Any]) -> Iterator[tuple[str, list[str]]]:
    """Each exported linear layer, with the layers of BART that it joins because they share an input."""
    if settings.get("detector"):
        yield from ((name, [name]) for name in ("detector.fc1", "detector.fc2"))
    for side in ("encoder", "decoder"):
        for number in range(settings[f"{side}_layers"]):
            layer = f"{side}.layers.{number}"
            yield f"{layer}.self_attn.qkv", [f"{ROOT}{layer}.self_attn.{part}_proj" for part in "qkv"]
            own = ["self_attn.out_proj", "fc1", "fc2"]
            own += ["encoder_attn.q_proj", "encoder_attn.out_proj"] if side == "decoder" else []
            yield from ((f"{layer}.{name}", [f"{ROOT}{layer}.{name}"]) for name in own)
            if side == "decoder":
                yield f"{layer}.encoder_attn.kv", [f"{ROOT}{layer}.encoder_attn.{kv}_proj" for kv in "kv"]


def quantized(
    state: dict[str, Tensor], ranges: dict[str, Range], settings: dict[str, Any], kept: dict[str, Tensor]
) -> dict[str, Tensor]:
    """The exported tensors, in the order of their shards. Those in `kept` stand as they are."""
    tensors = {name.removeprefix(ROOT): value for name, value in state.items() if "norm" in name}
    tensors |= {name.removeprefix(ROOT): value.half() for name, value in state.items() if "positions" in name}
    for name, members in _fused_layers(settings):
        weight, bias = (torch.cat([state[f"{m}.{part}"] for m in members]) for part in ("weight", "bias"))
        tensors |= quantized_layer(name, weight, bias, ranges[members[0]] if is_smoothed(name) else None)
    tensors["neighbours"] = kept["neighbours"] if "neighbours" in kept else neighbours(state[TIED[0]])
    tensors |= quantized_layer("logits", state[TIED[0]], state[OUTPUT_BIAS][0], ranges["logits"])
    # It has a row a token, since the same matrix is the table of embeddings.
    return tensors | {"logits.weight": tensors["logits.weight"].T} | kept


def is_smoothed(layer: str) -> bool:
    """What follows a GELU is sparse, and too wide to be worth two more passes."""
    return not layer.endswith("fc2")


def quantized_layer(name: str, weight: Tensor, bias: Tensor, inputs: Range | None) -> dict[str, Tensor]:
    gain, centre = torch.ones(weight.size(1)), torch.zeros(weight.size(1))
    if inputs:
        spread = inputs.spread.clamp(min=inputs.spread.median().item() + 1e-6)
        gain = (weight.square().mean(0).sqrt().clamp(min=1e-6) / spread) ** SMOOTHING
        gain, centre = gain / gain.median(), inputs.mean
    smoothed = weight / gain  # [outputs, inputs]
    scale = smoothed.abs().amax(1).clamp(min=1e-12) / LARGEST
    rounded = (smoothed / scale[:, None]).round().to(torch.int8)
    values = rounded.T, scale, centre, gain, bias + weight @ centre
    return {f"{name}.{part}": value for part, value in zip(PARTS, values, strict=True)}


def read_shards(folder: Path, description: Description) -> dict[str, Tensor]:
    verify(folder, description)
    return {
        name: torch.from_numpy(value)
        for shard in description.checksums
        if shard.endswith(".safetensors")
        for name, value in load_file(folder / shard).items()
    }


def dequantized(folder: Path, description: Description) -> dict[str, Tensor]:
    """An exported model's weights, as the state of a `Pretrained`."""
    tensors = {
        name: value.float()
        for name, value in read_shards(folder, description).items()
        if not name.startswith(("neighbours", SKETCH))
    }

    def restored(name: str, transposed: bool) -> tuple[Tensor, Tensor]:
        rounded, scale, centre, gain, bias = (tensors.pop(f"{name}.{part}") for part in PARTS)
        weight = (rounded.T if transposed else rounded) * scale[:, None] * gain
        return weight, bias - weight @ centre

    embeddings, bias = restored("logits", False)
    state = dict.fromkeys([*TIED, OUTPUT_WEIGHT], embeddings) | {OUTPUT_BIAS: bias[None]}
    for name, members in _fused_layers(description.settings):
        for part, whole in zip(("weight", "bias"), restored(name, True), strict=True):
            state |= {f"{m}.{part}": v for m, v in zip(members, whole.chunk(len(members)), strict=True)}
    return state | {ROOT + name: value for name, value in tensors.items()}


def write_shards(tensors: dict[str, Tensor], folder: Path) -> dict[str, Stored]:
    """Save as safetensors files, which the ONNX graphs then point into as their external data."""
    shards: dict[str, dict[str, np.ndarray]] = defaultdict(dict)
    number, size = 1, 0
    for name, tensor in tensors.items():
        if name.startswith(SHORT_CUTS):
            shard_name = DETECTOR
        else:
            if size + tensor.nbytes > SHARD_BYTES:
                number, size = number + 1, 0
            shard_name, size = f"weights-{number}.safetensors", size + tensor.nbytes
        shards[shard_name][name] = tensor.contiguous().numpy()
    stored = {}
    for shard_name, shard in shards.items():
        path = folder / shard_name
        with usual_permissions(path):
            save_file(shard, path)
        with path.open("rb") as file:
            header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
            for name, array in shard.items():
                stored[name] = Stored(path.name, file.tell() + header[name]["data_offsets"][0], array)
    return stored
