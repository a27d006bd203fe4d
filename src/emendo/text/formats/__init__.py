"""Document formats. Each is a module whose `passages(document)` yields its prose, ordered by start."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from emendo.errors import EmendoError
from emendo.text.passages import Passage

EXTENSIONS: dict[str, tuple[str, ...]] = {
    "text": (".txt",),
    "markdown": (".md", ".markdown", ".qmd", ".rmd"),
    "latex": (".tex", ".ltx"),
    "html": (".html", ".htm", ".xhtml"),
    "docx": (".docx", ".docm"),
    "lines": (),
    "tokenized": (),
}


def require(format: str) -> None:
    if format not in EXTENSIONS:
        raise EmendoError(f"unknown format '{format}': choose from {', '.join(EXTENSIONS)}")


def passages(document: str, format: str) -> Iterator[Passage]:
    require(format)
    # Imported on demand, so that plain text does not wait for the markup parsers to load.
    found: Iterator[Passage] = import_module(f"{__name__}.{format}").passages(document)
    return found


def format_of(path: Path, unknown: str = "text") -> str:
    return next((name for name, endings in EXTENSIONS.items() if path.suffix.lower() in endings), unknown)
