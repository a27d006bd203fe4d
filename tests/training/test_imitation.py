import runpy
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from emendo.corpus.parallel import read_tsv
from emendo.training.config import load_config

ROOT = Path(__file__).parents[2]
SCRIPT = ROOT / "scripts/imitate_learners.py"


@pytest.fixture(scope="module")
def cue():
    return runpy.run_path(str(SCRIPT))["cue"]


def test_a_cue_keeps_words_in_order_and_long_ones_most(cue):
    words, rng = ["The", "neighbour's", "cat", "sleeps", "on", "well-worn", "chairs"], Random(0)
    cues = [cue(" ".join(words) + ".", rng).split()[1:] for _ in range(300)]
    assert all(kept == [word for word in words if word in kept] for kept in cues)
    assert sum("sleeps" in kept for kept in cues) > 2 * sum("cat" in kept for kept in cues) > 0


def test_the_writer_makes_the_learners_errors_and_the_teacher_mends_them(
    cue, configure, run, learnt, pairs, write_pairs, tmp_path
):
    rng, clean, out = Random(0), tmp_path / "clean.txt", tmp_path / "made/pairs.tsv"
    write_pairs(tmp_path / "train.tsv", [(wrong, cue(right, rng)) for wrong, right in pairs * 4])
    writer = run(configure(model={"reverse": True}, steps=250, data=str(tmp_path)))
    clean.write_text("\n".join(right for _, right in pairs), encoding="utf-8")
    written = tmp_path / "written.txt"
    for job in (
        ["write", clean, "--model", writer, "--sample", "60", "--out", written],
        ["correct", written, "--model", learnt, "--out", out],
    ):
        subprocess.run([sys.executable, SCRIPT, *job], check=True)
    made = list(read_tsv(out))
    assert len(set(made)) == len(made)
    assert len(set(made) & set(pairs)) >= 10


@pytest.mark.parametrize("folder", ["embedded", "distilled"])
def test_every_stage_of_a_models_recipe_loads_and_is_in_its_script(folder):
    recipe = ROOT / "recipes" / folder
    script = (recipe / "make.sh").read_text(encoding="utf-8").splitlines()
    stages = {path.stem for path in recipe.glob("*.toml") if load_config(path)}
    assert stages == {line.removeprefix("train ") for line in script if line.startswith("train ")}
