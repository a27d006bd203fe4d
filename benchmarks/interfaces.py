"""Time each feature through each interface, on a usual input and on ten times as much, with peak memory.

    python benchmarks/interfaces.py DATA [--only WORD]

Every cell is a new process. The command's time includes its start; the others' is that of the call alone.
Needs a POSIX system and the `dev` extra.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from urllib.request import urlopen

from workloads import FEATURES, Call, Feature, essay, write_inputs

import emendo

SCALES = 1, 10
COMMAND = [sys.executable, "-m", "emendo"]
TIMED = "{}\nimport time\nstart = time.perf_counter()\n{}\nprint(time.perf_counter() - start)"

type Cost = tuple[float, float]
"""Seconds and megabytes."""


def started(arguments: list[str], folder: Path) -> subprocess.Popen:
    # An empty cache, so that no cell gains from the parses of the one before.
    environment = os.environ | {"XDG_CACHE_HOME": tempfile.mkdtemp(dir=folder)}
    with (folder / "log.txt").open("wb") as log:
        return subprocess.Popen(arguments, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=log)


def peak_memory(process: subprocess.Popen, folder: Path) -> float:
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) > ("check" in process.args):
        sys.exit((folder / "log.txt").read_text())
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 976.6)


def by_command(arguments: str, folder: Path) -> Cost:
    start, process = time.perf_counter(), started([*COMMAND, *arguments.split()], folder)
    process.stdout.read()
    megabytes = peak_memory(process, folder)
    return time.perf_counter() - start, megabytes


def by_python(call: Call, folder: Path) -> Cost:
    process = started([sys.executable, "-c", TIMED.format(*call)], folder)
    printed, megabytes = process.stdout.read(), peak_memory(process, folder)
    return float(printed.split()[-1]), megabytes


def by_http(form: str, folder: Path) -> Cost:
    server = started([*COMMAND, "serve", "--port", "0"], folder)
    try:
        address = server.stdout.readline().split()[-1].decode()
        urlopen(f"{address}/v2/healthcheck").read()
        start = time.perf_counter()
        urlopen(f"{address}/v2/check", (folder / form).read_bytes()).read()
        seconds = time.perf_counter() - start
    finally:
        server.terminate()
    return seconds, peak_memory(server, folder)


def interfaces(feature: Feature) -> dict[str, Callable[[Path], Cost]]:
    ways = {"command": by_command, "Python": by_python, "HTTP": by_http}
    return {name: partial(way, job) for (name, way), job in zip(ways.items(), feature, strict=True) if job}


def print_around_the_model(text: str) -> None:
    from emendo.runtime.description import EMBEDDED
    from emendo.runtime.exported import ExportedEngine

    class TimedEngine(ExportedEngine):
        def _drain(self, *arguments):
            start = time.perf_counter()
            super()._drain(*arguments)
            spans.append((start, time.perf_counter()))

    engine, spans = TimedEngine(EMBEDDED), []
    engine._one_thread_graphs()  # Loading the model is no part of either figure.
    corrector, times = emendo.Corrector(engine), [time.perf_counter()]
    corrector.correct(text)
    times.append(time.perf_counter())
    idle, reached = 0.0, times[0]  # The workers' spans overlap.
    for start, end in [*sorted(spans), (times[1], times[1])]:
        idle, reached = idle + max(start - reached, 0), max(reached, end)
    outside = idle / (times[1] - times[0])
    corrector.correct(text.replace(" the ", " teh ", 1))
    again = time.perf_counter() - times[1]
    print(f"\nOf the time for 5,000 words, {outside:.0%} is spent outside the model.")
    print(f"Checking them again with one word changed takes {1000 * again:.0f} ms.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", default="", help="time the features that have this in their names")
    args = parser.parse_args()
    print("| feature | through | usual | ten times | growth | peak memory |\n|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as root:
        # A child's peak memory is never less than its parent's, so this process stays small.
        with ProcessPoolExecutor(1) as helper:
            folders = list(helper.map(partial(write_inputs, args.data, Path(root)), SCALES))
        for name in filter(lambda name: args.only in name, FEATURES):
            for interface, measure in interfaces(FEATURES[name]).items():
                (small, least), (large, most) = map(measure, folders)
                cells = f"{small:.2f} s", f"{large:.2f} s", f"{large / small:.1f}x"
                print(
                    f"| {name} | {interface} | {' | '.join(cells)} | {least:.0f}, {most:.0f} MB |", flush=True
                )
    print_around_the_model(essay(args.data, 5000))


if __name__ == "__main__":
    main()
