"""Time correcting through the command and the Python API, on small and large inputs, with peak memory.

python benchmarks/interfaces.py data

Needs a POSIX system. The text is W&I+LOCNESS test, on which nothing was trained or tuned.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import emendo
from emendo.files import read_lines
from emendo.runtime.description import EMBEDDED
from emendo.runtime.exported import ExportedEngine
from emendo.text.tokenized import detokenize

WRAPPERS = {".txt": "{}\n\n", ".md": "{} *Yes.*\n\n", ".tex": "{} \\emph{{Yes.}}\n\n", ".html": "<p>{}</p>\n"}


class TimedEngine(ExportedEngine):
    seconds = 0.0

    def generate(self, sources):
        start = time.perf_counter()
        hypotheses = super().generate(sources)
        self.seconds += time.perf_counter() - start
        return hypotheses


def command(name: str, *args: str | Path, repeats: int = 1) -> None:
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, "-m", "emendo", *args], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, name
        runs.append(
            (time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 976.6))
        )
    seconds, megabytes = sorted(runs)[repeats // 2]
    print(f"| command | {name} | {seconds:.2f} s | {megabytes:.0f} MB |", flush=True)


def call(name: str, work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    print(f"| Python | {name} | {seconds:.3f} s | |", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    lines = read_lines(parser.parse_args().data / "wi_locness/test/ABCN.test.bea19.orig")
    sentences = [detokenize(line) for line in lines if not re.search(r"[\\%$&#_{}<>]", line)]

    def document(words: int, ending: str = ".txt") -> str:
        paragraphs = (" ".join(sentences[at : at + 5]) for at in range(0, len(sentences), 5))
        text = ""
        while len(text.split()) < words:
            text += WRAPPERS[ending].format(next(paragraphs))
        return text

    print("| through | job | time | peak memory |\n|---|---|--:|--:|")
    command("`--help`", "--help", repeats=5)
    with tempfile.TemporaryDirectory() as folder:

        def correct(name: str, text: str, ending: str = ".txt", repeats: int = 1) -> None:
            path = Path(folder, "input" + ending)
            path.write_text(text, encoding="utf-8")
            command(name, "correct", path, repeats=repeats)

        correct("one sentence, from a cold start", "She go to school every day.", repeats=5)
        for words in (1000, 10_000):
            for ending in WRAPPERS:
                correct(f"{words:,} words, `{ending}`", document(words, ending), ending)
            bare = " ".join(re.findall(r"\w+", document(words).lower()))
            correct(f"{words:,} words on one line, unpunctuated", bare)
        page = document(1000)
        for megabytes in (1, 10):
            correct(f"{megabytes} MB that repeats one page", page * (megabytes * 10**6 // len(page)))

    engine, text = TimedEngine(EMBEDDED), document(5000)
    corrector = emendo.Corrector(engine)
    seconds = call("5,000 words", lambda: corrector.correct(text))
    outside = 1 - engine.seconds / seconds
    call(
        "the same again, with one word changed", lambda: corrector.correct(text.replace(" the ", " teh ", 1))
    )
    print(f"\nOf the 5,000 words' time, {outside:.0%} is spent outside the model.")


if __name__ == "__main__":
    main()
