"""Sharing one model among requests: every batch takes a few sentences from each of them."""

import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from itertools import islice
from queue import SimpleQueue
from typing import NamedTuple, Self

from emendo.corrector import Corrector
from emendo.text.documents import Document, Sentence
from emendo.text.edits import Edit

# A batch cannot be interrupted, so its size is how long a new request may have to wait for its turn.
BATCH = 32
# Many requests at once get a larger batch, which is more efficient and ends a paragraph in one turn.
CROWDED_BATCH, PARAGRAPH = 160, 5


class Extent(NamedTuple):
    """Where a sentence lies in its document, and how it reads."""

    start: int
    end: int
    prose: str


class Checked(NamedTuple):
    edits: list[Edit]
    sentences: list[Extent]


class _Job:
    """A document being checked. Its sentences are found as they are needed, so a job is cheap to drop."""

    def __init__(self, corrector: Corrector, document: Document) -> None:
        self.corrector, self.document = corrector, document
        self.future: Future[Checked] = Future()
        self.waiting: list[Sentence] = []
        self._unread = document.sentences(corrector.description.language)
        self._checked: list[Extent] = []

    def read_ahead(self) -> None:
        """Line up more sentences than a batch can take, or finish if there are none."""
        self.waiting += islice(self._unread, BATCH + 1 - len(self.waiting))
        if not self.waiting:
            result = Checked(self.document.finish(), self._checked)
            if self.future.set_running_or_notify_cancel():
                self.future.set_result(result)

    def take(self, found: list[list[Edit]]) -> None:
        """Take the edits to the first sentences in line."""
        for sentence, edits in zip(self.waiting, found, strict=False):
            self.document.add(sentence, edits)
            start, end = sentence.view.span(sentence.window.start, sentence.window.end)
            self._checked.append(Extent(*sentence.passage.span(start, end), sentence.passage.text[start:end]))
        del self.waiting[: len(found)]
        self.read_ahead()

    @contextmanager
    def failing_alone(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if self.future.set_running_or_notify_cancel():
                self.future.set_exception(error)


class Scheduler:
    """Runs the model on a thread of its own, for as long as it is entered."""

    def __init__(self) -> None:
        self._arrivals: SimpleQueue[_Job | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._work, name="emendo-model", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._arrivals.put(None)
        self._thread.join()

    def submit(self, corrector: Corrector, document: Document) -> Future[Checked]:
        """Check a document with the options of `corrector`. Cancelling the future stops the work."""
        job = _Job(corrector, document)
        self._arrivals.put(job)
        return job.future

    def _work(self) -> None:
        jobs: list[_Job] = []
        while True:
            while not jobs or not self._arrivals.empty():
                if (arrival := self._arrivals.get()) is None:
                    return
                with arrival.failing_alone():
                    arrival.read_ahead()
                jobs.append(arrival)
            jobs = [job for job in jobs if not job.future.done()]
            share = _share(jobs) if jobs else 0
            for corrector in dict.fromkeys(job.corrector for job in jobs):
                _run_batch(corrector, [job for job in jobs if job.corrector is corrector], share)


def _run_batch(corrector: Corrector, jobs: list[_Job], share: int) -> None:
    texts = [[sentence.text for sentence in job.waiting[:share]] for job in jobs]
    try:
        together = iter(corrector.edits_for([text for own in texts for text in own]))
    except Exception:
        # Each job then runs by itself, so that one text's fault does not fail the others.
        together = None
    for job, own in zip(jobs, texts, strict=True):
        with job.failing_alone():
            job.take(list(islice(together, len(own))) if together else corrector.edits_for(own))


def _share(jobs: list[_Job]) -> int:
    """How many sentences each job puts in a batch: among a few, no more than the shortest has to wait for."""
    if len(jobs) * PARAGRAPH > BATCH:
        return max(1, min(PARAGRAPH, CROWDED_BATCH // len(jobs)))
    return min(BATCH // len(jobs), *(len(job.waiting) for job in jobs))
