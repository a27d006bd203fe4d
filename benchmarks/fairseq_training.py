"""Training to the same dev loss as fairseq, on one thread. Prints a Markdown table.

    python benchmarks/fairseq_training.py --data DATA --fairseq-python FAIRSEQ_VENV/bin/python

Both train one Transformer shape on the same BPE units of W&I, with the same optimiser, schedule, batch size,
dropout and label smoothing. fairseq takes a fixed number of steps; Emendo trains until its exact dev loss is
as low. The time is the CPU time of the training steps alone. fairseq trains in bf16 only on a TPU.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from emendo.models.hardware import has_bf16, keep_freed_memory
from emendo.training.config import TrainConfig
from emendo.training.dataset import Dataset
from emendo.training.processes import Processes
from emendo.training.start import starting_model
from emendo.training.trainer import Trainer

VOCABULARY, WIDTH, HIDDEN, HEADS, LAYERS = 8000, 256, 1024, 4, 3
BATCH_TOKENS, RATE, WARMUP, DROPOUT, SMOOTHING = 2048, 1e-3, 10, 0.1, 0.1
SOFTMAX_TOKENS, DEV_EVERY, SPEED_STEPS = 1000, 4, 6
SHAPES = {
    "transformer": {"hidden": HIDDEN, "heads": HEADS, "pre_norm": True},
    "cnn": {"hidden": WIDTH},
    "lstm": {},
}
CPU = torch.device("cpu")

# fairseq's own command, with a clock around its training step.
TIMED_FAIRSEQ = """
import json, time, torch
from fairseq.trainer import Trainer
from fairseq_cli.train import cli_main

def timed(trainer, samples, step=Trainer.train_step):
    start = time.process_time()
    output = step(trainer, samples)
    print(json.dumps({"seconds": time.process_time() - start, "tokens": samples[0]["ntokens"]}))
    return output

torch.set_num_threads(1)
Trainer.train_step = timed
cli_main()
"""


class Run(NamedTuple):
    steps: list[tuple[float, int]]
    """Each step's seconds and target tokens."""
    dev_loss: float | None = None

    @property
    def seconds(self) -> float:
        return sum(seconds for seconds, _ in self.steps)

    @property
    def speed(self) -> float:
        """Without the first step, which allocates."""
        seconds, tokens = np.sum(self.steps[1:], 0)
        return tokens / seconds


def new_trainer(options: argparse.Namespace, architecture: str, precision: str, folder: Path) -> Trainer:
    steps = 2 * options.steps
    shape = {"width": WIDTH, "encoder_layers": LAYERS, "decoder_layers": LAYERS, **SHAPES[architecture]}
    config = TrainConfig(
        data=options.data,
        seed=options.seed,
        steps=steps,
        batch_tokens=BATCH_TOKENS,
        precision="auto" if precision == "bf16" else "fp32",
        model={"start": f"{architecture}-base", "shape": shape, "dropout": DROPOUT},
        vocabulary={"size": VOCABULARY},
        optimizer={"rate": RATE, "warmup": WARMUP / steps, "decay": "none"},
        loss={"label_smoothing": SMOOTHING, "softmax_tokens": SOFTMAX_TOKENS},
        train=[{"path": "wi_locness/json/B.train.json"}],
        dev=[{"path": "wi_locness/json/B.dev.json", "sample": 150}],
    )
    torch.manual_seed(options.seed)
    return Trainer(config, starting_model(config), folder, Processes(CPU))


def run_emendo(trainer: Trainer, goal: float | None) -> Run:
    """Train down to the dev loss `goal`; without one, just long enough to time it."""
    steps, dev_loss = [], None
    for step, batches in enumerate(trainer.batches(), 1):
        start = time.process_time()
        trainer.update(step, trainer.backward(step, batches))
        steps.append((time.process_time() - start, trainer.data.target_tokens(batches[0])))
        if goal is None and step == SPEED_STEPS:
            break
        if goal and step % DEV_EVERY == 0:
            dev_loss = trainer.exact_loss(step, trainer.dev, trainer.dev.once())
            if dev_loss <= goal:
                break
    return Run(steps, dev_loss)


