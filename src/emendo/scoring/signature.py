"""The line that says exactly what a score measured."""

from collections.abc import Iterable
from hashlib import sha256
from importlib.metadata import version


def digest(lines: Iterable[str]) -> str:
    """The start of the SHA-256 of the lines, saved as UTF-8 with line feeds, whatever form the file had."""
    text = "\n".join(line.rstrip() for line in lines).rstrip() + "\n"
    return sha256(text.encode()).hexdigest()[:12]


def signature(metric: str, references: str, **options: object) -> str:
    fields = {"emendo": version("emendo"), "ref": references, **options}
    return "|".join([metric, *(f"{name.replace('_', '-')}:{value}" for name, value in fields.items())])
