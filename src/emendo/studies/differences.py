"""The sentences on which systems differ, with each version's edits."""

from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from emendo.corpus.m2 import M2Edit, applicable
from emendo.scoring.counts import split_type
from emendo.scoring.errant import WRONG
from emendo.studies.comparison import Comparison, Run, Seed, System


class Mark(NamedTuple):
    """An edit to show. `verdict` is `correct`, `wrong`, `gold`, or empty where edits have no types."""

    start: int
    end: int
    correction: str
    type: str
    verdict: str


class Version(NamedTuple):
    authors: list[str]
    marks: tuple[Mark, ...]


class Disagreement(NamedTuple):
    line: int
    source: str
    types: list[str]  # those on whose edits the systems differ
    references: list[Version]
    versions: list[Version]


def disagreements(comparison: Comparison) -> Iterator[Disagreement]:
    """Runs that wrote the same thing share a version."""
    for line, source in enumerate(comparison.sources):
        marks = [
            {seed: _marks(source, run, line) for seed, run in system.runs.items()}
            for system in comparison.systems
        ]
        if _all_equal([{_changes(version) for version in by_seed.values()} for by_seed in marks]):
            continue
        types = {mark.type for by_seed in marks for version in by_seed.values() for mark in version}
        disputed = [
            name
            for name in sorted(filter(None, types))
            if not _all_equal(
                [{_changes(version, name) for version in by_seed.values()} for by_seed in marks]
            )
        ]
        authors: dict[tuple[Mark, ...], list[str]] = {}
        for system, by_seed in zip(comparison.systems, marks, strict=True):
            for version in dict.fromkeys(by_seed.values()):
                seeds = [seed for seed, other in by_seed.items() if other == version]
                authors.setdefault(version, []).append(_author(system, seeds))
        versions = [Version(names, version) for version, names in authors.items()]
        yield Disagreement(
            line + 1, " ".join(source), disputed, list(_references(comparison, line)), versions
        )


def _all_equal(values: list[set[tuple[object, ...]]]) -> bool:
    return all(value == values[0] for value in values)


def _changes(marks: tuple[Mark, ...], of_type: str | None = None) -> tuple[object, ...]:
    return tuple(mark[:3] for mark in marks if of_type in (None, mark.type))


def _author(system: System, seeds: list[Seed]) -> str:
    return system.name if len(seeds) == len(system.runs) else f"{system.name} ({', '.join(map(str, seeds))})"


def _mark(edit: M2Edit, verdict: str) -> Mark:
    return Mark(edit.start, edit.end, " ".join(edit.alternatives[0]), split_type(edit.type)[1], verdict)


def _marks(source: list[str], run: Run, line: int) -> tuple[Mark, ...]:
    if run.matches is None:
        tokens = run.sentences[line]
        return tuple(
            Mark(step.src_start, step.src_end, " ".join(tokens[step.dest_start : step.dest_end]), "", "")
            for step in Levenshtein.opcodes(source, tokens)
            if step.tag != "equal"
        )
    verdicts = list(run.matches[line].verdicts())
    return tuple(
        _mark(edit, "wrong" if verdict == WRONG else "correct")
        for edit, verdict in sorted(verdicts)
        if not verdict.fn
    )


def _references(comparison: Comparison, line: int) -> Iterator[Version]:
    annotations = comparison.gold[line].annotations if comparison.gold else {}
    for annotator, edits in annotations.items():
        name = f"Reference {annotator}" if len(annotations) > 1 else "Reference"
        yield Version([name], tuple(_mark(edit, "gold") for edit in applicable(edits)))
