import re
from pathlib import Path

import pytest

from emendo.errors import EmendoError
from emendo.training import config as sections
from emendo.training.config import load_config

ROOT = Path(__file__).parents[2]
MINIMAL = '[model]\nstart = "cnn-tiny"\n[[train]]\npath = "a.tsv"\n'


@pytest.fixture
def path(tmp_path):
    (tmp_path / "config.toml").write_text(MINIMAL)
    return tmp_path / "config.toml"


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("epoch=3", "unknown key 'epoch'"),
        ("optimizer.rat=0.1", "unknown key 'optimizer.rat'"),
        ("train.0.wieght=2", "unknown key 'train.0.wieght'"),
        ("gan.evry=2", "unknown key 'gan.evry'"),
        ("perturbation.method=pgd", "'fgsm' or 'lpm'"),
        ("optimizer.rate=inf", "optimizer.rate: .*finite"),
        ("optimizer=3", "optimizer: "),
        ("patience=2", r"patience needs a \[\[dev"),
        ('dev=[{path="d.tsv", weight=0.5}]', "every dev pair counts once"),
        ("vocabulary.from_train=false", "needs some `text`"),
        ("train.4.weight=2", "no such place"),
        ("steps", "expected key=value"),
    ],
)
def test_a_bad_setting_is_named_in_one_line(path, override, message):
    with pytest.raises(EmendoError, match=message) as caught:
        load_config(path, [override])
    assert "\n" not in str(caught.value)


def test_the_command_names_a_misspelt_key_and_makes_nothing(cli, path, tmp_path):
    path.write_text("batch_token = 5\n" + MINIMAL)
    result = cli("train", path, "--out", tmp_path / "out")
    assert (result.returncode, result.stderr.decode()) == (2, f"emendo: {path}: unknown key 'batch_token'\n")
    assert not (tmp_path / "out").exists()


def test_overrides_are_toml_values_or_bare_words(path):
    config = load_config(path, ["seed=4", "train.0.path=b.tsv", "model.shape.width=32"])
    assert (config.seed, config.train[0].path, config.model.shape) == (4, "b.tsv", {"width": 32})


def test_the_papers_cnn_brings_its_optimiser_unless_told_otherwise(path):
    config = load_config(path, ["model.start=cnn-kwon"])
    assert (config.optimizer.name, config.optimizer.momentum, config.model.dropout) == ("sgd", 0.99, 0.2)
    config = load_config(path, ["model.start=cnn-kwon", "optimizer.name=adam", "model.dropout=0"])
    assert (config.optimizer.name, config.optimizer.clip, config.model.dropout) == ("adam", 1, 0)


def test_the_shipped_configs_are_valid():
    for name in "ukrainian", "adapt":
        assert load_config(ROOT / f"recipes/{name}.toml").train


def test_the_manual_names_every_key():
    manual = "".join((ROOT / "docs" / page).read_text("utf-8") for page in ("training.md", "adversarial.md"))
    own = [
        section for section in sections.Section.__subclasses__() if section.__module__ == sections.__name__
    ]
    keys = {key for section in own for key in section.model_fields}
    assert keys <= set(re.findall(r"`\[*(\w+)\]*`", manual))
