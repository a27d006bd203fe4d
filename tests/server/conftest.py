import shutil
import threading
from contextlib import ExitStack, contextmanager
from queue import Queue

import pytest
import requests
from playwright.sync_api import expect, sync_playwright

from emendo.checking.settings import Settings
from emendo.server.access import Access
from emendo.server.limits import Limits
from emendo.server.listener import Listener

# Only reached when something is broken.
PATIENCE = 60
expect.set_options(timeout=1000 * PATIENCE)


class Client(requests.Session):
    def __init__(self, url):
        super().__init__()
        self.url, self.port, self.trust_env = url, int(url.rpartition(":")[2]), False

    def request(self, method, path, **options):
        return super().request(method, self.url + path, **{"timeout": PATIENCE} | options)

    def check(self, text=None, headers=None, **fields):
        return self.post("/v2/check", data={"language": "en-US", "text": text} | fields, headers=headers)

    def matches(self, text=None, **fields):
        response = self.check(text, **fields)
        assert response.status_code == 200, response.text
        return response.json()["matches"]


@contextmanager
def serving(corrector, settings=None, limits=None, access=None):
    listener = Listener("127.0.0.1", 0)
    setup = corrector, settings or Settings(), limits or Limits(), access or Access()
    thread = threading.Thread(target=listener.serve, args=setup)
    thread.start()
    with Client(listener.url) as client:
        try:
            client.get("/v2/healthcheck")
            yield client
        finally:
            listener.stop()
            thread.join()


@pytest.fixture(scope="session")
def server(corrector):
    with serving(corrector) as client:
        yield client


@pytest.fixture
def start_server(corrector):
    """Start a server with settings of its own, for one test."""
    with ExitStack() as servers:
        yield lambda corrector=corrector, **setup: servers.enter_context(serving(corrector, **setup))


class Turnstile:
    """The real corrector, with each batch held until the test lets it through."""

    def __init__(self, corrector):
        self.corrector, self.batches = corrector.with_options(), []
        self.corrector.edits_for = self._hold
        self._edits_for, self._arrived, self._passes = corrector.edits_for, Queue(), threading.Semaphore(0)

    def _hold(self, sentences):
        self.batches.append(sentences)
        self._arrived.put(sentences)
        assert self._passes.acquire(timeout=PATIENCE)
        return self._edits_for(sentences)

    def held(self):
        """The next batch, once it has arrived."""
        return self._arrived.get(timeout=PATIENCE)

    def let_through(self, batches=1):
        self._passes.release(batches)


@pytest.fixture
def turnstile(corrector, start_server):
    """Depends on `start_server` so as to open before the servers behind it are stopped."""
    made = Turnstile(corrector)
    yield made
    made.let_through(10_000)


@pytest.fixture(scope="module")
def browser():
    """For one module only, since Playwright keeps an event loop running in this thread."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
