"""The recipes that come with Emendo: the studies' plans, and the smoke recipe from end to end."""

import csv
from collections import Counter
from itertools import product
from pathlib import Path

import pytest

from emendo.corpus.public.catalogue import catalogue
from emendo.models.architectures import PRESETS
from emendo.studies.pipeline.plan import Part
from emendo.studies.pipeline.recipe import RecipeFile
from emendo.studies.pipeline.steps import in_order
from emendo.studies.pipeline.study import Study

RECIPES = Path(__file__).parents[2] / "recipes"
BACK_TRANSLATION = [
    "baseline",
    "transformer",
    "cnn",
    "lstm",
    "transformer+cnn",
    "transformer+transformer",
    "cnn+cnn",
]
ADVERSARIAL = ["mle", "cgan", "cgan+fgsm", "cgan+lpm"]


@pytest.fixture
def planned(tmp_path):
    """A recipe's study, in a folder with only the files that `emendo data` gives or asks for."""
    for source in catalogue().values():
        for path in [tmp_path / source.path / name for name in source.files] or [tmp_path / source.path]:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(path.name)
    return lambda name, *part: Study(RecipeFile(RECIPES / f"{name}.toml"), tmp_path, tmp_path / "out", *part)


def tasks(step, kind):
    return [each.task for each in in_order([step]) if each.kind == kind]


def first_seed(study):
    return {cell.system: cell.step for cell in study.plan.cells if cell.seed == 1}


@pytest.mark.parametrize(
    ("name", "systems", "trained", "generated"),
    [
        ("smoke", BACK_TRANSLATION + ADVERSARIAL, 2 * (3 + 1 + 6 * 2 + 1 + 4), 6),
        ("back-translation", BACK_TRANSLATION, 3 * (3 + 7 * 2), 9),
        ("back-translation-full", BACK_TRANSLATION, 3 * (3 + 1 + 6 * 2), 9),
        ("adversarial", ADVERSARIAL, 3 * (1 + 4), 0),
        ("adversarial-full", ADVERSARIAL, 3 * 4, 0),
    ],
)
def test_a_plan_has_the_papers_systems_and_needs_only_public_files(
    name, systems, trained, generated, planned
):
    study = planned(name)
    steps = in_order(cell.step for cell in study.plan.cells)
    kinds = Counter(step.kind for step in steps)
    assert list(first_seed(study)) == systems
    assert (kinds["train"], kinds["generate"]) == (trained, generated)
    assert not study.data.missing
    starts = {step.task.model.start for step in steps if step.kind == "train"}
    assert starts <= PRESETS.keys() | {str(step.folder) for step in steps}


def test_the_full_size_recipes_have_the_papers_settings(planned):
    systems = first_seed(planned("back-translation-full"))
    for name, beta in {"transformer": 8, "cnn": 10, "lstm": 12}.items():
        reverse, pretrain, finetune = tasks(systems[name], "train")
        assert [task.beta for task in tasks(systems[name], "generate")] == [beta]
        assert (reverse.model.start, pretrain.model.start) == (f"{name}-base", "transformer-base")
        assert (pretrain.optimizer.name, finetune.optimizer.name) == ("adam", "adafactor")
        assert 9_000_000 in [task.corpus.sample for task in tasks(systems[name], "prepare")]
    systems = first_seed(planned("adversarial-full"))
    for name, epsilon in {"cgan+fgsm": 0.01, "cgan+lpm": 0.001}.items():
        (task,) = tasks(systems[name], "train")
        assert (task.perturbation.epsilon, task.model.dropout, task.optimizer.name) == (epsilon, 0.2, "sgd")


@pytest.mark.parametrize("name", ["back-translation", "adversarial"])
def test_every_corrector_of_a_two_core_study_has_as_many_steps(name, planned):
    totals = {
        sum(task.steps for task in tasks(step, "train") if not task.model.reverse)
        for step in first_seed(planned(name)).values()
    }
    assert len(totals) == 1


def test_the_pilot_trains_one_architecture_and_decodes_no_test_set(planned):
    steps = in_order(planned("back-translation", Part(["baseline", "transformer"], [1], ["bea-dev"])).goals)
    assert {step.task.model.start for step in steps if step.kind == "train" and step.task.model.reverse} == {
        "transformer-small"
    }
    assert {step.task.benchmark.metric for step in steps if step.kind == "decode"} == {"errant"}


def test_the_smoke_recipe_runs_every_system_of_both_papers(cli, data, tmp_path):
    command = ["run", RECIPES / "smoke.toml", "--data", data, "--out", tmp_path, "--jobs", 2, "--threads", 1]
    result = cli(*command)
    assert result.returncode == 0, result.stderr.decode()
    with (tmp_path / "scores.csv").open(newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["system", "seed", "dataset", "metric", "value", "key"]
    assert all(0 <= float(row[4]) <= 1 for row in rows)
    measures = [("conll14", "f"), ("jfleg", "gleu")]
    measures += [("bea-dev", metric) for metric in ("precision", "recall", "f:PREP", "consistency:corrected")]
    cells = product(BACK_TRANSLATION + ADVERSARIAL, ["1", "2", "ensemble"], measures)
    assert {(system, seed, *measure) for system, seed, measure in cells} <= {tuple(row[:4]) for row in rows}
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(text in page for text in ("132 of 132 cells", "by error type", "Difference from baseline"))
    again = cli(*command)
    assert (again.returncode, b"started" in again.stderr) == (0, False)
