"""What adversarial training adds to a step, and a large corpus to memory. Prints two Markdown tables.

python benchmarks/training_costs.py --data DATA
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import torch

from emendo.models.hardware import keep_freed_memory
from emendo.training.config import CorpusConfig, TrainConfig
from emendo.training.corpora import read_corpus
from emendo.training.processes import Processes
from emendo.training.start import starting_model
from emendo.training.trainer import Trainer

CORPUS = CorpusConfig(path="wi_locness/json/B.train.json")
OBJECTIVES = {
    "plain": {},
    "LPM": {"perturbation": {"method": "lpm"}},
    "FGSM": {"perturbation": {"method": "fgsm"}},
    "GAN": {"gan": {"warmup": 0}},
}
WARM_STEPS, TIMED_STEPS = 2, 20
PAPERS_PAIRS = 18_000_000
LARGE_RUN = """
steps = 20
model = { start = "transformer-small" }
vocabulary = { from_train = false, text = [{ path = "once.tsv" }] }
train = [{ path = "large.tsv" }]
"""


def step_seconds(preset: str, folder: Path) -> dict[str, float]:
    """Each objective's CPU time for the same batches. They take turns, so a busy machine slows them alike."""
    trainers = {}
    for name, objective in OBJECTIVES.items():
        config = TrainConfig(
            data=str(folder),
            steps=WARM_STEPS + TIMED_STEPS,
            model={"start": preset},
            vocabulary={"size": 4000},
            loss={"softmax_tokens": 1000},
            train=[{"path": "once.tsv", "sample": 3000}],
            **objective,
        )
        trainers[name] = Trainer(config, starting_model(config), folder, Processes(torch.device("cpu")))
    seconds = dict.fromkeys(trainers, 0.0)
    for step, batches in enumerate(trainers["plain"].batches(), 1):
        # Kernels are built when a shape is first met, which the first in line would pay for alone.
        trainers["plain"].backward(step, batches)
        trainers["plain"].network.zero_grad()
        for name, trainer in trainers.items():
            start = time.process_time()
            trainer.update(step, trainer.backward(step, batches, compare=step % config.log_every == 0))
            seconds[name] += (time.process_time() - start) / TIMED_STEPS * (step > WARM_STEPS)
    return seconds


def peak_memory(lines: list[str], pairs: int, folder: Path) -> tuple[float, float]:
    """The peak MB and the seconds of `emendo train` on a corpus of `pairs`, which repeats `lines`."""
    with (folder / "large.tsv").open("w", encoding="utf-8") as corpus:
        corpus.writelines(islice(cycle(lines), pairs))
    (folder / "large.toml").write_text(LARGE_RUN)
    start = time.perf_counter()
    command = [sys.executable, "-m", "emendo", "train", "large.toml", "--out", f"run{pairs}"]
    _, status, usage = os.wait4(subprocess.Popen(command, cwd=folder).pid, 0)
    if status:
        sys.exit("emendo train failed")
    unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_maxrss * unit / 1e6, time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, default="data", help="the folder that holds wi_locness/")
    parser.add_argument("--presets", nargs="*", default=["transformer-small", "cnn-small", "lstm-small"])
    parser.add_argument("--pairs", nargs="*", type=int, default=[100_000, 2_000_000])
    options = parser.parse_args()
    lines = [f"{source}\t{target}\n" for source, target in read_corpus(CORPUS, options.data, seed=1)]

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "once.tsv").write_text("".join(lines), encoding="utf-8")
        # Memory comes first: a child's peak is never less than its parent's size when it started.
        peaks = {pairs: peak_memory(lines, pairs, folder) for pairs in options.pairs}
        if peaks:
            print("| pairs | peak memory | time to read them and take 20 steps |\n|--:|--:|--:|")
        for pairs, (megabytes, seconds) in peaks.items():
            print(f"| {pairs:,} | {megabytes:,.0f} MB | {seconds:.0f} s |")
        if len(peaks) > 1:
            small, large = min(peaks), max(peaks)
            slope = (peaks[large][0] - peaks[small][0]) / (large - small)
            estimate = peaks[large][0] + slope * (PAPERS_PAIRS - large)
            print(f"| {PAPERS_PAIRS:,}, extrapolated | {estimate:,.0f} MB | |")

        torch.set_num_threads(1)
        keep_freed_memory()
        if options.presets:
            print("\n| model | plain step | LPM | FGSM | GAN |\n|---|--:|--:|--:|--:|")
        for preset in options.presets:
            plain, *others = step_seconds(preset, folder).values()
            print(f"| {preset} | {plain * 1000:.0f} ms |", *(f"{other / plain:.2f}x |" for other in others))


if __name__ == "__main__":
    main()
