import json

import pytest


@pytest.fixture(scope="session")
def golden(data):
    """What the reference scorers give for the published outputs."""
    return json.loads((data.parent / "golden/scores.json").read_text())


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write
