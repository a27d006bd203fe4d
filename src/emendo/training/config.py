"""A training run's TOML config."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self
from unicodedata import normalize

from pydantic import BaseModel, ConfigDict, Field, model_validator

from emendo.errors import EmendoError
from emendo.faults import explained
from emendo.files import read_text
from emendo.text.typography import plain

# The best of 0.001, 0.01, 0.1 and 1 in Kwon and Lee's search.
EPSILON = {"fgsm": 0.01, "lpm": 0.001}


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class CorpusConfig(Section):
    path: str
    """A file or a pattern of files: .json essays, .m2, .tsv pairs, or the sources that go with `target`."""
    target: str | None = None
    clean: bool = False
    """The file is clean text, to be used as unedited pairs."""
    tokenized: bool = False
    """The text is tokenised, as .m2 always is: join the tokens again, as a user would type them."""
    exclude: str | None = None
    """A file of sentences to leave out."""
    sample: int | None = Field(default=None, gt=0)
    """Use this many pairs, drawn at random."""
    weight: float = Field(default=1.0, ge=0)
    """How many times an epoch a pair is seen, on average."""
    unedited: float = Field(default=1.0, ge=0)
    """A further weight on pairs with no edit."""
    _composes: bool = True

    def as_stored(self) -> Self:
        """With accents left apart from their letters, as runs and jobs of format version 1 read it."""
        corpus = self.model_copy()
        corpus._composes = False
        return corpus

    def normalized(self, text: str) -> str:
        """In the form that a corrector gives its model."""
        return plain(normalize("NFC", text) if self._composes else text)

    def weight_of(self, edited: bool) -> float:
        return self.weight * (1 if edited else self.unedited)


class ModelConfig(Section):
    start: str
    """A preset to train from scratch, "embedded", a model folder, or a name on the Hugging Face Hub."""
    shape: dict[str, Any] = {}
    """Changes to a preset's shape."""
    language: str | None = None
    reverse: bool = False
    """Swap the sides, to learn to make errors."""
    lora_rank: int = Field(default=0, ge=0)
    """0 trains all weights."""
    dropout: float = Field(default=0.1, ge=0, lt=1)
    detector: bool | None = None
    """Train a head that marks likely errors. By default, only a corrector that was trained with one."""


class VocabularyConfig(Section):
    """A preset learns its vocabulary; a pretrained model's is trimmed."""

    size: int = Field(default=8000, gt=0)
    text: list[CorpusConfig] = []
    """More text to count tokens in, beside the training data."""
    from_train: bool = True
    """False counts in `text` alone, so that models with different training data share a vocabulary."""
    like: str | None = None
    """Keep just the tokens of this model, which was trimmed from the same vocabulary."""

    @model_validator(mode="after")
    def _has_text(self) -> Self:
        if not (self.from_train or self.text):
            raise ValueError("from_train = false needs some `text`")
        if self.like and self.model_dump(exclude_defaults=True).keys() != {"like"}:
            raise ValueError("`like` settles the whole vocabulary: remove the other keys")
        return self


class OptimizerConfig(Section):
    name: Literal["adam", "adafactor", "sgd"] = "adam"
    rate: float | None = Field(default=None, gt=0)
    """The peak rate. The default suits the optimiser and the model."""
    warmup: float = Field(default=0.05, ge=0, lt=1)
    """The share of the steps in which the rate rises."""
    decay: Literal["linear", "inverse-sqrt", "none"] = "linear"
    momentum: float = Field(default=0.99, gt=0, lt=1)
    """SGD's Nesterov momentum."""
    weight_decay: float = Field(default=0.0, ge=0)
    clip: float = Field(default=1.0, gt=0)


class LossConfig(Section):
    label_smoothing: float = Field(default=0.0, ge=0, lt=1)
    softmax_tokens: int = Field(default=0, ge=0)
    """Normalise over about this many tokens and the batch's own; 0 takes the whole vocabulary."""


class TeacherConfig(Section):
    model: str
    """A model with the same vocabulary: its folder, or "embedded"."""
    share: float = Field(default=1.0, gt=0, le=1)
    """How much of each label is the teacher's. The rest is the pair's own target."""


