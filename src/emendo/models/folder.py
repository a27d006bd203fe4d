"""Saving and loading a torch model with its tokenizer and description."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_model, save_model
from tokenizers import Tokenizer

from emendo.files import atomic, usual_permissions, write_bytes
from emendo.models.architectures import build, preset_shape
from emendo.models.bpe import SPECIAL_TOKENS, learn_bpe
from emendo.models.interface import EncoderDecoder
from emendo.runtime.description import (
    DESCRIPTION,
    TOKENIZER,
    Description,
    damaged,
    load_description,
    load_tokenizer,
    model_folder,
)

WEIGHTS = "model.safetensors"


@dataclass
class Model:
    network: EncoderDecoder
    tokenizer: Tokenizer
    description: Description

    def save(self, folder: Path) -> None:
        """The description comes last, so a folder that has one is complete."""
        folder.mkdir(parents=True, exist_ok=True)
        with atomic(folder / WEIGHTS) as draft, usual_permissions(draft):
            save_model(self.network, str(draft))
        write_bytes(folder / TOKENIZER, self.tokenizer.to_str().encode())
        self.description.settings = self.network.settings()
        self.description.save(folder)


def load(folder: Path) -> Model:
    """Load a trained or an exported model."""
    description = load_description(folder)
    try:
        network = build(description)
        if description.runtime == "onnx":
            from emendo.models.export.weights import dequantized

            network.load_state_dict(dequantized(folder, description))
            description.runtime, description.checksums = "torch", {}
        else:
            load_model(network, folder / WEIGHTS)
    except (SafetensorError, RuntimeError, ValueError, FileNotFoundError) as error:
        raise damaged(folder, error) from error
    return Model(network.eval(), load_tokenizer(folder), description)


def new_model(
    preset: str,
    sentences: Iterable[str],
    vocabulary_size: int = 8000,
    language: str = "en",
    shape: Mapping[str, Any] | None = None,
) -> Model:
    """An untrained model, with BPE units learnt from `sentences`; `shape` overrides the preset's sizes."""
    architecture, sizes = preset_shape(preset, shape or {})
    tokenizer = learn_bpe(sentences, vocabulary_size)
    description = Description(
        architecture=architecture,
        settings=sizes | {"vocabulary": tokenizer.get_vocab_size()},
        tokens=SPECIAL_TOKENS,
        language=language,
        provenance=[{"step": "new", "preset": preset}],
    )
    return Model(build(description), tokenizer, description)


def open_model(name: str) -> Model:
    """Load "embedded", an Emendo model folder, or a Hugging Face model by its name or folder."""
    folder = model_folder(name)
    if (folder / DESCRIPTION).exists():
        return load(folder)
    from emendo.models.pretrained import Pretrained  # Importing transformers takes seconds.

    network, tokenizer, tokens = Pretrained.fetch(name)
    description = Description(
        architecture="pretrained",
        settings=network.settings(),
        tokens=tokens,
        provenance=[{"step": "pretrained", "name": folder.name if folder.exists() else name}],
    )
    return Model(network, tokenizer, description)
