"""Writing edits into a Word document as tracked changes."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count, groupby

from lxml.etree import QName, SubElement, _Element

from emendo.text.edits import Edit
from emendo.text.formats.docx.paragraphs import Stretch, name
from emendo.text.passages import Change

KEEP_SPACES = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}


def changes_by_stretch(text: str, stretches: list[Stretch], edits: Iterable[Edit]) -> dict[int, list[Change]]:
    """Word splits runs even in a word, so an edit may delete from several. The last gets the new text."""
    starts, ends = [stretch.start for stretch in stretches], [stretch.end for stretch in stretches]
    found: defaultdict[int, list[Change]] = defaultdict(list)
    for edit in edits:
        if edit.start < edit.end:
            homes = range(bisect_right(ends, edit.start), bisect_left(starts, edit.end))
        else:
            homes = range(bisect_left(ends, edit.start), bisect_right(starts, edit.start))
            change = Change(edit.start, edit.end, edit.replacement)
            homes = homes[:1] if change.clings_left(text) else homes[-1:]
        parts = [(max(edit.start, starts[index]), min(edit.end, ends[index])) for index in homes]
        if not parts or "".join(text[start:end] for start, end in parts) != edit.original:
            raise ValueError(f"the edit at {edit.start} is not one to this document's text")
        for index, (start, end) in zip(homes, parts, strict=True):
            new = edit.replacement if index == homes[-1] else ""
            found[index].append(Change(start - starts[index], end - starts[index], new))
    return found


class Reviser:
    def __init__(self, parts: list[_Element], author: str) -> None:
        self._namespace = QName(parts[0]).namespace
        self._author, self._date = author, datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        taken = (element.get(self._w("id"), "") for part in parts for element in part.iter("{*}*"))
        self._ids = count(max((int(id) for id in taken if id.isdecimal() and len(id) < 10), default=0) + 1)
        self._insertions: set[_Element] = set()

    def revise(self, element: _Element, changes: list[Change]) -> None:
        """Apply changes to the text of a `w:t`. What precedes it in its run moves to a run of its own."""
        run = _parent(element)
        if earlier := [child for child in element.itersiblings(preceding=True) if name(child) != "rPr"]:
            head = self._like(run)
            head.extend(reversed(earlier))
            run.addprevious(head)
        for part in self._parts(run, element.text or "", changes):
            run.addprevious(part)
        run.remove(element)
        if all(name(child) == "rPr" for child in run):
            _parent(run).remove(run)

    def finish(self) -> None:
        """One insertion may not lie in another, so an earlier one is split around the new."""
        for outer in {_parent(new) for new in self._insertions if name(_parent(new)) == "ins"}:
            for is_new, children in groupby(list(outer), self._insertions.__contains__):
                if is_new:
                    for child in children:
                        outer.addprevious(child)
                else:
                    part = outer.makeelement(outer.tag, {**outer.attrib, self._w("id"): str(next(self._ids))})
                    outer.addprevious(part)
                    part.extend(children)
            _parent(outer).remove(outer)

    def _parts(self, run: _Element, text: str, changes: list[Change]) -> Iterator[_Element]:
        position = 0
        for start, end, new in [*changes, Change(len(text), len(text), "")]:
            if position < start:
                yield self._run(run, "t", text[position:start])
            if start < end:
                yield self._revision("del", self._run(run, "delText", text[start:end]))
            if new:
                inserted = self._run(run, "t", new)
                for history in inserted.findall("{*}rPr/{*}rPrChange"):
                    _parent(history).remove(history)
                self._insertions.add(insertion := self._revision("ins", inserted))
                yield insertion
            position = end

    def _run(self, model: _Element, tag: str, text: str) -> _Element:
        run = self._like(model)
        SubElement(run, self._w(tag), KEEP_SPACES).text = text
        return run

    def _like(self, model: _Element) -> _Element:
        """An empty run with the same formatting, and the same tracked change to that if there is one."""
        run = model.makeelement(model.tag, dict(model.attrib))
        run.extend(map(deepcopy, model.iterchildren("{*}rPr")))
        for history in run.iter("{*}rPrChange"):
            history.set(self._w("id"), str(next(self._ids)))
        return run

    def _revision(self, tag: str, run: _Element) -> _Element:
        fields = {"id": str(next(self._ids)), "author": self._author, "date": self._date}
        revision = run.makeelement(self._w(tag), {self._w(key): value for key, value in fields.items()})
        revision.append(run)
        return revision

    def _w(self, local_name: str) -> str:
        return f"{{{self._namespace}}}{local_name}"


def _parent(element: _Element) -> _Element:
    return next(element.iterancestors())
