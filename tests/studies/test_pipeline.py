"""Recipes on a toy task: their plans and keys, and real runs."""

import csv
import multiprocessing
import shutil
import subprocess
import sys
import time
from collections import Counter
from itertools import product
from types import SimpleNamespace
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emendo.errors import EmendoError
from emendo.files import read_lines
from emendo.runtime.description import EMBEDDED
from emendo.runtime.exported import ExportedEngine
from emendo.studies.pipeline.actions import prepare
from emendo.studies.pipeline.data import DataFolder
from emendo.studies.pipeline.decoding import decode, retokenize
from emendo.studies.pipeline.plan import Part, Plan
from emendo.studies.pipeline.recipe import RecipeFile
from emendo.studies.pipeline.steps import LOG, TARGETS, Store, in_order
from emendo.studies.pipeline.study import Study
from emendo.studies.pipeline.workers import Workers
from emendo.text.tokenized import detokenize

RECIPE = """
title = "Toy <study>"
seeds = [1, 2, 3]
beam = 1

[corpora]
learners = [{ path = "train.tsv" }]
prose = [{ path = "clean*.txt", clean = true, sample = 20 }]

[datasets]
dev = { metric = "m2", gold = "dev.m2", dev = true }
test = { metric = "gleu", source = "test.src", references = "test.ref?" }

[stages.learners]
train = ["learners"]
steps = 60
batch_tokens = 128
optimizer = { rate = 1e-2 }
model = { start = "transformer-tiny", dropout = 0.0 }
vocabulary = { size = 400, text = ["learners"] }

[stages]
pretrain = { like = "learners", train = ["pseudo"], steps = 2 }
finetune = { like = "learners" }
reverse = { like = "learners", model.reverse = true }

[pseudo]
typos = { clean = ["prose"], spelling = 0.2 }
reversed = { clean = ["prose"], stages = ["reverse"], beta = 1 }

[systems]
baseline = { stages = ["learners"] }
typos = { pseudo = ["typos"], stages = ["pretrain", "finetune"] }
single = { pseudo = ["reversed"], stages = ["pretrain", "finetune"] }
mixed = { pseudo = ["reversed", "reversed"], stages = ["pretrain", "finetune"] }

[sweeps]
length = { setting = "stages.finetune.steps", values = [1, 60], system = "typos", dataset = "dev" }
"""
FIXED = "sweeps.length.values=[60]"
PART = Part(systems=["baseline", "typos"], seeds=[1])


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    """A data folder that also holds the recipe. In every sentence the verb lacks its -s."""
    folder = tmp_path_factory.mktemp("toy")
    rows = list(product(["She", "Anna", "My uncle"], ["like", "sell", "paint"], ["boats", "tea", "chairs"]))
    edit = "A {0} {1}|||R:VERB:SVA|||{2}s|||REQUIRED|||-NONE-|||0"
    files = {
        "train.tsv": [f"{s} {v} {o}.\t{s} {v}s {o}." for s, v, o in rows],
        "clean.txt": [f"{s} {v}s {o}." for s, v, o in rows],
        "dev.m2": [
            f"S {s} {v} {o} .\n{edit.format(len(s.split()), len(s.split()) + 1, v)}\n"
            for s, v, o in rows[::4]
        ],
        "test.src": [f"{s} {v} {o} ." for s, v, o in rows[1::4]],
        "test.ref0": [f"{s} {v}s {o} ." for s, v, o in rows[1::4]],
        "toy.toml": [RECIPE],
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n")
    return folder


def study(toy, out, *overrides, part=PART):
    return Study(RecipeFile(toy / "toy.toml", overrides), toy, out, part)


def keys(toy, *overrides, device="auto"):
    plan = Plan(RecipeFile(toy / "toy.toml", [FIXED, *overrides]), DataFolder(toy), lambda _: None, device)
    return {step.key: step for step in in_order(cell.step for cell in plan.cells)}


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_keys_depend_on_neither_the_place_of_the_data_nor_the_machine(toy, tmp_path):
    moved = shutil.copytree(toy, tmp_path / "else [where]")
    (moved / "clean.txt").rename(moved / "clean-renamed.txt")
    assert keys(toy).keys() == keys(moved, "stages.learners.log_every=7", device="cuda").keys()


def test_a_change_redoes_only_what_depends_on_it(toy, tmp_path):
    before = keys(toy)
    changed = [step for key, step in keys(toy, "pseudo.reversed.beta=2").items() if key not in before]
    assert {step.label.split(",")[0] for step in changed} == {
        "reversed",
        *(stage + system for stage in ("", "pretrain of ", "finetune of ") for system in ("single", "mixed")),
    }
    edited = shutil.copytree(toy, tmp_path / "edited")
    (edited / "test.ref0").write_text("Another reference .\n")
    assert {step.kind for key, step in keys(edited).items() if key not in before} == {"decode", "score"}


def test_shared_steps_are_planned_once_and_a_control_mixes_in_the_next_seed(toy):
    steps = keys(toy).values()
    assert Counter(step.kind for step in steps)["generate"] == 6
    mixes = {
        step.task.seed: [need.task.seed for need in step.needs if need.kind == "generate"]
        for step in steps
        if step.label.startswith("pretrain of mixed")
    }
    assert mixes == {1: [1, 2], 2: [2, 3], 3: [3, 1]}


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ("stages.learners.stepz=3", "stages.* unknown key 'stepz'"),
        ("stages.learners.seed=3", "'seed' cannot be set here"),
        ("stages.learners.train=['nothing']", "'nothing' is not one of: learners, prose"),
        ("stages.learners.like='finetune'", "a table above it"),
        ("stages.learners.model.start='embedded'", "no key would cover"),
        ("stages.reverse.model.reverse=false", "needs model.reverse = true"),
        ("stages.finetune.steps=5", "is swept"),
        ("systems.baseline.pseudo=['typos']", "if, and only if"),
        ("systems.@sum.stages=['learners']", "should match pattern"),
        ("sweeps.length.dataset='test'", "test is a test set"),
        ("sweeps.length.system='baseline'", "not every value"),
        ("datasets.dev.metric='gleu'", "`source` and `references`"),
        ("seeds=[1]", "more seeds than the recipe has"),
        ("corpora.learners.0.near=['prose']", "`near` needs `sample`"),
        ("corpora.prose.0.near=['prose']", "'prose' is not one of: learners"),
        ("format_version=2", "format_version"),
        ("corpora.learners.0.path='absent.tsv'", "lacks absent.tsv"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(override, cause, toy, tmp_path):
    with pytest.raises(EmendoError, match=cause):
        study(toy, tmp_path / "out", override).run()
    assert not any(tmp_path.iterdir())


def test_clean_text_can_be_chosen_for_its_likeness_to_another_corpus(toy, tmp_path, monkeypatch):
    data = shutil.copytree(toy, tmp_path / "data")
    (data / "clean-far.txt").write_text("".join(f"Ottawa ratified the {n}th treaty.\n" for n in range(200)))
    near = "corpora.prose.0.near=['learners']"
    (step,) = (step for step in keys(data, near).values() if step.label.startswith("prose"))
    monkeypatch.chdir(tmp_path)
    for each in in_order([step]):
        each.folder.mkdir()
        prepare(each.task, each.folder)
    chosen = set(read_lines(step.folder / TARGETS))
    assert len(chosen) == 20
    assert chosen < set(read_lines(data / "clean.txt"))
    assert step.key not in keys(data, near, "corpora.learners.0.sample=9")


def test_a_file_that_is_not_a_studys_is_never_replaced(toy, tmp_path):
    for name in ("report.html", "scores.csv"):
        (tmp_path / name).write_text("mine")
        with pytest.raises(EmendoError, match=name):
            study(toy, tmp_path).run()
        assert (tmp_path / name).read_text() == "mine"


@pytest.fixture(scope="module")
def finished(toy, tmp_path_factory):
    """A run that was killed as it trained, then run again with one more system, which fails."""
    out = tmp_path_factory.mktemp("out")
    slow = ["stages.learners.checkpoint_seconds=0", "stages.learners.log_every=1"]
    command = [sys.executable, "-m", "emendo", "run", toy / "toy.toml", "--data", toy, "--out", out]
    command += ["--seed=1", "--system=baseline", "--threads=1"]
    with subprocess.Popen(command + [f"--set={each}" for each in slow], stderr=subprocess.PIPE) as killed:
        assert b"started" in killed.stderr.readline()
        with pytest.raises(EmendoError, match="another study is running"):
            study(toy, out).run()
        while not any(out.glob("steps/train-*/checkpoint.safetensors")):
            assert killed.poll() is None, killed.stderr.read()
            time.sleep(0.005)
        killed.kill()
        killed.communicate(timeout=30)  # It returns when no process of the run holds the pipe.
    command += ["--system=typos", "--system=single", "--set=stages.reverse.model.start=cnn-absent"]
    return SimpleNamespace(out=out, result=subprocess.run(command, capture_output=True, text=True))


def test_a_killed_run_goes_on_from_its_checkpoint(toy, finished):
    assert "prepare learners" not in finished.result.stderr
    (step,) = (step for step in keys(toy).values() if step.label == "learners of baseline, seed 1")
    first, second = Store(finished.out).file(step, LOG).read_text().split("== train")[1:]
    assert "step 60/60" not in first
    assert "step 60/60" in second
    starts = [
        line
        for line in Store(finished.out).file(step, "log.jsonl").read_text().splitlines()
        if "steps" in line
    ]
    assert len(starts) == 2


def test_a_failed_step_names_its_log_and_stops_no_other(finished):
    assert finished.result.returncode == 1
    last = finished.result.stderr.splitlines()[-1]
    assert "train reverse, seed 1 failed: no preset is called 'cnn-absent'" in last
    assert "cnn-absent" in (finished.out / last.rpartition("; see ")[2]).read_text()
    assert {row["system"] for row in rows(finished.out / "scores.csv")} == {"baseline", "typos"}
    page = (finished.out / "report.html").read_text()
    assert all(
        text in page for text in ("Toy &lt;study&gt;", "Failed:", "chose 60", "Difference from baseline")
    )


def test_a_sweep_keeps_the_best_value_on_dev_and_its_trial_is_not_run_again(finished):
    tried = {row["system"]: row for row in rows(finished.out / "sweeps.csv") if row["metric"] == "f"}
    assert float(tried["typos@length=1"]["value"]) < 0.5 < float(tried["typos@length=60"]["value"])
    assert tried["typos@length=60"] | {"system": "typos"} in rows(finished.out / "scores.csv")


def test_a_rerun_redoes_nothing(toy, finished, tmp_path):
    out, taken = shutil.copytree(finished.out, tmp_path / "out"), []
    assert study(toy, out).run(observe=lambda step, _: taken.append(step)) == []
    assert taken == []
    assert (out / "scores.csv").read_bytes() == (finished.out / "scores.csv").read_bytes()


def test_another_machine_skips_published_cells_and_loses_no_row(toy, finished, tmp_path):
    published, out = tmp_path / "published", tmp_path / "out"
    published.mkdir()
    for name in ("scores.csv", "sweeps.csv"):  # As a checkout on Windows has them.
        (published / name).write_bytes((finished.out / name).read_bytes().replace(b"\n", b"\r\n"))
    fresh = study(toy, out, f"results='{published}'")
    assert fresh.remaining() == []
    fresh.run()
    assert rows(out / "scores.csv") == rows(finished.out / "scores.csv")
    assert "chose 60" in (out / "report.html").read_text()

    study(
        toy,
        out,
        "systems={ baseline = { stages = ['learners'] } }",
        "sweeps={}",
        part=Part(["baseline"], [1]),
    ).run()
    assert {row["system"] for row in rows(out / "scores.csv")} == {"baseline"}
    study(toy, out).run()
    assert rows(out / "scores.csv") == rows(finished.out / "scores.csv")


def test_a_dry_run_shows_what_waits_and_writes_nothing(cli, toy, tmp_path):
    result = cli("run", toy / "toy.toml", "--data", toy, "--out", tmp_path / "out", "--dry-run")
    lines = [" ".join(line.split()) for line in result.stdout.decode().splitlines()]
    assert "waits train finetune of typos, seed 2 (for length)" in lines
    assert any(line.startswith("run") and line.endswith("pretrain of typos, seed 2") for line in lines)
    assert not any(tmp_path.iterdir())


def test_a_worker_that_dies_fails_only_its_step(toy, tmp_path):
    step, workers = next(iter(keys(toy).values())), Workers(Store(tmp_path), jobs=1, threads=1)
    processes = set()
    for _ in range(2):
        workers.start(step)
        (process,) = multiprocessing.active_children()
        processes.add(process.pid)
        process.kill()
        assert "its process died" in workers.outcome().failure
    assert len(processes) == 2
    assert not Store(tmp_path).has(step)


@pytest.mark.parametrize(
    ("line", "output", "split_hyphens", "expected"),
    [
        ("He do n't go .", "He doesn't go, sadly.", True, "He does n't go , sadly ."),
        ("a well known man", "a well-known man", True, "a well - known man"),
        ("a wel-knwn man", "a well-known man", False, "a well-known man"),
        (
            "See e.g.this and/or `` that '' go",
            'See e.g.this and/or "that" goes',
            True,
            "See e.g.this and/or `` that '' goes",
        ),
        ("It cost 20 pounds .", "Nobody paid 999", True, "Nobody paid 999"),
        ("Go home .", "", True, ""),
    ],
)
def test_raw_output_gets_the_benchmarks_tokens(line, output, split_hyphens, expected):
    assert retokenize(line, output, split_hyphens) == expected


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_raw_output_keeps_the_benchmarks_accents(form):
    line, expected = (normalize(form, f"They {verb} in the café .") for verb in ("is", "are"))
    assert decode(ExportedEngine(EMBEDDED), [line], split_hyphens=True) == [expected]


LINES = st.lists(
    st.sampled_from(["a", "go", "goes", "do", "n't", "-", "x-ray", ",", ".", '"', "3.5", "é"])
).map(" ".join)


@given(LINES, LINES, st.booleans())
def test_retokenising_changes_nothing_but_spaces(line, other, split_hyphens):
    assert retokenize(line, detokenize(line, split_hyphens), split_hyphens) == line
    output = retokenize(line, detokenize(other, split_hyphens), split_hyphens)
    assert output.replace(" ", "") == other.replace(" ", "")
