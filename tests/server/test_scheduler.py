import pytest

from emendo.server.scheduler import BATCH, Scheduler
from emendo.text import formats
from emendo.text.documents import Document

FAULTY = "She go to school every day."
LONG = "This is fine. " * (5 * BATCH)


@pytest.fixture
def submit(turnstile):
    with Scheduler() as scheduler:
        yield lambda text: scheduler.submit(
            turnstile.corrector, Document(text, formats.passages(text, "text"))
        )
        turnstile.let_through(10_000)


def test_requests_that_arrive_during_a_batch_share_the_next(submit, turnstile, corrector):
    submit("This is fine.")
    turnstile.held()
    texts = [FAULTY, "They is happy.", "It rains."]
    futures = [submit(text) for text in texts]
    turnstile.let_through(2)
    assert turnstile.held() == texts
    assert [future.result().edits for future in futures] == [corrector.correct(text).edits for text in texts]


def test_a_short_request_waits_for_one_batch_of_a_long_one(submit, turnstile):
    long = submit(LONG)
    assert len(turnstile.held()) == BATCH
    short = submit(FAULTY)
    turnstile.let_through(2)
    assert short.result().edits
    assert turnstile.batches[1] == ["This is fine.", FAULTY]
    assert not long.done()
    turnstile.let_through(100)
    assert len(long.result().sentences) == 5 * BATCH


def test_a_cancelled_request_gets_no_more_batches(submit, turnstile):
    long = submit(LONG)
    turnstile.held()
    long.cancel()
    turnstile.let_through(100)
    submit(FAULTY).result()
    assert turnstile.batches[1:] == [[FAULTY]]


def test_a_text_that_breaks_the_model_fails_alone(submit, turnstile):
    hold = turnstile.corrector.edits_for

    def fragile(sentences):
        if "Poison." in sentences:
            raise RuntimeError
        return hold(sentences)

    turnstile.corrector.edits_for = fragile
    submit("This is fine.")
    turnstile.held()
    bad, good = submit("Poison."), submit(FAULTY)
    turnstile.let_through(100)
    assert isinstance(bad.exception(), RuntimeError)
    assert good.result().edits


def test_a_text_without_sentences_needs_no_batch(submit, turnstile):
    assert submit(" \n").result() == ([], [])
    assert not turnstile.batches
