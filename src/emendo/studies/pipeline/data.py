"""The data folder, as the tasks that read it."""

import glob
from hashlib import file_digest
from pathlib import Path

from emendo.studies.pipeline.recipe import Corpus, Dataset
from emendo.studies.pipeline.steps import Benchmark, Prepare


class DataFolder:
    """It notes what is missing and goes on, so that a plan can be shown before the corpora are there."""

    def __init__(self, root: Path) -> None:
        self.root = root.absolute()
        self.missing: set[str] = set()
        self._found: dict[str, dict[Path, str]] = {}

    def prepare(self, corpus: Corpus, near: tuple[Path, ...]) -> Prepare:
        optional = corpus.exclude_if_present
        if optional and not corpus.exclude and (self.root / optional).is_file():
            corpus = corpus.model_copy(update={"exclude": optional})
        options = corpus.model_dump(include={"clean", "tokenized", "sample", "first"}, exclude_defaults=True)
        for role in ("path", "target", "exclude"):
            if pattern := getattr(corpus, role):
                # A file's ending says how it is read.
                options[role] = [digest + path.suffix for path, digest in self._files(pattern).items()]
        return Prepare(corpus=corpus, root=self.root, options=options, near=near)

    def benchmark(self, dataset: Dataset) -> Benchmark:
        patterns = filter(None, (dataset.gold, dataset.source, dataset.references))
        paths, digests = zip(*(item for each in patterns for item in self._files(each).items()), strict=True)
        return Benchmark(metric=dataset.metric, paths=paths, digests=digests, first=dataset.first)

    def _files(self, pattern: str) -> dict[Path, str]:
        if pattern not in self._found:
            names = sorted(glob.glob(pattern, root_dir=self.root))  # noqa: PTH207 - it may be absolute
            self._found[pattern] = {self.root / name: _digest(self.root / name) for name in names}
        if not self._found[pattern]:
            self.missing.add(pattern)
        return self._found[pattern] or {self.root / pattern: f"missing {pattern}"}


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