def write_for_fairseq(data: Dataset, split: str, folder: Path) -> None:
    """Token numbers as words, without the end token, which fairseq adds."""
    batches = [data.batch(pairs, CPU) for pairs in data.once()]
    for side, rows in {"s": (b.sources() for b in batches), "t": (b.targets() for b in batches)}.items():
        lines = (" ".join(map(str, row[:-1])) + "\n" for batch in rows for row in batch)
        (folder / f"{split}.s-t.{side}").write_text("".join(lines))
        (folder / f"dict.{side}.txt").write_text("".join(f"{token} 1\n" for token in range(3, VOCABULARY)))


def run_fairseq(options: argparse.Namespace, folder: Path) -> Run:
    sizes = f"layers {LAYERS}", f"embed-dim {WIDTH}", f"ffn-embed-dim {HIDDEN}", f"attention-heads {HEADS}"
    shape = " ".join(f"--{s}-{size}" for s in ("encoder", "decoder") for size in (*sizes, "normalize-before"))
    flags = f"""
        -s s -t t --dataset-impl raw --cpu --num-workers 0 --no-save --log-format json --seed {options.seed}
        --arch transformer {shape} --share-all-embeddings --dropout {DROPOUT} --max-update {options.steps}
        --max-tokens {BATCH_TOKENS} --required-batch-size-multiple 1 --validate-interval 1000
        --criterion label_smoothed_cross_entropy --label-smoothing {SMOOTHING} --clip-norm 1
        --optimizer adam --adam-betas (0.9,0.98) --lr {RATE} --lr-scheduler fixed --warmup-updates {WARMUP}
    """
    command = [options.fairseq_python, "-c", TIMED_FAIRSEQ, folder, *flags.split(), "--save-dir", folder]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stderr)
    printed = (result.stdout + result.stderr).splitlines()
    timed = [json.loads(line) for line in printed if line.startswith('{"seconds"')]
    losses = [json.loads(line[line.index("{") :]) for line in printed if '"valid_nll_loss"' in line]
    nats = float(losses[-1]["valid_nll_loss"]) * math.log(2)
    return Run([(step["seconds"], step["tokens"]) for step in timed], nats)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", default="data", help="the folder that holds wi_locness/")
    parser.add_argument("--fairseq-python", required=True, help="the Python that has fairseq 0.12.2")
    parser.add_argument("--steps", type=int, default=80, help="fairseq's steps, which set the dev loss")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(1)
    keep_freed_memory()
    precisions = ["fp32", "bf16"] if has_bf16(CPU) else ["fp32"]

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        trainer = new_trainer(options, "transformer", "fp32", folder)
        write_for_fairseq(trainer.data, "train", folder)
        write_for_fairseq(trainer.dev, "valid", folder)
        fairseq = run_fairseq(options, folder)

        def show(system: str, precision: str, run: Run) -> None:
            cells = [system, precision, f"{run.speed:,.0f}", f"{run.speed / fairseq.speed:.2f}x"]
            if run.dev_loss is not None:
                ratio = (
                    f"{fairseq.seconds / run.seconds:.2f}x" if run.dev_loss <= fairseq.dev_loss else "missed"
                )
                cells += [str(len(run.steps)), f"{run.dev_loss:.3f}", f"{run.seconds:.1f}", ratio]
            print("|", " | ".join(cells + [""] * (8 - len(cells))), "|", flush=True)

        print("| system | precision | target tokens a second | beside fairseq ", end="")
        print("| steps | dev loss | seconds | speed to that loss |\n|---|---|--:|--:|--:|--:|--:|--:|")
        show("fairseq Transformer", "fp32", fairseq)
        for architecture, title in zip(SHAPES, ("Transformer", "CNN", "LSTM"), strict=True):
            for precision in precisions:
                goal = fairseq.dev_loss if architecture == "transformer" else None
                run = run_emendo(new_trainer(options, architecture, precision, folder), goal)
                show(f"Emendo {title}", precision, run)


if __name__ == "__main__":
    main()
