"""Progress on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import Progress, Task, TextColumn

SECONDS_BETWEEN_LINES = 30


@contextmanager
def progress_bar(
    title: str, silent_for: float = SECONDS_BETWEEN_LINES
) -> Iterator[Callable[[float, float, str], None]]:
    """Yield a function of (done, total, note) that shows progress and the time left.

    A terminal gets a bar. A file or a pipe gets a line now and then, after `silent_for` seconds.
    """
    terminal = sys.stderr.isatty()
    progress = Progress(
        *Progress.get_default_columns(),
        TextColumn("{task.fields[note]}", markup=False),
        console=Console(stderr=True),
        disable=not terminal,
        transient=True,
        redirect_stdout=False,
        refresh_per_second=2,
        speed_estimate_period=300,
    )
    task = progress.add_task(title, total=None, note="")
    due = time.monotonic() + silent_for

    def show(done: float, total: float, note: str) -> None:
        nonlocal due
        progress.update(task, completed=done, total=total, note=note)
        if not terminal and time.monotonic() >= due:
            print(_line(progress.tasks[0]), file=sys.stderr, flush=True)
            due = time.monotonic() + SECONDS_BETWEEN_LINES

    with progress:
        yield show


def _line(task: Task) -> str:
    share = f"{task.percentage:.0f}%" if task.total else ""
    left = f"{timedelta(seconds=round(task.time_remaining))} left" if task.time_remaining else ""
    return "  ".join(filter(None, [task.description, share, left, task.fields["note"]]))
