"""A document as it was read: its text, its format, and the way to write it back."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from emendo.errors import EmendoError
from emendo.files import TextFile, decode, write_bytes
from emendo.text.edits import Edit, apply_edits
from emendo.text.formats import format_of, require

if TYPE_CHECKING:
    from emendo.text.formats.docx import WordFile

STANDARD_INPUT = Path("-")


@dataclass(frozen=True)
class Source:
    path: Path
    file: TextFile
    format: str
    word: WordFile | None = None

    @classmethod
    def read(cls, path: Path, format: str | None = None) -> Self:
        format = format or format_of(path)
        require(format)
        piped = path == STANDARD_INPUT
        data, name = (sys.stdin.buffer.read(), "standard input") if piped else (path.read_bytes(), str(path))
        if format != "docx":
            return cls(path, decode(data, name), format)
        from emendo.text.formats.docx import WordFile

        word = WordFile(data, name)
        return cls(path, TextFile(word.text), format, word)

    def corrected(self, edits: Iterable[Edit]) -> bytes:
        """The file with the edits made, or for Word with them tracked."""
        if self.word:
            return self.word.with_changes(edits)
        return self.file.encode(apply_edits(self.file.text, edits))

    def rewrite(self, edits: Iterable[Edit]) -> None:
        if not (edits := list(edits)):
            return
        corrected = self.corrected(edits)
        if self.path.read_bytes() != self.corrected([]):
            raise EmendoError(f"{self.path} changed while it was being corrected, and was left alone")
        write_bytes(self.path, corrected)
