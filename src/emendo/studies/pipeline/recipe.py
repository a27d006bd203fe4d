"""A study's TOML recipe."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, model_validator

from emendo.errors import EmendoError
from emendo.faults import explained
from emendo.files import read_text
from emendo.training.config import CorpusConfig, Section, apply_override

PSEUDO = "pseudo"  # In a stage's `train`, it stands for the system's pseudo data.
# Names end up in spreadsheets, so none starts like a formula.
Name = Annotated[str, Field(pattern=r"^\w[\w+-]*$")]


class Table(BaseModel):
    model_config = Section.model_config


class Corpus(CorpusConfig):
    first: PositiveInt | None = None
    """Read no further than this many pairs."""
    exclude_if_present: str | None = None
    """`exclude`, for a file that not every data folder has."""
    near: tuple[Name, ...] = ()
    """`sample` the sentences that are most like these corpora's, not random ones."""

    @model_validator(mode="after")
    def _near_has_a_size(self) -> Self:
        if self.near and not self.sample:
            raise ValueError("`near` needs `sample`, the number of sentences to choose")
        return self


class Dataset(Table):
    metric: Literal["m2", "errant", "gleu"]
    gold: str | None = None
    source: str | None = None
    references: str | None = None
    """A pattern of files."""
    dev: bool = False
    """Settings may be chosen on it."""
    consistency: bool = False
    first: PositiveInt | None = None
    min_count: PositiveInt = 100

    @model_validator(mode="after")
    def _has_its_files(self) -> Self:
        gleu = self.metric == "gleu"
        if (bool(self.source), bool(self.references), not self.gold) != (gleu,) * 3:
            raise ValueError("give `gold` for m2 or errant, and `source` and `references` for gleu")
        if self.consistency and self.metric != "errant":
            raise ValueError("consistency needs gold edits with ERRANT's types")
        return self


class Settings(Table):
    """A section whose further keys are those of another command's config."""

    model_config = ConfigDict(extra="allow")

    @property
    def rest(self) -> dict[str, Any]:
        return self.model_extra or {}

    @model_validator(mode="after")
    def _leaves_the_rest_to_the_run(self) -> Self:
        reserved = {"seed", "data", "device", "threads", "models", "sample", "exclude"}
        if given := sorted(reserved.intersection(self.rest)):
            raise ValueError(f"'{given[0]}' cannot be set here: it comes from the corpora or the run")
        return self


class Vocabulary(Table):
    size: PositiveInt = 8000
    text: list[Name] = Field(min_length=1)


class Stage(Settings):
    train: list[Name] = Field(min_length=1)
    dev: list[Name] = []
    model: dict[str, Any] = {}
    vocabulary: Vocabulary | None = None


class Pseudo(Settings):
    clean: list[Name] = Field(min_length=1)
    stages: list[Name] = []
    """Those that train the reverse model."""
    learner: list[Name] = []


class System(Table):
    stages: list[Name] = Field(min_length=1)
    pseudo: list[Name] = []
    """A name that comes again is the same kind of data, from the next seed."""


class Sweep(Table):
    setting: str
    values: list[int | float | str] = Field(min_length=1)
    system: Name
    dataset: Name
    trial: list[str] = []
    """Changes that make the trials cheaper, each as `key=value`."""


