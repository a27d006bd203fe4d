"""What each release stored still opens. Its folder has a tiny BART or a stopped run, in each new form."""

import json
import shutil
from pathlib import Path

import pytest

import emendo
from emendo.corpus.parallel import read_tsv
from emendo.models.export import export
from emendo.models.folder import load
from emendo.pseudo.config import PseudoConfig
from emendo.pseudo.job import backtranslate
from emendo.runtime.drafts import Search
from emendo.runtime.exported import ExportedEngine
from emendo.training.config import load_config
from emendo.training.loop import train


def each(pattern):
    """Run a test on every folder that holds such a file."""
    folders = sorted(path.parent for path in Path(__file__).parent.glob(pattern))
    return pytest.mark.parametrize("folder", folders, ids=lambda folder: "/".join(folder.parts[-2:]))


@each("*/*/emendo.json")
def test_a_model_corrects_and_can_be_trained_on(folder):
    assert emendo.Corrector(folder).correct("She like tea.").text == "She likes tea."
    assert load(folder).description.runtime == "torch"


@each("*/exported/emendo.json")
def test_an_export_decodes_in_a_batch_as_it_does_alone_and_much_as_a_new_one(folder, tmp_path):
    export(folder, tmp_path / "new")
    old, new = (ExportedEngine(one).with_search(Search()) for one in (folder, tmp_path / "new"))
    sources = [
        old.tokenizer.encode(text).ids for text in ("She like tea.", "He want tea. " * 5, "He likes tea.")
    ]
    together, (renewed,) = list(old.generate(sources)), new.generate(sources[:1])
    assert together == [output for source in sources for output in old.generate([source])]
    assert together[0].log_probs == pytest.approx(renewed.log_probs, abs=0.01)


@each("*/*/emendo.json")
def test_a_model_exports_again(folder, tmp_path):
    export(folder, tmp_path / "again")
    assert emendo.Corrector(tmp_path / "again").correct("She like tea.").text == "She likes tea."


@each("*/stopped.toml")
def test_a_stopped_run_goes_on_from_its_checkpoint(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "release"))
    steps = []
    train(load_config(Path("stopped.toml")), Path("stopped"), lambda step, *_: steps.append(step))
    assert steps == [3, 4]
    assert json.loads(Path("stopped/emendo.json").read_bytes())["provenance"][-1]["steps"] == 4


@each("*/stopped.toml")
def test_an_old_run_can_be_stopped_again(folder, tmp_path, monkeypatch):
    def stop(step, *_):
        if step == 4:
            raise KeyboardInterrupt

    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "release"))
    config, steps = load_config(Path("stopped.toml")), []
    with pytest.raises(KeyboardInterrupt):
        train(config, Path("stopped"), stop)
    train(config, Path("stopped"), lambda step, *_: steps.append(step))
    assert steps == [4]


@each("*/pseudo.tsv.parts")
def test_a_stopped_job_goes_on_from_its_chunks(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "release"))
    config = PseudoConfig(clean=["clean.txt"], learner=[{"path": "pairs.tsv"}], spelling=0.5, chunk=1)
    report = backtranslate(config, out := Path("pseudo.tsv"))
    assert [target for _, target in read_tsv(out)] == Path("clean.txt").read_text("utf-8").splitlines()
    assert backtranslate(config, out) == report
