import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import emendo
from emendo.runtime.description import EMBEDDED, load_description, load_tokenizer
from emendo.runtime.engine import Hypothesis

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


class DerangedEngine:
    """Quite sure of itself, it drops, swaps, repeats and makes up tokens, and sometimes never stops."""

    def __init__(self):
        self.description, self.tokenizer = load_description(EMBEDDED), load_tokenizer(EMBEDDED)
        self.plausible = self.tokenizer.encode("the of is, don't. \"and\" people's-").ids

    def generate(self, sources):
        return [self._garble(source) for source in sources]

    def _garble(self, source):
        rng = random.Random(str(source))
        tokens = source[:-1]
        for _ in range(rng.randint(1, 1 + len(source) // 5)):
            at = rng.randint(1, len(tokens))
            anything = rng.randrange(self.tokenizer.get_vocab_size())
            new = [
                [],
                [anything],
                [rng.choice(self.plausible)],
                tokens[at : at + 3][::-1],
                tokens[at:][:2] * 9,
            ]
            tokens[at : at + rng.randint(0, 2)] = rng.choice(new)
        tokens += source[-1:] if rng.random() < 0.9 else []
        return Hypothesis(tokens, [0.0] * len(tokens))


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
def deranged():
    return emendo.Corrector(DerangedEngine(), min_confidence=0)


@pytest.fixture(scope="session")
def cli():
    """Run the real command; its output comes back as bytes."""

    def run(*args, stdin=b"", **options):
        command = [sys.executable, "-m", "emendo", *map(str, args)]
        return subprocess.run(command, input=stdin, capture_output=True, **options)

    return run
