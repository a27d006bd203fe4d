"""Typed edits from parallel text, with no sentence parsed or aligned twice."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from emendo.corpus.m2 import M2Edit, M2Sentence, applicable, apply_edits
from emendo.errors import EmendoError, needs_extra
from emendo.scoring.inputs import Input, Sentences, check_size, load, split_parallel, split_source
from emendo.scoring.parses import Parse, ParseCache, Words

MODEL = "en_core_web_sm"
MAX_CELLS = 250_000
JOBS_A_CHUNK = 128
CHUNKS_A_PROCESS = 3  # with fewer, loading spaCy again takes longer than the process saves

type Span = tuple[int, int, int, int]  # start and end in the source, then in the target


class Target(NamedTuple):
    """A correction. Where its edits' spans are already known, they only need their types."""

    tokens: Words
    spans: tuple[Span, ...] | None = None


class Job(NamedTuple):
    source: Words
    parse: Parse | None
    targets: list[Target]


class Outcome(NamedTuple):
    parse: Parse
    edits: list[list[M2Edit]]


class Extractor:
    """ERRANT's annotator. It remembers every pair that it has seen, so a sweep pays only for new sentences.

    With `processes` above 1 the calling script needs the usual `if __name__ == "__main__"` guard.
    `cache` is a file in which parsed sources outlive the process.
    """

    def __init__(self, processes: int = 1, cache: Path | None = None) -> None:
        self.versions = installed_versions()
        self.processes = processes
        self._cache = ParseCache(cache, repr(self.versions)) if cache else None
        self._parses: dict[Words, Parse] = {}
        self._edits: dict[tuple[Words, Target], list[M2Edit]] = {}

    def annotate(self, source: Input, corrections: Sequence[Input]) -> list[M2Sentence]:
        """Typed M2 from parallel text, with one annotator for each of the corrections."""
        original = load(source, "source")
        sources = split_source(original)
        texts = [load(correction, "correction") for correction in corrections]
        return self.extract(
            sources, [(text.name, split_parallel(text, sources, original.name)) for text in texts]
        )

    def extract(self, sources: Sentences, corrections: Sequence[tuple[str, Sentences]]) -> list[M2Sentence]:
        """The same from tokens; each correction comes with the name that errors give it."""
        for name, sentences in corrections:
            check_size(name, sentences, sources, MAX_CELLS)
        return self._typed(
            (source, {i: Target(tuple(sentences[line])) for i, (_, sentences) in enumerate(corrections)})
            for line, source in enumerate(sources)
        )

    def retype(self, sentences: Iterable[M2Sentence]) -> list[M2Sentence]:
        """Give gold edits ERRANT's types. They are trimmed of unchanged ends, but not aligned anew."""
        return self._typed(
            (tokens, {annotator: _with_spans(tokens, edits) for annotator, edits in annotations.items()})
            for tokens, annotations in sentences
        )

    def _typed(self, sentences: Iterable[tuple[list[str], dict[int, Target]]]) -> list[M2Sentence]:
        rows = [(tuple(tokens), targets) for tokens, targets in sentences]
        self._learn((source, target) for source, targets in rows for target in targets.values())
        return [
            M2Sentence(list(source), {i: list(self._edits[source, target]) for i, target in targets.items()})
            for source, targets in rows
        ]

    def _learn(self, pairs: Iterable[tuple[Words, Target]]) -> None:
        new: dict[Words, list[Target]] = {}
        for source, target in dict.fromkeys(pairs):
            if target.tokens == source:
                self._edits[source, target] = []
            elif (source, target) not in self._edits:
                new.setdefault(source, []).append(target)
        if self._cache:
            self._parses |= self._cache.get(new.keys() - self._parses.keys())
        jobs = [Job(source, self._parses.get(source), targets) for source, targets in new.items()]
        for job, outcome in zip(jobs, self._run(jobs), strict=True):
            self._parses[job.source] = outcome.parse
            for target, edits in zip(job.targets, outcome.edits, strict=True):
                self._edits[job.source, target] = edits
        if self._cache:
            self._cache.put({job.source: self._parses[job.source] for job in jobs if job.parse is None})

    def _run(self, jobs: list[Job]) -> Iterator[Outcome]:
        chunks = [jobs[start : start + JOBS_A_CHUNK] for start in range(0, len(jobs), JOBS_A_CHUNK)]
        workers = min(self.processes, len(chunks) // CHUNKS_A_PROCESS)
        if workers < 2:
            for chunk in chunks:
                yield from _annotate(chunk)
        else:
            with ProcessPoolExecutor(workers, get_context("spawn"), _start_worker) as pool:
                for outcomes in pool.map(_annotate, chunks):
                    yield from outcomes


def installed_versions() -> dict[str, str]:
    """The versions that ERRANT's results depend on, read without the second or more that importing takes."""
    with needs_extra("errant", "ERRANT"):
        versions = {name: version(name) for name in ("errant", "spacy")}
    if not find_spec(MODEL):
        raise EmendoError(
            f"ERRANT needs spaCy's English model: run {sys.executable} -m spacy download {MODEL}"
        )
    return {**versions, MODEL: version(MODEL)}


def _with_spans(tokens: list[str], edits: list[M2Edit]) -> Target:
    spans, growth = [], 0
    for edit in applicable(edits):
        length = len(edit.alternatives[0])
        spans.append((edit.start, edit.end, edit.start + growth, edit.start + growth + length))
        growth += length - (edit.end - edit.start)
    return Target(tuple(apply_edits(tokens, edits)), tuple(spans))


def _start_worker() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the workers already fill the cores
    # spaCy imports torch wherever it is installed, which doubles its start; this model never uses it.
    sys.modules.setdefault("torch", None)  # type: ignore[arg-type]


def _annotate(jobs: list[Job]) -> list[Outcome]:
    from emendo.scoring.annotator import annotate

    return annotate(jobs)
