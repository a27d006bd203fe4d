"""Time Emendo's scorers against the reference programs, as whole commands, and print a Markdown table.

    python benchmarks/scorers.py --data DIR --m2 "python2 m2scorer.py" --gleu "python2 gleu.py"

A peer whose command is not given is left out. ERRANT's own commands come with the `errant` extra.
"""

import argparse
import compileall
import json
import os
import platform
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import emendo
from emendo.corpus.m2 import read_m2
from emendo.files import read_lines

M2_OUTPUTS = {
    "Harper": "system_outputs/harper-american.conll14.txt",
    "CAMB": "conll14/official_submissions/CAMB",
    "T5-11B": "system_outputs/T5-11B.conll14.txt",
}
ERRANT_OUTPUTS = {
    "Harper": "system_outputs/harper-american.bea-dev.txt",
    "T5-11B": "system_outputs/T5-11B.bea-dev.txt",
}
GLEU_OUTPUT = "system_outputs/uedin-restricted.jfleg-test.txt"
REPEAT_SECONDS, MAX_RUNS = 3, 7
STALL_SECONDS = 10

type Command = Sequence[str | Path]


class Timing(NamedTuple):
    seconds: float
    output: str | None  # None if the command was stopped


def measure(*commands: Command, limit: float | None = None) -> Timing:
    """The median wall time of the commands run one after another; slow ones are run only once."""
    times: list[float] = []
    while sum(times) < REPEAT_SECONDS and len(times) < MAX_RUNS:
        start = time.perf_counter()
        try:
            results = [
                subprocess.run(command, capture_output=True, text=True, check=True, timeout=limit)
                for command in commands
            ]
        except subprocess.TimeoutExpired as stall:
            return Timing(stall.timeout, None)
        times.append(time.perf_counter() - start)
    return Timing(statistics.median(times), results[-1].stdout)


def measure_emendo(*arguments: str | Path) -> tuple[float, dict[str, float]]:
    seconds, output = measure([sys.executable, "-m", "emendo", "score", *arguments, "--json"])
    return seconds, json.loads(output or "")


def row(task: str, seconds: float, name: str, peer: Timing | None, expected: str) -> str:
    """`expected` is Emendo's result as the peer would print it."""
    cells = [""] * 4
    if peer:
        over, same = (
            ("over ", "") if peer.output is None else ("", "yes" if expected in peer.output else "NO")
        )
        cells = [name, f"{over}{peer.seconds:.2f}", f"{over}{peer.seconds / seconds:.1f}×", same]
    return f"| {' | '.join([task, f'{seconds:.2f}', *cells])} |"


def write_lines(path: Path, lines: Sequence[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def m2_rows(data: Path, scratch: Path, peers: dict[str, Command]) -> Iterator[str]:
    gold = data / "conll14/official-2014.combined.m2"
    lines = read_lines(data / M2_OUTPUTS["CAMB"])
    line = next(number for number, text in enumerate(lines) if len(text.split()) >= 25)
    tokens = lines[line].split()
    tokens[8:12] *= 60
    looped = write_lines(scratch / "looped", [*lines[:line], " ".join(tokens), *lines[line + 1 :]])
    shifted = write_lines(scratch / "shifted", [*lines[1:], ""])
    tasks = [
        *((name, data / path, None) for name, path in M2_OUTPUTS.items()),
        ("CAMB with a phrase looped 60 times", looped, STALL_SECONDS),
        ("CAMB shifted by a line", shifted, STALL_SECONDS),
    ]
    for task, hypothesis, limit in tasks:
        seconds, score = measure_emendo("m2", hypothesis, "--gold", gold)
        expected = "Precision   : {precision:.4f}\nRecall      : {recall:.4f}".format(**score)
        for name, command in peers.items() or [("", [])]:
            peer = measure([*command, hypothesis, gold], limit=limit) if command else None
            yield row(f"M², {task}", seconds, name, peer, expected)


def gleu_rows(data: Path, command: Command | None) -> Iterator[str]:
    hypothesis, source = data / GLEU_OUTPUT, data / "jfleg/test.src"
    references = sorted(data.glob("jfleg/test.ref?"))
    seconds, score = measure_emendo(
        "gleu", hypothesis, "--source", source, *(f"--ref={r}" for r in references)
    )
    peer = measure([*command, "--hyp", hypothesis, "-s", source, "-r", *references]) if command else None
    yield row("GLEU, UEdin", seconds, "JFLEG's script", peer, f"{score['gleu']:.6f}")


def errant_rows(data: Path, scratch: Path) -> Iterator[str]:
    gold, edits = data / "wi_locness/m2/ABCN.dev.gold.bea19.m2", scratch / "edits.m2"
    source = write_lines(scratch / "source", [sentence.source for sentence in read_m2(gold)])
    scripts = Path(sys.executable).parent
    for name, path in ERRANT_OUTPUTS.items():
        peer = measure(
            [scripts / "errant_parallel", "-orig", source, "-cor", data / path, "-out", edits],
            [scripts / "errant_compare", "-hyp", edits, "-ref", gold],
        )
        arguments: Command = ["errant", data / path, "--gold", gold]
        cold = measure_emendo(*arguments, "--no-cache")
        measure_emendo(*arguments)  # fills the cache
        for state, (seconds, score) in {
            "no cache": cold,
            "sources cached": measure_emendo(*arguments),
        }.items():
            expected = "{tp}\t{fp}\t{fn}".format(**score)
            yield row(
                f"ERRANT, {name}, {state}", seconds, "`errant_parallel` + `errant_compare`", peer, expected
            )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora and system outputs")
    parser.add_argument("--m2", type=shlex.split, help="the command of the official M² scorer")
    parser.add_argument("--m2-fork", type=shlex.split, help="the command of m2scorer_python3_fast")
    parser.add_argument("--gleu", type=shlex.split, help="the command of JFLEG's gleu.py")
    parser.add_argument("--only", choices=["m2", "gleu", "errant"], help="time one metric")
    options = parser.parse_args()
    peers = {name: run for name, run in {"official": options.m2, "fast fork": options.m2_fork}.items() if run}
    compileall.compile_dir(
        Path(emendo.__file__).parent, quiet=1
    )  # as pip does, but not for an editable install

    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| task | Emendo, s | peer | peer, s | ratio | same score |\n|---|--:|---|--:|--:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        metrics = {
            "m2": m2_rows(options.data, Path(scratch), peers),
            "gleu": gleu_rows(options.data, options.gleu),
            "errant": errant_rows(options.data, Path(scratch)),
        }
        for metric in [options.only] if options.only else metrics:
            for line in metrics[metric]:
                print(line, flush=True)


if __name__ == "__main__":
    main()
