"""Marking a Word file from Python."""

import os
from pathlib import Path

from emendo.corrector import Corrector, correct
from emendo.files import write_bytes
from emendo.text.edits import Correction
from emendo.text.formats.source import Source


def correct_docx(
    path: str | os.PathLike[str], out: str | os.PathLike[str], corrector: Corrector | None = None
) -> Correction:
    """Write a copy of a Word file with its corrections as tracked changes.

    The result's offsets are into the document's text, a paragraph to a line.
    """
    source = Source.read(Path(path), "docx")
    correction = (corrector.correct if corrector else correct)(source.file.text, source.format)
    write_bytes(Path(out), source.corrected(correction.edits))
    return correction
