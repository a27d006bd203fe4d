"""Saving and loading a torch model with its tokenizer and description."""

from dataclasses import dataclass
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_model, save_model
from tokenizers import Tokenizer

from emendo.files import atomic, write_bytes
from emendo.models.interface import EncoderDecoder
from emendo.models.pretrained import Pretrained
from emendo.runtime.description import (
    DESCRIPTION,
    EMBEDDED,
    TOKENIZER,
    Description,
    damaged,
    load_description,
    load_tokenizer,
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
        with atomic(folder / WEIGHTS) as draft:
            save_model(self.network, str(draft))
        write_bytes(folder / TOKENIZER, self.tokenizer.to_str().encode())
        self.description.settings = self.network.settings()
        self.description.save(folder)


def load(folder: Path) -> Model:
    """Load a trained or an exported model."""
    description = load_description(folder)
    network = Pretrained.build(description.settings)
    try:
        load_model(network, folder / WEIGHTS)
    except (SafetensorError, RuntimeError, FileNotFoundError) as error:
        raise damaged(folder, error) from error
    return Model(network.eval(), load_tokenizer(folder), description)


def open_model(name: str) -> Model:
    """Load "embedded", an Emendo model folder, or a Hugging Face model by its name or folder."""
    folder = EMBEDDED if name == "embedded" else Path(name)
    if (folder / DESCRIPTION).exists():
        return load(folder)
    network, tokenizer, tokens = Pretrained.fetch(name)
    description = Description(
        architecture="pretrained",
        settings=network.settings(),
        tokens=tokens,
        provenance=[{"step": "pretrained", "name": folder.name if folder.exists() else name}],
    )
    return Model(network, tokenizer, description)
