"""The forms in which `emendo correct` prints a correction."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from itertools import groupby

import typer

from emendo.text.edits import Edit, apply_edits
from emendo.text.formats.source import Source

CONTEXT_LINES = 3
CONTROL = re.compile(r"[\x00-\x08\x0b-\x0c\x0e-\x1f\x7f-\x9f]")


def as_text(source: Source, edits: Iterable[Edit], on_screen: bool) -> Iterator[bytes]:
    """The corrected text, an edit at a time: in the input's encoding, or in colour for a terminal."""
    text, position = source.file.text, 0
    if on_screen:
        text, edits = _harmless(text), map(_coloured, edits)
    else:
        yield source.file.encode("")
    encoding = sys.stdout.encoding if on_screen else source.file.encoding
    errors = "replace" if on_screen else "strict"
    for edit in edits:
        yield apply_edits(text, [edit], position, edit.end).encode(encoding, errors)
        position = edit.end
    yield text[position:].encode(encoding, errors)
    if on_screen and not text.endswith("\n"):
        yield b"\n"


def as_json(source: Source, edits: Iterable[Edit], on_screen: bool) -> Iterator[bytes]:
    edits = list(edits)
    text = apply_edits(source.file.text, edits)
    fields = {"path": str(source.path), "text": text, "edits": [asdict(edit) for edit in edits]}
    yield json.dumps(fields, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def as_diff(source: Source, edits: Iterable[Edit], on_screen: bool) -> Iterator[bytes]:
    file = source.file
    # `patch` can only apply a diff whose bytes are the file's, and knows no wide encodings.
    narrow = not on_screen and file.encoding in ("utf_8", "cp1252")
    old, new = (
        re.findall(r"[^\n]*\n|[^\n]+", file.bom * narrow + text)
        for text in (file.text, apply_edits(file.text, edits))
    )
    if old != new:
        yield os.fsencode(f"--- {source.path}\n+++ {source.path}\n")
    for line in _hunks(old, new):
        colour = {"-": "red", "+": "green", "@": "cyan"}.get(line[0])
        shown = _styled(_harmless(line), fg=colour) if on_screen else line
        yield shown.encode(file.encoding if narrow else "utf_8")


def _hunks(old: list[str], new: list[str]) -> Iterator[str]:
    """Edits keep every line break, so lines pair up; difflib would take quadratic time to find that."""
    changed = {number for number, (a, b) in enumerate(zip(old, new, strict=True)) if a != b}
    shown = {number + offset for number in changed for offset in range(-CONTEXT_LINES, CONTEXT_LINES + 1)}
    for is_shown, run in groupby(range(len(old)), shown.__contains__):
        if not is_shown:
            continue
        numbers = list(run)
        yield f"@@ -{numbers[0] + 1},{len(numbers)} +{numbers[0] + 1},{len(numbers)} @@\n"
        for number in numbers:
            for line in ["-" + old[number], "+" + new[number]] if number in changed else [" " + old[number]]:
                yield line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"


def _coloured(edit: Edit) -> Edit:
    if os.environ.get("NO_COLOR"):
        return edit
    old = edit.original and typer.style(edit.original, fg="red", strikethrough=True)
    new = edit.replacement and typer.style(edit.replacement, fg="green", bold=True)
    return replace(edit, replacement=old + new)


def _styled(text: str, fg: str | None) -> str:
    return text if os.environ.get("NO_COLOR") else typer.style(text, fg=fg)


def _harmless(text: str) -> str:
    """Control characters in a user's text must not drive the terminal."""
    return CONTROL.sub("\ufffd", text)
