import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import emendo

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora, which may not be kept in the repository."""
    if "EMENDO_DATA" not in os.environ:
        pytest.skip("EMENDO_DATA is not set")
    return Path(os.environ["EMENDO_DATA"]).resolve()


@pytest.fixture(scope="session")
def corrector():
    return emendo.Corrector()


@pytest.fixture(scope="session")
def cli():
    """Run the real command; its output comes back as bytes."""

    def run(*args, stdin=b"", **options):
        command = [sys.executable, "-m", "emendo", *map(str, args)]
        return subprocess.run(command, input=stdin, capture_output=True, **options)

    return run