class PerturbationConfig(Section):
    method: Literal["fgsm", "lpm"]
    epsilon: float | None = Field(default=None, ge=0)
    """The most that any number in a source embedding moves. The default is the paper's."""
    rate: float = Field(default=1e-3, gt=0)
    """Adam's rate for LPM's noise layer."""

    @property
    def bound(self) -> float:
        return EPSILON[self.method] if self.epsilon is None else self.epsilon


class GanConfig(Section):
    after: float = Field(default=0.0, ge=0, lt=1)
    """The share of the steps that train by likelihood alone, before the GAN starts."""
    warmup: int = Field(default=100, ge=0)
    """The steps in which the discriminator then learns, before the generator listens to it."""
    every: int = Field(default=2, gt=0)
    """From then on, one step in this many is a policy-gradient step."""
    rate: float = Field(default=3e-4, gt=0)
    """Adam's rate for the discriminator."""


class TrainConfig(Section):
    data: str = "."
    """The folder that the corpora's paths start from."""
    seed: int = Field(default=1, ge=0)
    epochs: int = Field(default=1, gt=0)
    steps: int | None = Field(default=None, gt=0)
    """Train for this many steps, however many epochs that takes."""
    batch_tokens: int = Field(default=1024, gt=0)
    accumulate: int = Field(default=1, gt=0)
    """The batches in a step."""
    max_tokens: int = Field(default=128, gt=0)
    """Longer pairs are left out."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    precision: Literal["auto", "fp32"] = "auto"
    threads: int | None = Field(default=None, gt=0)
    log_every: int = Field(default=20, gt=0)
    dev_every: int = Field(default=500, gt=0)
    patience: int | None = Field(default=None, gt=0)
    """Stop after this many dev losses in a row that are not the best, and keep the best weights."""
    average: int | None = Field(default=None, gt=0)
    """End with the mean of this many sets of weights: the best on dev, or the last if there is no dev."""
    checkpoint_seconds: float = Field(default=300, ge=0)
    model: ModelConfig
    vocabulary: VocabularyConfig | None = None
    optimizer: OptimizerConfig = OptimizerConfig()
    loss: LossConfig = LossConfig()
    teacher: TeacherConfig | None = None
    perturbation: PerturbationConfig | None = None
    gan: GanConfig | None = None
    train: list[CorpusConfig] = Field(min_length=1)
    dev: list[CorpusConfig] = []

    def as_stored(self) -> Self:
        def stored[Owner: Section](owner: Owner, *keys: str) -> Owner:
            corpora = {key: [corpus.as_stored() for corpus in getattr(owner, key)] for key in keys}
            return owner.model_copy(update=corpora)

        vocabulary = self.vocabulary and stored(self.vocabulary, "text")
        return stored(self, "train", "dev").model_copy(update={"vocabulary": vocabulary})

    @model_validator(mode="before")
    @classmethod
    def _as_kwon_and_lee(cls, fields: Any) -> Any:
        """Their CNN comes with their dropout and optimiser, unless the config chooses others."""
        match {"optimizer": {}} | fields:
            case {"model": {"start": "cnn-kwon"} as model, "optimizer": dict(optimizer)}:
                sgd = {"name": "sgd", "clip": 0.1} if optimizer.get("name", "sgd") == "sgd" else {}
                return fields | {"model": {"dropout": 0.2, **model}, "optimizer": sgd | optimizer}
        return fields

    @model_validator(mode="after")
    def _dev_is_usable(self) -> Self:
        if self.patience and not self.dev:
            raise ValueError("patience needs a [[dev]] corpus")
        if any(corpus.weight != 1 or corpus.unedited not in (0, 1) for corpus in self.dev):
            raise ValueError("every dev pair counts once: use `sample` or `unedited = 0`, not a weight")
        return self

    @model_validator(mode="after")
    def _teacher_gives_whole_labels(self) -> Self:
        if self.teacher and self.loss != LossConfig():
            raise ValueError("a teacher labels every token: remove [loss]")
        return self


def load_config(path: Path, overrides: Sequence[str] = ()) -> TrainConfig:
    """Read a config; each override is `key=value`, with dots between the parts of a key."""
    text = read_text(path)
    with explained(path):
        fields = tomllib.loads(text)
        for override in overrides:
            apply_override(fields, override)
        return TrainConfig.model_validate(fields)


def apply_override(fields: Any, override: str) -> None:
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
