"""What each release stored still opens. Its folder holds a tiny BART, and a run that was stopped."""

import json
import shutil
from pathlib import Path

import pytest

import emendo
from emendo.models.export import export
from emendo.models.folder import load
from emendo.training.config import load_config
from emendo.training.loop import train

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/pairs.tsv"))
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


@pytest.mark.parametrize("form", ["trained", "exported"])
def test_a_model_corrects_and_can_be_trained_on(release, form):
    assert emendo.Corrector(release / form).correct("She like tea.").text == "She likes tea."
    assert load(release / form).description.runtime == "torch"


def test_a_model_exports_again(release, tmp_path):
    export(release / "trained", tmp_path / "again")
    assert emendo.Corrector(tmp_path / "again").correct("She like tea.").text == "She likes tea."


def test_a_stopped_run_goes_on_from_its_checkpoint(release, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(release, tmp_path / "release"))
    steps = []
    train(load_config(Path("stopped.toml")), Path("stopped"), lambda step, *_: steps.append(step))
    assert steps == [3, 4]
    assert json.loads(Path("stopped/emendo.json").read_bytes())["provenance"][-1]["steps"] == 4
