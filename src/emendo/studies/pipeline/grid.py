"""From a recipe whose settings are all fixed to the steps behind each cell of its tables."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from emendo.errors import EmendoError
from emendo.faults import explained
from emendo.pseudo.config import PseudoConfig
from emendo.studies.comparison import ENSEMBLE, Seed
from emendo.studies.pipeline.data import DataFolder
from emendo.studies.pipeline.recipe import PSEUDO, Recipe
from emendo.studies.pipeline.steps import OUTPUT, PAIRS, SOURCES, TARGETS, Decode, Device, Score, Step
from emendo.training.config import TrainConfig


class Cell(NamedTuple):
    """The scores that `step` gives. A dataset has a second cell if consistency is measured on it."""

    system: str
    seed: Seed
    dataset: str
    step: Step


class Pairs(NamedTuple):
    """A step that makes pairs, and the corpus entry that reads them."""

    step: Step
    entry: dict[str, Any]


class Grid:
    def __init__(self, recipe: Recipe, data: DataFolder, device: Device = "auto") -> None:
        self.recipe, self.data, self.device = recipe, data, device
        self._correctors: dict[tuple[str, int], Step] = {}

    def cells(self) -> Iterator[Cell]:
        recipe = self.recipe
        seeds: list[Seed] = [*recipe.seeds, *[ENSEMBLE] * (recipe.ensemble and len(recipe.seeds) > 1)]
        for system in recipe.systems:
            for seed in seeds:
                for dataset in recipe.datasets:
                    yield from self.measured(system, seed, dataset)

    def measured(self, system: str, seed: Seed, name: str) -> Iterator[Cell]:
        dataset = self.recipe.datasets[name]
        seeds = [seed] if isinstance(seed, int) else self.recipe.seeds
        models = [self._corrector(system, each) for each in seeds]
        label, benchmark = f"{_label(system, seed)}, {name}", self.data.benchmark(dataset)
        folders = [model.folder for model in models]
        task = Decode(models=folders, beam=self.recipe.beam, benchmark=benchmark, device=self.device)
        decode = Step("decode", label, task, models)
        score = Score(output=decode.folder / OUTPUT, benchmark=benchmark, min_count=dataset.min_count)
        yield Cell(system, seed, name, Step("score", label, score, [decode]))
        if dataset.consistency:
            yield Cell(system, seed, name, Step("consistency", label, task, models))

    def _corrector(self, name: str, seed: int) -> Step:
        if (name, seed) not in self._correctors:
            system, seeds, pseudo = self.recipe.systems[name], self.recipe.seeds, []
            for place, kind in enumerate(system.pseudo):
                # Each corrector has its own seed's data. A control mixes in the next seed's, cyclically.
                turn = seeds.index(seed) + system.pseudo[:place].count(kind)
                pseudo.append(self._pseudo(kind, seeds[turn % len(seeds)]))
            self._correctors[name, seed] = self._trained(system.stages, seed, pseudo, f" of {name}")
        return self._correctors[name, seed]

    def _pseudo(self, name: str, seed: int) -> Pairs:
        pseudo = self.recipe.pseudo[name]
        clean, learner = self._corpora(pseudo.clean), self._corpora(pseudo.learner)
        models = [self._trained(pseudo.stages, seed)] if pseudo.stages else []
        fields = pseudo.rest | {
            "clean": [pairs.step.folder / TARGETS for pairs in clean],
            "learner": [pairs.entry for pairs in learner],
            "models": [model.folder for model in models],
        }
        with explained(f"pseudo.{name}"):
            config = PseudoConfig.model_validate(fields | {"seed": seed, "device": self.device})
        needs = [pairs.step for pairs in clean + learner] + models
        step = Step("generate", _label(name, seed), config, needs)
        return Pairs(step, {"path": (step.folder / PAIRS).as_posix()})

    def _trained(self, stages: list[str], seed: int, pseudo: Sequence[Pairs] = (), owner: str = "") -> Step:
        *earlier, name = stages
        stage, label = self.recipe.stages[name], _label(name + owner, seed)
        train, dev = self._corpora(stage.train, pseudo), self._corpora(stage.dev)
        fields = stage.rest | {"train": [pairs.entry for pairs in train], "dev": [p.entry for p in dev]}
        needs = [pairs.step for pairs in train + dev]
        if earlier:
            needs.append(start := self._trained(earlier, seed, pseudo, owner))
            kept = {key: value for key, value in stage.model.items() if key != "shape"}
            fields["model"] = kept | {"start": str(start.folder)}
        else:
            fields["model"] = stage.model
            if stage.vocabulary:
                text = self._corpora(stage.vocabulary.text)
                entries = [pairs.entry for pairs in text]
                fields["vocabulary"] = {"size": stage.vocabulary.size, "text": entries, "from_train": False}
                needs += [pairs.step for pairs in text]
        with explained(f"stages.{name}"):
            config = TrainConfig.model_validate(fields | {"seed": seed, "device": self.device})
            if config.teacher:
                raise EmendoError(f"no key would cover the weights of the teacher {config.teacher.model}")
            if not earlier:
                _check_start(config.model.start)
        return Step("train", label, config, needs)

    def _corpora(self, names: Sequence[str], pseudo: Sequence[Pairs] = ()) -> list[Pairs]:
        return [pairs for name in names for pairs in (pseudo if name == PSEUDO else self._prepared(name))]

    def _prepared(self, name: str) -> Iterator[Pairs]:
        for corpus in self.recipe.corpora[name]:
            near = [pairs.step for pairs in self._corpora(corpus.near)]
            task = self.data.prepare(corpus, tuple(step.folder / TARGETS for step in near))
            step = Step("prepare", f"{name}, {corpus.path}", task, near)
            sources, targets = ((step.folder / file).as_posix() for file in (SOURCES, TARGETS))
            weights = corpus.model_dump(include={"weight", "unedited"})
            yield Pairs(step, {"path": sources, "target": targets, **weights})


def _label(name: str, seed: Seed) -> str:
    return f"{name}, {seed if seed == ENSEMBLE else f'seed {seed}'}"


def _check_start(start: str) -> None:
    if start == "embedded" or (Path(start).name != start and Path(start).exists()):
        raise EmendoError(f"no key would cover the weights of {start}: start from a preset or a Hub name")
