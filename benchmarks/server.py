"""Load `emendo serve` with many clients, and compare its throughput with that of correcting one file.

    python benchmarks/server.py --sentences FILE

It starts a server of its own on loopback. No sentence is used twice, so the cache never helps.
"""

import json
import random
import statistics
import subprocess
import sys
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import islice
from pathlib import Path
from typing import Annotated, NamedTuple
from urllib.parse import urlencode

import psutil
import typer

from emendo import Corrector
from emendo.files import read_lines

type Paragraph = list[str]
WARM_UP = "The model have to be loaded before it is timed."


class Exchange(NamedTuple):
    sentences: int
    seconds: float
    succeeded: bool


def paragraphs(path: Path, longest: int) -> deque[Paragraph]:
    """The file's distinct lines, shuffled, in groups of 1 to `longest`."""
    lines, chance = sorted(set(map(str.strip, read_lines(path))) - {""}), random.Random(0)
    chance.shuffle(lines)
    rest = iter(lines)
    return deque(iter(lambda: list(islice(rest, chance.randint(1, longest))), []))


def file_throughput(document: list[Paragraph], threads: int) -> float:
    corrector = Corrector(threads=threads)
    corrector.correct(WARM_UP)
    start = time.perf_counter()
    corrector.correct("\n\n".join(map(" ".join, document)))
    return sum(map(len, document)) / (time.perf_counter() - start)


@contextmanager
def running_server(threads: int) -> Iterator[tuple[int, psutil.Process]]:
    command = [sys.executable, "-m", "emendo", "serve", "--port", "0", "--threads", str(threads)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield int(server.stdout.readline().rpartition(":")[2]), psutil.Process(server.pid)
        finally:
            server.terminate()


def client(port: int, supply: deque[Paragraph], deadline: float) -> list[Exchange]:
    """Send one paragraph after another, each as soon as the last is answered."""
    exchanges = []
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        while supply and (start := time.perf_counter()) < deadline:
            paragraph = supply.popleft()
            form = urlencode({"language": "en-US", "text": " ".join(paragraph)})
            try:
                connection.request("POST", "/v2/check", form.encode())
                succeeded = "matches" in json.load(connection.getresponse())
            except OSError, HTTPException, ValueError:
                connection.close()
                succeeded = False
            exchanges.append(Exchange(len(paragraph), time.perf_counter() - start, succeeded))
    return exchanges


def main(
    sentences: Annotated[Path, typer.Option(help="One sentence a line; some 20,000 for a full run.")],
    clients: Annotated[int, typer.Option(min=1, max=128)] = 32,
    seconds: Annotated[int, typer.Option(min=1, max=3600)] = 120,
    threads: Annotated[int, typer.Option(min=1)] = 2,
    longest: Annotated[int, typer.Option(min=1, help="A request has from 1 to this many sentences.")] = 5,
    file_paragraphs: Annotated[int, typer.Option(min=1, help="The size of the file to compare with.")] = 700,
) -> None:
    supply = paragraphs(sentences, longest)
    if len(supply) <= file_paragraphs:
        sys.exit(f"{sentences} has too few sentences")
    of_file = file_throughput([supply.popleft() for _ in range(file_paragraphs)], threads)

    with running_server(threads) as (port, server), ThreadPoolExecutor(clients) as pool:
        client(port, deque([[WARM_UP]]), float("inf"))
        start, memory = time.perf_counter(), []
        runs = [pool.submit(client, port, supply, start + seconds) for _ in range(clients)]
        for _ in range(4):
            wait(runs, timeout=seconds / 4)
            memory.append(server.memory_info().rss / 1e6)
        exchanges = [exchange for run in runs for exchange in run.result()]
        elapsed = time.perf_counter() - start
    if not supply:
        sys.exit(f"{sentences} ran out of sentences after {elapsed:.0f} seconds")

    of_server = sum(exchange.sentences for exchange in exchanges if exchange.succeeded) / elapsed
    centiles = statistics.quantiles([1000 * each.seconds for each in exchanges], n=100, method="inclusive")
    rows = {
        f"Requests of 1 to {longest} sentences": f"{len(exchanges):,}",
        "Errors": sum(not exchange.succeeded for exchange in exchanges),
        "Sentences a second, server": f"{of_server:.1f}",
        "Sentences a second, one file": f"{of_file:.1f}",
        "Server as a share of file": f"{of_server / of_file:.0%}",
        "Latency, p50": f"{centiles[49]:,.0f} ms",
        "Latency, p99": f"{centiles[98]:,.0f} ms",
        "Memory after each quarter of the run": ", ".join(f"{size:.0f}" for size in memory) + " MB",
    }
    print(f"| {clients} clients, {seconds} s, `--threads {threads}` | |\n|---|--:|")
    for name, value in rows.items():
        print(f"| {name} | {value} |")


if __name__ == "__main__":
    typer.run(main)
