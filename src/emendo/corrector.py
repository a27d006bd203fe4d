"""The public API."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Self

from emendo.errors import EmendoError, needs_extra
from emendo.runtime.cache import CachedProposer
from emendo.runtime.description import EMBEDDED, load_description
from emendo.runtime.engine import Engine
from emendo.runtime.exported import THOROUGH, ExportedEngine
from emendo.runtime.passes import accepted_edits
from emendo.runtime.selection import LEVELS, Selection
from emendo.text import formats
from emendo.text.documents import Document, Progress, Sentence
from emendo.text.edits import Correction, Edit, apply_edits

type Folder = str | os.PathLike[str]
type Work = tuple[Document, Sentence | None]
# The engine idles at the end of each batch, so only a stream's first one is small: its results come soon.
FIRST_BATCH, BATCH = 32, 1024


@dataclass(frozen=True)
class _Setup:
    folders: tuple[Path, ...]
    threads: int | None
    beam: int
    device: str

    def engine(self) -> Engine:
        # The embedded model's place is looked up here, since a pickle may be opened on another machine.
        folders = self.folders or (EMBEDDED,)
        exported = [load_description(folder).runtime == "onnx" for folder in folders]
        if exported == [True] and self.beam == 1 and self.device != "cuda":
            return ExportedEngine(folders[0], self.threads)
        with needs_extra("train", "an unexported model, an ensemble, a beam or CUDA"):
            from emendo.models.engine import TorchEngine
        return TorchEngine(folders, self.beam, self.device, self.threads)


class Corrector:
    """Corrects text with the embedded model, a model folder, several as an ensemble, or an engine.

    `level` is "default" or "thorough"; `min_confidence` replaces the level's thresholds with one number.
    No edit touches one of `words`, or has one of the categories in `ignore`.
    A corrector may be shared between threads. Pickled, it carries its settings and loads its model again.
    """

    def __init__(
        self,
        model: Folder | Sequence[Folder] | Engine | None = None,
        threads: int | None = None,
        *,
        level: str = "default",
        min_confidence: float | None = None,
        words: Collection[str] = (),
        ignore: Collection[str] = (),
        beam: int = 1,
        device: str = "auto",
    ) -> None:
        if beam < 1 or (threads is not None and threads < 1):
            raise EmendoError("threads and beam must be at least 1")
        if device not in ("auto", "cpu", "cuda"):
            raise EmendoError(f"unknown device '{device}': choose from auto, cpu, cuda")
        self._selection = Selection(level, min_confidence, words, ignore)
        if isinstance(model, Engine):
            self._load(model)
        else:
            folders = [model] if isinstance(model, str | os.PathLike) else model or []
            self._load(_Setup(tuple(Path(folder).absolute() for folder in folders), threads, beam, device))

    def _load(self, setup: _Setup | Engine) -> None:
        self._setup = setup
        engine = setup.engine() if isinstance(setup, _Setup) else setup
        self.description = engine.description
        self._proposers = dict.fromkeys(LEVELS, CachedProposer(engine))
        if isinstance(engine, ExportedEngine):
            self._proposers["thorough"] = CachedProposer(engine.with_search(THOROUGH))

    def __getstate__(self) -> tuple[_Setup | Engine, Selection]:
        return self._setup, self._selection

    def __setstate__(self, state: tuple[_Setup | Engine, Selection]) -> None:
        setup, self._selection = state
        self._load(setup)

    def with_options(self, **options: Any) -> Self:
        """The same loaded model with another `level`, `min_confidence`, `words` or `ignore`."""
        other = object.__new__(type(self))
        other.__dict__ = self.__dict__ | {"_selection": replace(self._selection, **options)}
        return other

    def correct(self, text: str, format: str = "text") -> Correction:
        (correction,) = self.correct_many([text], format)
        return correction

    def correct_many(self, texts: Iterable[str], format: str = "text") -> Iterator[Correction]:
        """Correct texts lazily and in order, with their sentences batched together."""
        if isinstance(texts, str):
            raise TypeError("correct_many takes several texts; use correct for one")
        size = BATCH if isinstance(texts, Sized) else FIRST_BATCH
        for document, sentence in self._check((_document(text, format) for text in texts), size):
            if sentence is None:
                edits = document.finish()
                yield Correction(apply_edits(document.text, edits), edits)

    def stream(self, text: str, format: str = "text") -> Iterator[Progress]:
        """Correct a long text, handing over its edits as they are found."""
        for document, sentence in self._check([_document(text, format)], FIRST_BATCH):
            yield document.advance(sentence) if sentence else Progress(len(text), document.finish())

    def edits_for(self, sentences: Sequence[str]) -> list[list[Edit]]:
        """The edits to a `Document`'s sentences, for callers that batch several documents themselves."""
        return accepted_edits(
            sentences, self._proposers[self._selection.level], self._selection, self.description
        )

    def _check(self, documents: Iterable[Document], size: int) -> Iterator[Work]:
        """Add edits to the documents. Yields after each sentence, and with None at a document's end."""
        work = (
            (document, sentence)
            for document in documents
            for part in (document.sentences(self.description.language), [None])
            for sentence in part
        )
        while batch := _next_batch(work, size):
            edits = iter(self.edits_for([sentence.text for _, sentence in batch if sentence]))
            for document, sentence in batch:
                if sentence:
                    document.add(sentence, next(edits))
                yield document, sentence
            size = BATCH


def _next_batch(work: Iterator[Work], size: int) -> list[Work]:
    """So many sentences, or so many ends of documents."""
    batch, sentences = [], 0
    for document, sentence in work:
        batch.append((document, sentence))
        sentences += sentence is not None
        if size in (sentences, len(batch) - sentences):
            break
    return batch


def _document(text: str, format: str) -> Document:
    if not isinstance(text, str):
        raise TypeError(f"the text to correct must be a str, not {type(text).__name__}")
    return Document(text, formats.passages(text, format))


@cache
def _shared() -> Corrector:
    return Corrector()


def correct(text: str, format: str = "text") -> Correction:
    """Correct a text with the embedded model, which is loaded at the first call."""
    return _shared().correct(text, format)
