"""Word files. Their text is corrected, and the edits go back as tracked changes."""

from collections.abc import Iterable, Iterator

from emendo.errors import EmendoError
from emendo.text.edits import Edit
from emendo.text.formats.docx.package import Package
from emendo.text.formats.docx.paragraphs import Paragraphs, name
from emendo.text.formats.docx.revisions import Reviser, changes_by_stretch
from emendo.text.formats.markup import MarkupPassage
from emendo.text.formats.prose import Prose
from emendo.text.passages import Passage

AUTHOR = "Emendo"


class WordText(str):
    """A Word file's text, a paragraph to a line, which remembers what in it is prose."""

    prose: Prose


class WordFile:
    """Correct its `text` in the format "docx", and give the edits to `with_changes`."""

    def __init__(self, data: bytes, name: str = "the document") -> None:
        self.data, self._name = data, name
        paragraphs = _Contents(data, name).paragraphs
        self.text = WordText(paragraphs.text)
        self.text.prose = paragraphs.prose

    def with_changes(self, edits: Iterable[Edit], author: str = AUTHOR) -> bytes:
        """The file with `edits` to its text as tracked changes."""
        if not (edits := list(edits)):
            return self.data
        # Read afresh, so that this file stays as it is for other edits.
        contents = _Contents(self.data, self._name)
        stretches, reviser = contents.paragraphs.stretches, Reviser(list(contents.parts.values()), author)
        changed = set()
        for index, changes in changes_by_stretch(self.text, stretches, edits).items():
            changed.add(stretches[index].element.getroottree().getroot())
            reviser.revise(stretches[index].element, changes)
        reviser.finish()
        return contents.package.with_parts(
            {part: root for part, root in contents.parts.items() if root in changed}
        )


class _Contents:
    def __init__(self, data: bytes, file_name: str) -> None:
        self.package = package = Package(data, file_name)
        names = filter(None, map(package.part, ("main", "footnotes", "endnotes")))
        self.parts = {part: package.xml(part) for part in names}
        if [name(root) for root in self.parts.values()][:1] != ["document"]:
            raise package.damaged("it holds no Word document")
        styles = package.part("styles")
        self.paragraphs = Paragraphs(list(self.parts.values()), package.xml(styles) if styles else None)


def passages(document: str) -> Iterator[Passage]:
    if not isinstance(document, WordText):
        raise EmendoError(
            "the format 'docx' is for a Word file, not for text: use emendo.checking.correct_docx"
        )
    return document.prose.passages(MarkupPassage)
