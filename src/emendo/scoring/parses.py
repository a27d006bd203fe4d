"""Parsed sources, kept from one run to the next."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any

from emendo.errors import EmendoError, needs_extra

type Words = tuple[str, ...]
type Parse = dict[str, Any]


def default_cache() -> Path:
    with needs_extra("errant", "ERRANT"):
        from platformdirs import user_cache_path
    return user_cache_path("emendo") / "parses-v1.sqlite"


class ParseCache:
    """Parses by sentence and parser version, in a database that several runs may share."""

    def __init__(self, path: Path, parser: str) -> None:
        self.path, self.parser = path, parser

    def get(self, sentences: Iterable[Words]) -> dict[Words, Parse]:
        with self._open() as database:
            return {
                words: json.loads(parse)
                for words in sentences
                for (parse,) in database.execute("SELECT parse FROM parses WHERE key = ?", [self._key(words)])
            }

    def put(self, parses: Mapping[Words, Parse]) -> None:
        rows = ((self._key(words), json.dumps(parse)) for words, parse in parses.items())
        with self._open() as database:
            database.executemany("INSERT OR IGNORE INTO parses VALUES (?, ?)", rows)

    def _key(self, words: Words) -> bytes:
        return sha256(" ".join((self.parser, *words)).encode()).digest()

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS parses (key BLOB PRIMARY KEY, parse TEXT)")
                yield database
        except (sqlite3.Error, OSError) as error:
            raise EmendoError(
                f"cannot use the cache {self.path} ({error}): delete it, or pass --no-cache"
            ) from error
