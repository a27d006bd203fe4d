"""The architectures by name, and their presets."""

from collections.abc import Callable, Mapping
from typing import Any

from emendo.errors import EmendoError
from emendo.faults import explained
from emendo.models.cnn import Cnn, CnnShape
from emendo.models.interface import EncoderDecoder
from emendo.models.lstm import Lstm
from emendo.models.scratch import Shape
from emendo.models.transformer import Transformer, TransformerShape
from emendo.runtime.description import Description

ARCHITECTURES: dict[str, tuple[Callable[[Any], EncoderDecoder], type[Shape]]] = {
    "transformer": (Transformer, TransformerShape),
    "cnn": (Cnn, CnnShape),
    "lstm": (Lstm, Shape),
}


def _sizes(layers: int, **sizes: int) -> dict[str, Any]:
    return {"encoder_layers": layers, "decoder_layers": layers, **sizes}


# A preset's name starts with its architecture's. "small" suits two cores, and "tiny" a smoke test.
PRESETS = {
    "transformer-base": _sizes(6, width=512, hidden=2048, heads=8, pre_norm=False),
    "transformer-small": _sizes(2, width=128, hidden=512, heads=4),
    "transformer-tiny": _sizes(1, width=64, hidden=128, heads=4),
    "cnn-base": _sizes(7, width=512, hidden=1024),
    "cnn-kwon": _sizes(3, width=512, hidden=500),
    "cnn-small": _sizes(3, width=128, hidden=128),
    "cnn-tiny": _sizes(2, width=64, hidden=64),
    "lstm-base": _sizes(4, width=1000),
    "lstm-small": _sizes(1, width=192),
    "lstm-tiny": _sizes(1, width=64),
}


def preset_shape(preset: str, overrides: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """A preset's architecture, and its checked settings."""
    if preset not in PRESETS:
        raise EmendoError(f"no preset is called '{preset}': choose from {', '.join(PRESETS)}")
    architecture = preset.partition("-")[0]
    _, shape = ARCHITECTURES[architecture]
    with explained(f"the shape of {preset}"):
        return architecture, shape(**PRESETS[preset] | dict(overrides)).model_dump()


def build(description: Description) -> EncoderDecoder:
    """The described network, with random weights."""
    if description.architecture == "pretrained":
        from emendo.models.pretrained import Pretrained  # Importing transformers takes seconds.

        return Pretrained.build(description.settings)
    if description.architecture not in ARCHITECTURES:
        raise EmendoError(f"this Emendo has no architecture '{description.architecture}': upgrade to use it")
    network, shape = ARCHITECTURES[description.architecture]
    return network(shape(**description.settings))
