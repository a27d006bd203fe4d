"""LanguageTool's annotated text: a document whose client has already told its prose from its markup."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Self

from pydantic import BaseModel, Field, ValidationError

from emendo.errors import EmendoError
from emendo.text import formats
from emendo.text.passages import Passage, Piece

MASK = "\0"
SHAPE = (
    '\'data\' must be JSON with either "text", a string, or "annotation", a list of '
    '{"text": …} and {"markup": …, "interpretAs": …}'
)


class Text(BaseModel, extra="forbid"):
    text: str


class Markup(BaseModel, extra="forbid"):
    markup: str
    reading: str = Field("", alias="interpretAs")


class Data(BaseModel):
    text: str | None = None
    annotation: list[Text | Markup] | None = Field(None, fail_fast=True)


class AnnotatedText:
    """`source` is the document, which offsets count in; `prose` is how it reads."""

    def __init__(self, items: Sequence[Text | Markup]) -> None:
        self._pieces: list[Piece] = []
        parts, position = [], 0
        for _, run in groupby(items, type):
            # Neighbouring texts are one piece, so that an edit may run from one into the next.
            written, read, editable = zip(*map(_forms, run), strict=True)
            parts.append("".join(written))
            self._pieces.append(Piece(position, position + len(parts[-1]), "".join(read), editable[0]))
            position += len(parts[-1])
        self.source = "".join(parts)
        self._whole = Passage(self._pieces)
        self.prose = self._whole.text

    @classmethod
    def from_json(cls, data: str) -> Self:
        try:
            parsed = Data.model_validate_json(data)
        except ValidationError as error:
            fault = error.errors()[0]
            where = fault["loc"][:2]
            cause = f"item {where[1]} is neither" if len(where) == 2 else fault["msg"]
            raise EmendoError(f"{SHAPE} ({cause}).") from None
        if (parsed.text is None) == (parsed.annotation is None):
            raise EmendoError(f"{SHAPE}.")
        return cls(parsed.annotation or [Text(text=parsed.text or "")])

    def masked(self) -> str:
        """The source with `MASK` for each character of markup."""
        return "".join(
            piece.text if piece.editable else MASK * (piece.end - piece.start) for piece in self._pieces
        )

    def passages(self) -> Iterator[Passage]:
        """The paragraphs of the prose, found as in plain text."""
        for paragraph in formats.passages(self.prose, "text"):
            pieces = [part for piece in paragraph.pieces for part in self._in_source(piece)]
            yield Passage(pieces, fragment=paragraph.fragment)

    def _in_source(self, piece: Piece) -> Iterable[Piece]:
        """A piece of the prose, as pieces of the source."""
        if piece.editable:
            return self._whole.between(piece.start, piece.end)
        return [Piece(*self._whole.span(piece.start, piece.end), piece.text, editable=False)]


def _forms(item: Text | Markup) -> tuple[str, str, bool]:
    """How an item is written, how it reads, and whether it may be edited."""
    return (item.text, item.text, True) if isinstance(item, Text) else (item.markup, item.reading, False)
