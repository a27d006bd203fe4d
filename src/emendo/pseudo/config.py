"""How pseudo data is to be made."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, PositiveFloat, model_validator

from emendo.errors import EmendoError
from emendo.training.config import CorpusConfig

PAPER_BEAM, PAPER_BETA = 5, 8.0


class PseudoConfig(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    clean: list[Path] = Field(min_length=1)
    exclude: Path | None = None
    sample: int | None = Field(None, gt=0)
    models: list[Path] = []
    """The reverse model, or an ensemble."""
    beam: int = Field(PAPER_BEAM, gt=0)
    beta: NonNegativeFloat | Literal["auto"] = PAPER_BETA
    temperature: PositiveFloat | Literal["auto"] | None = None
    """Sample at this temperature, in place of noisy beam search."""
    learner: list[CorpusConfig] = []
    """Real pairs: their edit rate is the aim of "auto", and `patterns` are counted in them."""
    edit_rate: float | None = Field(None, gt=0, lt=1)
    """Another aim for "auto"."""
    patterns: float = Field(0.0, ge=0)
    """Make the learners' own errors, this many times as often as they do."""
    grammar: float = Field(0.0, ge=0, le=1)
    """The chance that an English word takes a wrong form, is dropped, or gains an article."""
    spelling: float = Field(0.0, ge=0, le=1)
    """The share of words to misspell."""
    language: str | None = None
    """By default the model's, else English."""
    max_tokens: int = Field(128, gt=0)
    """A model is given no longer sentence."""
    seed: int = Field(1, ge=0)
    chunk: int = Field(4096, gt=0)
    """Sentences that are batched, seeded and saved together."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    precision: Literal["auto", "fp32"] = "auto"
    threads: int | None = Field(None, gt=0)

    @property
    def strength(self) -> float | Literal["auto"]:
        """Of the reverse model's noise: β, or the temperature."""
        return self.beta if self.temperature is None else self.temperature

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        searches, samples = (self.beam, self.beta) != (PAPER_BEAM, PAPER_BETA), self.temperature is not None
        if not (self.models or self.patterns or self.grammar or self.spelling):
            raise EmendoError("nothing would make errors: give --model, --patterns, --grammar or --spelling")
        if (searches or samples) and not self.models:
            raise EmendoError("--beam, --beta and --temperature need a --model")
        if searches and samples:
            raise EmendoError("--temperature samples in place of searching: leave out --beam and --beta")
        if self.patterns and not self.learner:
            raise EmendoError("--patterns needs a --learner corpus to count them in")
        if self.strength == "auto" and not (self.learner or self.edit_rate):
            raise EmendoError("'auto' needs an edit rate to aim at: give --learner or --edit-rate")
        if self.edit_rate and self.strength != "auto":
            raise EmendoError("--edit-rate needs --beta auto or --temperature auto")
        return self
