import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest

from emendo.server.limits import Limits
from emendo.server.scheduler import BATCH

FAULTY = "She go to school every day."


def post(server, body, headers=None):
    """A connection on which a request has been sent, and its answer not yet read."""
    connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
    connection.request("POST", "/v2/check", body, headers or {})
    return closing(connection)


def form(text):
    return urlencode({"language": "en", "text": text})


def test_a_text_at_the_limit_is_checked_to_its_end(server):
    text = f"{'This is fine. ' * 5000}\n\n{FAULTY}".rjust(Limits.characters)
    assert [match["offset"] for match in server.matches(text)] == [text.index("go")]


def test_the_most_escaped_text_at_the_limit_fits_in_a_request(start_server):
    server = start_server(limits=Limits(characters=20_000))
    assert server.matches(data=json.dumps({"text": "😀" * 20_000})) == []


@pytest.mark.parametrize(
    "fields",
    [
        {"text": "a" * 101},
        {"data": json.dumps({"annotation": [{"markup": "a" * 101}]})},
        {"data": json.dumps({"annotation": [{"markup": "", "interpretAs": "a" * 101}]})},
    ],
)
def test_a_longer_text_never_reaches_the_model(start_server, turnstile, fields):
    response = start_server(turnstile.corrector, limits=Limits(characters=100)).check(**fields)
    assert response.status_code == 413
    assert response.text.startswith("Error: The text has 101 characters. The limit is 100")
    assert not turnstile.batches


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        pytest.param(None, {"Content-Length": str(10**12)}, id="before it is sent"),
        pytest.param(b"a" * 20_000_000, {"Connection": "close"}, id="without a reset"),
        pytest.param([b"a" * 100_000] * 50, {}, id="in chunks"),
    ],
)
def test_a_huge_request_is_refused(server, body, headers):
    with post(server, body, headers) as connection:
        response = connection.getresponse()
        assert (response.status, response.read()[:7]) == (413, b"Error: ")


def test_a_stalled_upload_gives_up_its_place(start_server):
    server = start_server(limits=Limits(requests=1, upload_seconds=0.2))
    with post(server, "text=", {"Content-Length": "100"}) as connection:
        assert connection.getresponse().status == 408
    assert server.matches(FAULTY)


def test_a_full_queue_refuses_and_then_recovers(start_server, turnstile):
    server = start_server(turnstile.corrector, limits=Limits(requests=1))
    with post(server, form(FAULTY)) as first:
        turnstile.held()
        busy = server.check(FAULTY)
        assert (busy.status_code, busy.text[:7], busy.headers["retry-after"]) == (503, "Error: ", "1")
        assert server.get("/v2/healthcheck").text == "OK"
        turnstile.let_through(2)
        assert first.getresponse().status == 200
    assert server.matches(FAULTY)


def test_a_client_that_leaves_stops_the_work(start_server, turnstile):
    server = start_server(turnstile.corrector, limits=Limits(requests=1))
    with post(server, form("This is fine. " * 10 * BATCH)):
        turnstile.held()
    # Its place is free once the server has seen it go.
    assert any(server.check().status_code == 400 for _ in range(1000))
    turnstile.let_through(100)
    assert server.matches(FAULTY)
    assert turnstile.batches[1:] == [[FAULTY]]


def test_concurrent_clients_each_get_their_own_answer(server):
    def offsets(indent):
        with post(server, form(" " * indent + FAULTY)) as connection:
            return [match["offset"] for match in json.load(connection.getresponse())["matches"]]

    with ThreadPoolExecutor(32) as pool:
        assert list(pool.map(offsets, range(96))) == [[indent + 4] for indent in range(96)]


def test_a_failure_is_logged_without_the_text(start_server, corrector, caplog):
    broken = corrector.with_options()
    broken.edits_for = lambda sentences: {}[sentences[0]]
    response = start_server(broken).check("My diagnosis is private.")
    assert (response.status_code, response.text[:7]) == (500, "Error: ")
    assert "KeyError" in caplog.text
    assert "diagnosis" not in caplog.text + response.text
