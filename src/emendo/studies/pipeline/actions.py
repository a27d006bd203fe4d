"""What each kind of step does. They run in a worker, in the store's folder, and print to the step's log."""

import json
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from emendo.corpus.m2 import format_m2, read_m2
from emendo.corpus.nearest import nearest
from emendo.corpus.pairs import Pair
from emendo.errors import EmendoError
from emendo.files import atomic, read_lines, write_bytes
from emendo.models.engine import TorchEngine
from emendo.pseudo.config import PseudoConfig
from emendo.pseudo.job import backtranslate
from emendo.scoring.errant import Errant
from emendo.scoring.gleu import Gleu
from emendo.scoring.inputs import Gold, Text
from emendo.scoring.m2 import M2
from emendo.studies import comparison
from emendo.studies.consistency import consistency
from emendo.studies.pipeline import decoding
from emendo.studies.pipeline.steps import (
    OUTPUT,
    PAGE,
    PAIRS,
    SCORES,
    SOURCES,
    TARGETS,
    Benchmark,
    Compare,
    Decode,
    Prepare,
    Score,
    Scores,
)
from emendo.studies.report import render_report
from emendo.text.tokenized import splits_hyphens
from emendo.training import loop
from emendo.training.config import TrainConfig
from emendo.training.corpora import read_corpus

# Not a system's seed: every reverse model is given the same sentences.
SAMPLE_SEED = 1


def prepare(task: Prepare, folder: Path) -> None:
    corpus, count = task.corpus, 0
    with (
        atomic(folder / SOURCES) as source_draft,
        atomic(folder / TARGETS) as target_draft,
        source_draft.open("wb") as sources,
        target_draft.open("wb") as targets,
    ):
        for source, target in islice(_pairs(task), corpus.first):
            sources.write(f"{source}\n".encode())
            targets.write(f"{target}\n".encode())
            count += 1
    if count < (wanted := corpus.first or corpus.sample or 1):
        raise EmendoError(f"{corpus.path} has {count:,} sentences, and the recipe needs {wanted:,}")
    print(f"{count:,} sentences")


def train(config: TrainConfig, folder: Path) -> None:
    def report(step: int, steps: int, measures: dict[str, float]) -> None:
        if step % config.log_every == 0 or step == steps:
            print(f"step {step}/{steps}", *(f"{name} {value:.3f}" for name, value in measures.items()))

    loop.train(config, folder, report)


def generate(config: PseudoConfig, folder: Path) -> None:
    report = backtranslate(config, folder / PAIRS, lambda done, total: print(f"{done:,}/{total:,} sentences"))
    print(report.model_dump_json(indent=1, exclude={"settings"}))


def decode(task: Decode, folder: Path) -> None:
    outputs = _corrector(task)(_sources(task.benchmark))
    write_bytes(folder / OUTPUT, "".join(f"{line}\n" for line in outputs).encode())


def score(task: Score, folder: Path) -> None:
    metric = _metric(task.benchmark)
    result = comparison.compare(metric, {"output": {0: _output(task)}}, min_count=task.min_count, resamples=1)
    print(result.signature)
    _save(result.systems[0].runs[0].scores, folder)


def measure_consistency(task: Decode, folder: Path) -> None:
    result = consistency(read_m2(task.benchmark.paths[0])[: task.benchmark.first], _corrector(task))
    print(result)
    rate = {} if result.rate is None else {"consistency": result.rate}
    _save(rate | {"consistency:corrected": result.right / max(1, result.swaps)}, folder)


def compare(task: Compare, folder: Path) -> None:
    sections = []
    for dataset, runs in task.datasets:
        systems: dict[str, dict[comparison.Seed, Text]] = {}
        for system, seed, scored in runs:
            systems.setdefault(system, {})[seed] = _output(scored)
        metric = _metric(scored.benchmark)
        sections.append(comparison.compare(metric, systems, dataset=dataset, min_count=scored.min_count))
    write_bytes(folder / PAGE, render_report(sections, task.title, task.sentences).encode())


ACTIONS: dict[str, Callable[[Any, Path], None]] = {
    "prepare": prepare,
    "train": train,
    "generate": generate,
    "decode": decode,
    "score": score,
    "consistency": measure_consistency,
    "compare": compare,
}


def _pairs(task: Prepare) -> Iterable[Pair]:
    if not (task.near and task.corpus.sample):
        return read_corpus(task.corpus, task.root, SAMPLE_SEED)
    whole = partial(read_corpus, task.corpus.model_copy(update={"sample": None}), task.root, SAMPLE_SEED)
    return nearest(whole, chain.from_iterable(map(read_lines, task.near)), task.corpus.sample)


@cache  # ERRANT then parses each source once for all the outputs that this worker scores.
def _metric(benchmark: Benchmark) -> comparison.Metric:
    if benchmark.metric == "gleu":
        source, *references = (
            Text(str(path), read_lines(path)[: benchmark.first]) for path in benchmark.paths
        )
        return Gleu(source, references)
    return Errant(_gold(benchmark)) if benchmark.metric == "errant" else M2(_gold(benchmark))


def _gold(benchmark: Benchmark) -> Text:
    if len(benchmark.paths) > 1:
        raise EmendoError(f"`gold` matches {len(benchmark.paths)} files, and should name one")
    path, first = benchmark.paths[0], benchmark.first
    return Text(str(path), format_m2(read_m2(path)[:first]).split("\n") if first else read_lines(path))


def _sources(benchmark: Benchmark) -> list[str]:
    """Without the metric, since ERRANT would load spaCy into every worker that decodes."""
    if benchmark.metric == "gleu":
        return [" ".join(line.split()) for line in read_lines(benchmark.paths[0])[: benchmark.first]]
    return [" ".join(tokens) for tokens in Gold(_gold(benchmark)).sources]


def _corrector(task: Decode) -> Callable[[list[str]], list[str]]:
    split_hyphens = splits_hyphens("\n".join(_sources(task.benchmark)))
    engine = TorchEngine(task.models, task.beam, task.device)
    return partial(decoding.decode, engine, split_hyphens=split_hyphens)


def _output(task: Score) -> Text:
    # A poor model may write any byte, which would make a general reader take the file for a binary one.
    return Text(str(task.output), task.output.read_bytes().decode().split("\n")[:-1])


def _save(scores: Scores, folder: Path) -> None:
    write_bytes(folder / SCORES, json.dumps(scores, indent=1).encode() + b"\n")
