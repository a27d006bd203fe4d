"""What makes a run the run it is: its settings and the contents of its inputs."""

import hashlib
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from emendo.runtime.description import DETECTOR, model_folder
from emendo.training.config import TrainConfig
from emendo.training.corpora import corpus_files

FORMAT_VERSION = 2
# A run may go on with these changed, as on another machine.
CIRCUMSTANCES = {"data", "device", "precision", "threads", "log_every", "checkpoint_seconds"}


class Record(BaseModel):
    """It travels with the model, so it holds no absolute path."""

    format_version: int = FORMAT_VERSION
    config: dict[str, Any]
    inputs: dict[str, str] = {}
    """A SHA-256 digest of each corpus's files, and of the weights that the run starts or learns from."""

    @classmethod
    def of(cls, config: TrainConfig) -> Self:
        root, text = Path(config.data), config.vocabulary.text if config.vocabulary else []
        files = {
            f"{key}.{number} ({_portable(corpus.path)})": corpus_files(corpus, root)
            for key, corpora in {"train": config.train, "dev": config.dev, "vocabulary.text": text}.items()
            for number, corpus in enumerate(corpora)
        }
        files["model.start"] = _weights(config.model.start)
        if config.teacher:
            files["teacher.model"] = _weights(config.teacher.model)
        return cls(
            config=_portable(config.model_dump(mode="json", exclude=CIRCUMSTANCES, exclude_defaults=True)),
            inputs={name: _digest(paths) for name, paths in files.items() if paths},
        )

    def difference(self, other: Self) -> str | None:
        if changed := _changed(self.config, other.config):
            return f"other settings for {changed}"
        if changed := _changed(self.inputs, other.inputs):
            return f"other contents in {changed}"
        return None


def _weights(model: str) -> list[Path]:
    """Not a detector's: a run outlives a new one for the same weights."""
    folder = model_folder(model)
    return sorted(set(folder.glob("*.safetensors")) - {folder / DETECTOR})


def _changed(one: dict[str, Any], other: dict[str, Any]) -> str:
    return ", ".join(sorted(key for key in one | other if one.get(key) != other.get(key)))


def _portable(value: Any) -> Any:
    """`value`, with each absolute path in it cut to its last part."""
    match value:
        case dict():
            return {key: _portable(item) for key, item in value.items()}
        case list():
            return list(map(_portable, value))
        case str() if Path(value).is_absolute():
            return Path(value).name
    return value


def _digest(paths: list[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()
