"""Systems side by side on one test set: seeds, significance and error types."""

import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from emendo.corpus.m2 import M2Sentence
from emendo.errors import EmendoError
from emendo.scoring.counts import Counts, split_type, total
from emendo.scoring.errant import Errant, Match, choose, pair_up, score_matches
from emendo.scoring.extraction import Extractor
from emendo.scoring.gleu import Gleu, gleu
from emendo.scoring.inputs import Input, Sentences, Text, load, split_parallel
from emendo.scoring.m2 import M2
from emendo.scoring.significance import Difference, Interval, bootstrap_errors, difference, interval

type Metric = M2 | Errant | Gleu
type Seed = int | str
ENSEMBLE = "ensemble"  # the seed of a run that is reported beside the mean, not in it


class Spread(NamedTuple):
    """The mean over seeds, and their sample standard deviation if there are several."""

    mean: float
    std: float | None


@dataclass(frozen=True)
class Run:
    """One output. `scores` has `precision`, `recall` and `f`, or `gleu`; and `f:DET` and so on."""

    sentences: Sentences
    scores: dict[str, float]
    matches: list[Match] | None


@dataclass(frozen=True)
class System:
    name: str
    runs: dict[Seed, Run]
    interval: Interval
    difference: Difference | None  # None for the baseline

    @property
    def seeds(self) -> list[Run]:
        return [run for seed, run in self.runs.items() if seed != ENSEMBLE]

    def spread(self, measure: str) -> Spread:
        values = [run.scores[measure] for run in self.seeds]
        return Spread(statistics.fmean(values), statistics.stdev(values) if len(values) > 1 else None)


@dataclass(frozen=True)
class Comparison:
    dataset: str
    signature: str
    measures: list[str]  # the last is the one that is tested
    beta: float
    resamples: int
    systems: list[System]  # the baseline first
    gold: list[M2Sentence] | None
    sources: Sentences
    types: dict[str, float]  # the frequent ones, with their occurrences for each annotator
    min_count: int

    @property
    def headline(self) -> str:
        return self.measures[-1]


def compare(
    metric: Metric,
    systems: Mapping[str, Mapping[Seed, Input]],
    *,
    dataset: str = "test set",
    baseline: str | None = None,
    extractor: Extractor | None = None,
    min_count: int = 100,
    resamples: int = 1000,
    seed: int = 0,
) -> Comparison:
    """Score each system's output for each seed, and test it against the baseline, by default the first.

    Error types are reported if there is an `extractor`, or if the metric is ERRANT, which has its own.
    """
    names = _baseline_first(systems, baseline)
    if resamples < 1:
        raise EmendoError(f"the bootstrap needs at least one resample, not {resamples}")
    source_name, sources = (
        (metric.source.name, metric.sources)
        if isinstance(metric, Gleu)
        else (metric.gold.name, metric.gold.sources)
    )
    beta = 0.5 if isinstance(metric, Gleu) else metric.beta
    keys = [(name, run) for name in names for run in systems[name]]
    texts = [load(systems[name][run], f"output of {name}") for name, run in keys]
    outputs = [split_parallel(text, sources, source_name) for text in texts]

    gold, types = None, {}
    matches: Sequence[list[Match] | None] = [None] * len(keys)
    if extractor := metric.extractor if isinstance(metric, Errant) else extractor:
        # All outputs at once: each source is parsed once, and so is a correction that several runs share.
        proposed = extractor.extract(
            sources, [(text.name, out) for text, out in zip(texts, outputs, strict=True)]
        )
        gold = _typed_gold(metric, extractor)
        types = _frequent_types(gold, min_count)
        matches = [choose(pair_up(_annotator(proposed, run), gold), beta) for run in range(len(keys))]

    scores, stats = zip(*(_measure(metric, text) for text in texts), strict=True)
    measures = list(scores[0])
    runs = [
        Run(output, score | _type_scores(match or [], types, beta), match)
        for output, score, match in zip(outputs, scores, matches, strict=True)
    ]
    headline = gleu if isinstance(metric, Gleu) else lambda totals: Counts(*totals).f(beta)
    run_errors = bootstrap_errors(stats, headline, resamples, seed)
    values, errors = {}, {}
    for name in names:
        seeds = [i for i, (owner, run) in enumerate(keys) if owner == name and run != ENSEMBLE]
        values[name] = statistics.fmean(scores[i][measures[-1]] for i in seeds)
        errors[name] = run_errors[seeds].mean(axis=0)
    base = names[0]
    results = [
        System(
            name,
            {run: result for (owner, run), result in zip(keys, runs, strict=True) if owner == name},
            interval(values[name], errors[name]),
            None if name == base else difference(values[name] - values[base], errors[name] - errors[base]),
        )
        for name in names
    ]
    return Comparison(
        dataset, metric.signature, measures, beta, resamples, results, gold, sources, types, min_count
    )


def _baseline_first(systems: Mapping[str, Mapping[Seed, Input]], baseline: str | None) -> list[str]:
    if not systems:
        raise EmendoError("there are no systems to compare")
    for name, runs in systems.items():
        if not runs.keys() - {ENSEMBLE}:
            raise EmendoError(f"the system {name} has no output of a single seed")
    if baseline is not None and baseline not in systems:
        raise EmendoError(f"the baseline {baseline} is not one of the systems: {', '.join(systems)}")
    return sorted(systems, key=lambda name: name != baseline)


def _measure(metric: Metric, text: Text) -> tuple[dict[str, float], ArrayLike]:
    """An output's scores, and the statistics of each sentence that the bootstrap resamples."""
    if isinstance(metric, Gleu):
        by_reference = metric.sentence_stats(text)
        return {"gleu": metric.corpus_score(by_reference).gleu}, np.mean(by_reference, axis=1)
    counts = metric.sentence_counts(text)
    overall = total(counts)
    return {"precision": overall.precision, "recall": overall.recall, "f": overall.f(metric.beta)}, counts


def _typed_gold(metric: Metric, extractor: Extractor) -> list[M2Sentence]:
    if isinstance(metric, Gleu):
        return extractor.extract(
            metric.sources, [("the reference", reference) for reference in metric.references]
        )
    return metric.gold.sentences if metric.gold.has_errant_types else extractor.retype(metric.gold.sentences)


def _annotator(sentences: list[M2Sentence], annotator: int) -> list[M2Sentence]:
    return [M2Sentence(tokens, {annotator: annotations[annotator]}) for tokens, annotations in sentences]


def _frequent_types(gold: list[M2Sentence], min_count: int) -> dict[str, float]:
    """Counted in the gold alone, so that the rows of the table do not depend on the systems in it."""
    annotators = len({annotator for sentence in gold for annotator in sentence.annotations})
    edits = (edit for sentence in gold for edits in sentence.annotations.values() for edit in edits)
    counts = Counter(split_type(edit.type)[1] for edit in edits if edit.type != "UNK")
    return {
        name: count / annotators for name, count in sorted(counts.items()) if count >= min_count * annotators
    }


def _type_scores(matches: list[Match], types: Mapping[str, float], beta: float) -> dict[str, float]:
    by_type = score_matches(matches).by_type
    return {f"f:{name}": by_type.get(name, Counts()).f(beta) for name in types}
