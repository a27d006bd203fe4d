"""A model is a folder: weights, a tokenizer, and the description that is read and written here."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError
from tokenizers import Tokenizer

from emendo.errors import EmendoError
from emendo.files import write_bytes

FORMAT_VERSION = 5
"""Version 4 lacks a calibration and the pool, 3 also sketches, 2 also the detector, 1 also the shortlist."""
DESCRIPTION = "emendo.json"
TOKENIZER = "tokenizer.json"
DETECTOR = "detector.safetensors"
EMBEDDED = Path(__file__).parent.parent / "embedded"


class SpecialTokens(BaseModel):
    start: int
    """The decoder's first input."""
    end: int
    pad: int


class Calibration(BaseModel):
    """What `confidence.py` needs to know of a model."""

    weights: dict[str, float]
    precedents: list[str]
    """The changes that editors made 2 or 3 times, 4 to 7 times and so on, with tabs between them."""

    @cached_property
    def bands(self) -> dict[str, int]:
        return {change: band for band, some in enumerate(self.precedents, 1) for change in some.split("\t")}


class Description(BaseModel):
    format_version: int = FORMAT_VERSION
    runtime: Literal["torch", "onnx"] = "torch"
    architecture: str
    settings: dict[str, Any]
    """What the architecture is built from."""
    tokens: SpecialTokens
    language: str = "en"
    thresholds: dict[str, dict[str, float]] = {}
    """The least confidence of an edit, by level and then by category; "*" stands for the other categories."""
    calibration: Calibration | None = None
    """Without one, an edit's confidence is the product of its tokens' probabilities."""
    checksums: dict[str, int] = {}
    """CRC-32 of each file of an exported model."""
    provenance: list[dict[str, Any]] = []
    """The steps that made the model, first to last."""

    def save(self, folder: Path) -> None:
        self.format_version = FORMAT_VERSION
        write_bytes(folder / DESCRIPTION, self.model_dump_json(indent=1).encode() + b"\n")


def model_folder(name: str) -> Path:
    return EMBEDDED if name == "embedded" else Path(name)


def damaged(folder: Path, cause: object) -> EmendoError:
    return EmendoError(f"the model in {folder} is damaged: {str(cause).splitlines()[0]}")


def load_description(folder: Path) -> Description:
    if not (folder / DESCRIPTION).is_file():
        raise EmendoError(f"{folder} is not a model folder: it has no {DESCRIPTION}")
    try:
        fields = json.loads((folder / DESCRIPTION).read_bytes())
        if fields["format_version"] > FORMAT_VERSION:
            raise EmendoError(f"the model in {folder} was made by a newer Emendo: upgrade to use it")
        return Description.model_validate(fields)
    except (ValidationError, ValueError, KeyError, TypeError) as error:
        raise damaged(folder, f"{DESCRIPTION}: {error}") from error


def load_tokenizer(folder: Path) -> Tokenizer:
    try:
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    except Exception as error:  # The library raises nothing narrower.
        raise damaged(folder, f"{TOKENIZER}: {error}") from error
    return literal(tokenizer)


def literal(tokenizer: Tokenizer) -> Tokenizer:
    """Make a tokenizer take text as it is: never cut or padded, and "</s>" as four characters."""
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True
    return tokenizer
