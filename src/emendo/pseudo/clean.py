"""Clean sentences, streamed in constant memory."""

import glob
import random
from collections.abc import Iterable, Iterator
from hashlib import sha256
from pathlib import Path

from emendo.errors import EmendoError
from emendo.pseudo.config import PseudoConfig
from emendo.training.config import CorpusConfig
from emendo.training.corpora import read_corpus


class CleanText:
    """Its files are read once here, to count them, and again for each `sample`."""

    def __init__(self, config: PseudoConfig, as_stored: bool = False) -> None:
        for path in config.clean:
            if not path.is_file():
                raise EmendoError(f"{path} is not a file" if path.exists() else f"no clean text at {path}")
        exclude = str(config.exclude) if config.exclude else None
        corpora = [
            CorpusConfig(path=glob.escape(str(path)), clean=True, exclude=exclude) for path in config.clean
        ]
        self._corpora = [corpus.as_stored() if as_stored else corpus for corpus in corpora]
        self._seed = config.seed
        self.count, self.digest = count_and_digest(self._sentences())
        if not self.count:
            raise EmendoError(f"no sentences in {', '.join(map(str, config.clean))}")

    def sample(self, size: int) -> Iterator[str]:
        """`size` sentences drawn at random, or all if there are no more, in the order of the files."""
        rng = random.Random(self._seed)
        for seen, sentence in enumerate(self._sentences()):
            if rng.random() * (self.count - seen) < size:
                size -= 1
                yield sentence

    def _sentences(self) -> Iterator[str]:
        return (pair.target for corpus in self._corpora for pair in read_corpus(corpus, Path(), self._seed))


def count_and_digest(lines: Iterable[str]) -> tuple[int, str]:
    count, digest = 0, sha256()
    for line in lines:
        count += 1
        digest.update(line.encode() + b"\n")
    return count, digest.hexdigest()
