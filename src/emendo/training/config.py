"""A training run's TOML config."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from emendo.errors import EmendoError
from emendo.files import read_text


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class CorpusConfig(Section):
    path: str
    """A file or a pattern of files: .json essays, .m2, .tsv pairs, or the sources that go with `target`."""
    target: str | None = None
    clean: bool = False
    """The file is clean text, to be used as unedited pairs."""
    tokenized: bool = False
    exclude: str | None = None
    """A file of sentences to leave out."""
    sample: int | None = Field(None, gt=0)
    """Use this many pairs, drawn at random."""
    weight: float = Field(1.0, ge=0)
    """How many times an epoch a pair is seen, on average."""
    unedited: float = Field(1.0, ge=0)
    """A further weight on pairs with no edit."""


class ModelConfig(Section):
    start: str
    """"embedded", a model folder, or a name on the Hugging Face Hub."""
    language: str | None = None
    reverse: bool = False
    """Swap the sides, to learn to make errors."""
    lora_rank: int = Field(0, ge=0)
    """0 trains all weights."""
    dropout: float = Field(0.1, ge=0, lt=1)


class VocabularyConfig(Section):
    size: int = Field(gt=0)
    text: list[CorpusConfig] = []
    """More text to count tokens in, beside the training data."""


class OptimizerConfig(Section):
    rate: float = Field(1e-4, gt=0)
    warmup: float = Field(0.05, ge=0, lt=1)
    """The share of the steps in which the rate rises; it then falls to zero in a straight line."""
    weight_decay: float = Field(0.0, ge=0)
    clip: float = Field(1.0, gt=0)


class LossConfig(Section):
    label_smoothing: float = Field(0.0, ge=0, lt=1)
    softmax_tokens: int = Field(0, ge=0)
    """Normalise over about this many tokens and the batch's own; 0 takes the whole vocabulary."""


class TrainConfig(Section):
    data: str = "."
    """The folder that the corpora's paths start from."""
    seed: int = Field(1, ge=0)
    epochs: int = Field(1, gt=0)
    steps: int | None = Field(None, gt=0)
    """Train for this many steps, however many epochs that takes."""
    batch_tokens: int = Field(1024, gt=0)
    max_tokens: int = Field(128, gt=0)
    """Longer pairs are left out."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    precision: Literal["auto", "fp32"] = "auto"
    threads: int | None = Field(None, gt=0)
    log_every: int = Field(20, gt=0)
    dev_every: int = Field(500, gt=0)
    checkpoint_seconds: float = Field(300, ge=0)
    model: ModelConfig
    vocabulary: VocabularyConfig | None = None
    optimizer: OptimizerConfig = OptimizerConfig()
    loss: LossConfig = LossConfig()
    train: list[CorpusConfig] = Field(min_length=1)
    dev: list[CorpusConfig] = []


def load_config(path: Path, overrides: Sequence[str] = ()) -> TrainConfig:
    """Read a config; each override is `key=value`, with dots between the parts of a key."""
    try:
        fields = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise EmendoError(f"{path}: {error}") from error
    for override in overrides:
        _override(fields, override)
    try:
        return TrainConfig.model_validate(fields)
    except ValidationError as error:
        raise EmendoError(f"{path}: " + "; ".join(map(_explain, error.errors()))) from error


def _override(fields: Any, override: str) -> None:
    key, equals, text = override.partition("=")
    if not equals:
        raise EmendoError(f"--set {override}: expected key=value")
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        value = text
    *parents, name = key.split(".")
    try:
        for parent in parents:
            fields = fields[int(parent)] if isinstance(fields, list) else fields.setdefault(parent, {})
        fields[name] = value
    except (ValueError, IndexError, TypeError, AttributeError) as error:
        raise EmendoError(f"--set {override}: the config has no such place") from error


def _explain(error: Any) -> str:
    key = ".".join(map(str, error["loc"]))
    return f"unknown key '{key}'" if error["type"] == "extra_forbidden" else f"{key}: {error['msg']}"
