"""From a config's corpus entries to sentence pairs."""

import glob
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

from emendo.corpus.essays import read_essays
from emendo.corpus.m2 import read_m2_pairs
from emendo.corpus.pairs import Pair
from emendo.corpus.parallel import corpus_lines, read_clean, read_parallel, read_tsv
from emendo.errors import EmendoError
from emendo.text.tokenized import detokenize
from emendo.training.config import CorpusConfig


def read_corpus(corpus: CorpusConfig, root: Path, seed: int) -> Iterable[Pair]:
    """The pairs of one entry, in the plain form that models see."""
    excluded = set(map(corpus.normalized, corpus_lines(root / corpus.exclude) if corpus.exclude else ()))
    pairs = (pair for path in _paths(corpus, root) for pair in _plain_pairs(path, corpus, root))
    usable = (pair for pair in pairs if all(pair) and excluded.isdisjoint(pair))
    return _sample(usable, corpus.sample, seed) if corpus.sample else usable


def corpus_files(corpus: CorpusConfig, root: Path) -> list[Path]:
    """Every file that an entry's pairs depend on."""
    return _paths(corpus, root) + [root / name for name in (corpus.target, corpus.exclude) if name]


def _paths(corpus: CorpusConfig, root: Path) -> list[Path]:
    names = sorted(glob.glob(corpus.path, root_dir=root))  # noqa: PTH207 - Path.glob refuses absolute patterns
    if not names:
        raise EmendoError(f"no corpus at {root / corpus.path}")
    return [root / name for name in names]


def _plain_pairs(path: Path, corpus: CorpusConfig, root: Path) -> Iterator[Pair]:
    pairs = _read(path, corpus, root)
    if corpus.tokenized or path.suffix.lower() == ".m2":
        pairs = (Pair(*map(detokenize, pair)) for pair in pairs)
    return (Pair(*map(corpus.normalized, pair)) for pair in pairs)


def _read(path: Path, corpus: CorpusConfig, root: Path) -> Iterable[Pair]:
    if corpus.target:
        return read_parallel(path, root / corpus.target)
    if corpus.clean:
        return read_clean(path)
    if path.suffix.lower() == ".json":
        return read_essays(path)
    if path.suffix.lower() == ".m2":
        return read_m2_pairs(path)
    if ".tsv" in map(str.lower, path.suffixes):
        return read_tsv(path)
    raise EmendoError(
        f"{path} is not .json, .m2 or .tsv: save pairs with a tab between them as .tsv, "
        "or give its `target` file, or set `clean = true`"
    )


def _sample(pairs: Iterable[Pair], size: int, seed: int) -> list[Pair]:
    """Reservoir sampling: only the sample is ever in memory."""
    rng = random.Random(seed)
    sample: list[Pair] = []
    for seen, pair in enumerate(pairs):
        if seen < size:
            sample.append(pair)
        elif (slot := rng.randrange(seen + 1)) < size:
            sample[slot] = pair
    return sample
