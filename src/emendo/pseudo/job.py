"""The back-translation job.

A chunk's pairs depend on the seed and the chunk's number alone, so a job writes the same file however
often it is stopped, and however many processes share it.
"""

import math
from collections.abc import Callable, Sequence
from hashlib import file_digest
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

import torch

from emendo.corpus.pairs import Pair
from emendo.errors import EmendoError
from emendo.models.hardware import choose_device, keep_freed_memory
from emendo.pseudo.calibration import calibrate
from emendo.pseudo.clean import CleanText, count_and_digest
from emendo.pseudo.config import PAPER_BETA, PseudoConfig
from emendo.pseudo.corruption import Corruption
from emendo.pseudo.output import Output, Report
from emendo.pseudo.profile import Profile
from emendo.runtime.description import load_description
from emendo.training.corpora import read_corpus
from emendo.training.processes import Processes, joined

CALIBRATION_SENTENCES = 400

type Progress = Callable[[int, int], None]
"""Told how many sentences are done, and of how many."""


def backtranslate(config: PseudoConfig, out: Path, progress: Progress = lambda *_: None) -> Report:
    """Write pseudo pairs to `out`, going on from where an earlier call was stopped."""
    if config.threads:
        torch.set_num_threads(config.threads)
    keep_freed_memory()
    output = Output(out)
    with joined(choose_device(config.device)) as processes:
        clean = CleanText(config, as_stored := output.format_version == 1)
        corpora = [corpus.as_stored() if as_stored else corpus for corpus in config.learner]
        learner = [pair for corpus in corpora for pair in read_corpus(corpus, Path(), config.seed)]
        if config.learner and all(source == target for source, target in learner):
            raise EmendoError(f"no edited pairs in {', '.join(corpus.path for corpus in config.learner)}")
        settings = _settings(config, clean, learner)
        report = output.earlier(settings)
        if not out.exists():
            corrupt = Corruption(config, learner, processes.device)
            report = report or _plan(config, settings, clean, learner, corrupt)
            processes.wait()
            if processes.leads:
                output.begin(report)
            processes.wait()
            _fill(output, config, clean, corrupt, processes, progress)
        if processes.leads:
            output.tidy()
        processes.wait()
    return output.report()


def _settings(config: PseudoConfig, clean: CleanText, learner: Sequence[Pair]) -> dict[str, Any]:
    return config.model_dump(mode="json", exclude={"exclude", "device", "precision", "threads"}) | {
        "clean": clean.digest,
        "learner": count_and_digest(map("\t".join, learner))[1] if learner else None,
        "models": [_weights_digest(folder) for folder in config.models],
    }


def _weights_digest(folder: Path) -> str:
    digests = [str(checksum) for checksum in load_description(folder).checksums.values()]
    for path in sorted(folder.glob("*.safetensors")):
        with path.open("rb") as file:
            digests.append(file_digest(file, "sha256").hexdigest())
    return count_and_digest(digests)[1]


def _plan(
    config: PseudoConfig,
    settings: dict[str, Any],
    clean: CleanText,
    learner: Sequence[Pair],
    corrupt: Corruption,
) -> Report:
    """The report before any pair is made: the real data's profile, and the strength of the noise."""
    real, strength = Profile.of(learner, corrupt.language), config.strength
    report = Report(settings=settings, real=real if learner else None)
    if strength == "auto":
        report.aim = config.edit_rate or real.edit_rate
        sample = list(clean.sample(CALIBRATION_SENTENCES))
        strength = calibrate(
            lambda tried: corrupt(sample, tried, Random(config.seed)).profile,
            report.aim,
            first=PAPER_BETA if config.temperature is None else 1.0,
        )
    if config.temperature is not None:
        report.temperature = strength
    elif config.models:
        report.beta = strength
    return report


def _fill(
    output: Output,
    config: PseudoConfig,
    clean: CleanText,
    corrupt: Corruption,
    processes: Processes,
    progress: Progress,
) -> None:
    report = output.report()  # The leader's, should another machine's arithmetic have calibrated otherwise.
    strength = report.temperature or report.beta or 0.0
    total = min(config.sample or clean.count, clean.count)
    chunks, sentences = math.ceil(total / config.chunk), clean.sample(total)
    missing = [number for number in range(chunks) if not output.has(number)]
    done, read = chunks - len(missing), 0
    for first in range(0, len(missing), processes.size):
        # Going in rounds, no process waits for another so long that it takes it for dead.
        processes.wait()
        progress(min(total, (done + first) * config.chunk), total)
        for number in missing[first : first + processes.size][processes.rank :: processes.size]:
            skipped = number * config.chunk - read
            chunk = list(islice(sentences, skipped, skipped + config.chunk))
            read += skipped + len(chunk)
            output.add(number, corrupt(chunk, strength, Random(f"{config.seed}/{number}")))
    processes.wait()
    if processes.leads:
        output.join(chunks)