class Recipe(Table):
    format_version: Literal[1] = 1
    title: str = "Study"
    results: str | None = None
    """A folder of published scores, from the recipe's own. Their cells are not run again."""
    seeds: list[NonNegativeInt] = Field(min_length=1)
    ensemble: bool = True
    beam: PositiveInt = 5
    corpora: dict[Name, Annotated[list[Corpus], Field(min_length=1)]]
    datasets: dict[Name, Dataset] = Field(min_length=1)
    stages: dict[Name, Stage]
    pseudo: dict[Name, Pseudo] = {}
    systems: dict[Name, System] = Field(min_length=1)
    sweeps: dict[Name, Sweep] = {}

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if len(set(self.seeds)) < len(self.seeds):
            raise ValueError("seeds: one is given twice")
        if PSEUDO in self.corpora:
            raise ValueError(f"corpora: the name '{PSEUDO}' is kept for a system's pseudo data")
        unchosen = [name for name, parts in self.corpora.items() if not any(part.near for part in parts)]
        for name, parts in self.corpora.items():
            check_names(f"corpora.{name}.near", [near for part in parts for near in part.near], unchosen)
        for name, stage in self.stages.items():
            text = stage.vocabulary.text if stage.vocabulary else []
            check_names(f"stages.{name}", {*stage.train} - {PSEUDO} | {*stage.dev, *text}, self.corpora)
        for name, pseudo in self.pseudo.items():
            check_names(f"pseudo.{name}", pseudo.clean + pseudo.learner, self.corpora)
            self._check_chain(f"pseudo.{name}", pseudo.stages, reverse=True, has_pseudo=False)
        for name, system in self.systems.items():
            check_names(f"systems.{name}", system.pseudo, self.pseudo)
            self._check_chain(f"systems.{name}", system.stages, reverse=False, has_pseudo=bool(system.pseudo))
            if any(system.pseudo.count(kind) > len(self.seeds) for kind in system.pseudo):
                raise ValueError(f"systems.{name} mixes more seeds than the recipe has")
        for name, sweep in self.sweeps.items():
            check_names(f"sweeps.{name}", [sweep.system], self.systems)
            check_names(f"sweeps.{name}", [sweep.dataset], self.datasets)
            if not self.datasets[sweep.dataset].dev:
                raise ValueError(f"sweeps.{name}: {sweep.dataset} is a test set, so it may choose nothing")
        return self

    def _check_chain(self, place: str, stages: list[str], reverse: bool, has_pseudo: bool) -> None:
        check_names(place, stages, self.stages)
        if any(PSEUDO in self.stages[name].train for name in stages) != has_pseudo:
            raise ValueError(f'{place}: a stage trains on "{PSEUDO}" if, and only if, there is pseudo data')
        if stages and self.stages[stages[-1]].model.get("reverse", False) != reverse:
            raise ValueError(f"{place}: its last stage needs model.reverse = {str(reverse).lower()}")


def check_names(place: str, names: Iterable[object], known: Iterable[object]) -> None:
    for name in names:
        if name not in known:
            raise EmendoError(f"{place}: '{name}' is not one of: {', '.join(map(str, known))}")


class RecipeFile:
    """Read once, so that editing the file cannot change a study that is under way."""

    def __init__(self, path: Path, overrides: Sequence[str] = ()) -> None:
        self.path, self._text, self._overrides = path, read_text(path), overrides
        self.recipe = self.changed([])
        for name, sweep in self.recipe.sweeps.items():
            if any(override.startswith(f"{sweep.setting}=") for override in overrides):
                raise EmendoError(f"{sweep.setting} is swept: fix it with --set sweeps.{name}.values=[VALUE]")

    def changed(self, overrides: Sequence[str]) -> Recipe:
        with explained(self.path):
            fields = tomllib.loads(self._text)
            for override in (*self._overrides, *overrides):
                apply_override(fields, override)
            for section in ("stages", "pseudo", "sweeps"):
                if isinstance(tables := fields.get(section), dict):
                    _inherit(section, tables)
            return Recipe.model_validate(fields)


def _inherit(section: str, tables: dict[str, Any]) -> None:
    """A table that is `like` an earlier one has the settings of that one which it does not give itself."""
    earlier: dict[str, Any] = {}
    for name, table in tables.items():
        if isinstance(table, dict):
            if parent := table.pop("like", None):
                check_names(f"{section}.{name}.like (a table above it)", [str(parent)], earlier)
                tables[name] = _merged(earlier[str(parent)], table)
            earlier[name] = tables[name]


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merged(base[key], value) if both_tables else value
    return merged
