from itertools import product

import pytest

from emendo.corpus.pairs import Pair

SUBJECTS = ["She", "He", "Anna", "My uncle", "Our teacher"]
VERBS = ["like", "want", "paint", "sell", "clean"]
OBJECTS = ["boats", "tea", "old chairs", "the red door", "a house by the sea"]


@pytest.fixture(scope="session")
def pairs():
    """Learners who leave out the verb's -s in every third sentence."""
    return [
        Pair(f"{subject} {verb}{'s' if number % 3 else ''} {thing}.", f"{subject} {verb}s {thing}.")
        for number, (subject, verb, thing) in enumerate(product(SUBJECTS, VERBS, OBJECTS))
    ]


@pytest.fixture(scope="session")
def learner(pairs, tmp_path_factory):
    path = tmp_path_factory.mktemp("learner") / "learner.tsv"
    path.write_text("".join(f"{source}\t{target}\n" for source, target in pairs))
    return path


@pytest.fixture(scope="session")
def clean(pairs, tmp_path_factory):
    path = tmp_path_factory.mktemp("clean") / "clean[1].txt"
    path.write_text("".join(f"{target}\n" for _, target in pairs))
    return path


@pytest.fixture(scope="session")
def reverse_model(learner, tmp_path_factory):
    from emendo.training.config import TrainConfig
    from emendo.training.loop import train

    config = {
        "steps": 150,
        "batch_tokens": 160,
        "device": "cpu",
        "threads": 1,
        "model": {"start": "transformer-tiny", "reverse": True, "dropout": 0},
        "optimizer": {"rate": 6e-3},
        "loss": {"label_smoothing": 0.1},
        "train": [{"path": str(learner)}],
    }
    folder = tmp_path_factory.mktemp("reverse")
    train(TrainConfig.model_validate(config), folder)
    return folder
