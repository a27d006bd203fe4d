"""Stand-ins for a model that go past the guards, so that the formats are on their own."""

import random
import re

import pytest

from emendo import Correction, Edit
from emendo.text import formats
from emendo.text.documents import Document
from emendo.text.edits import apply_edits

WILD = [
    "",
    "",
    "",
    " ",
    "word",
    "The",
    "a b",
    " is",
    "is ",
    ",",
    ".",
    ":",
    "!",
    "(",
    ")",
    "-",
    "1.",
    '"',
    "'s",
]
WILD += ["&", "<b>", "*", "_", "`", "$", "%", "\\", "{", "]", "#", "|", "~", "amp;", "—"]


def _corrected(text, format, propose):
    document = Document(text, formats.passages(text, format))
    for sentence in document.sentences("en"):
        edits = [
            Edit(start, end, sentence.text[start:end], new, "word-choice", "", 1.0)
            for start, end, new in propose(sentence.text)
        ]
        document.add(sentence, edits)
    edits = document.finish()
    assert all(text[edit.start : edit.end] == edit.original for edit in edits)
    return Correction(apply_edits(text, edits), edits)


@pytest.fixture
def wildly():
    """Correct with anything, anywhere. As with real edits, something unchanged lies between any two."""

    def correct(text, format, seed):
        rng = random.Random(seed)

        def propose(sentence):
            bounds = [match.start() for match in re.finditer(r"\w+|\W|$", sentence)]
            at = rng.randrange(3)
            while at < len(bounds):
                last = min(at + rng.choice([0, 1, 1, 2, 3]), len(bounds) - 1)
                yield bounds[at], bounds[last], rng.choice(WILD)
                at = last + rng.randint(2, 4)

        return _corrected(text, format, propose)

    return correct


@pytest.fixture
def replacing():
    """Correct by replacing each match of a pattern in what a model would read."""

    def correct(text, format, pattern, new):
        return _corrected(text, format, lambda read: [(*m.span(), new) for m in re.finditer(pattern, read)])

    return correct


@pytest.fixture
def reading():
    """What a model would read of a document, passage by passage, with X for a stand-in."""

    def read(text, format):
        return [" ".join(p.text.replace("example.com", "X").split()) for p in formats.passages(text, format)]

    return read
