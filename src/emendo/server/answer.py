"""A checked text in LanguageTool's JSON, whose offsets count UTF-16 code units."""

import re
from bisect import bisect_left, bisect_right
from operator import attrgetter
from typing import Any

from emendo import __version__
from emendo.server.query import Query
from emendo.server.rules import RULES
from emendo.server.scheduler import Checked, Extent
from emendo.server.underlines import Underline, underlines

CONTEXT = 40
# Each match repeats its sentence, which may have any amount of white space in it.
LONGEST_SENTENCE = 1000
ON_ONE_LINE = str.maketrans("\r\n\t", "   ")
SOFTWARE = {
    "name": "Emendo",
    "version": __version__,
    "buildDate": "",
    "apiVersion": 1,
    "premium": False,
    "status": "",
}


class Utf16:
    """Turns a text's offsets in code points into offsets in UTF-16."""

    def __init__(self, text: str) -> None:
        self._pairs = [match.start() for match in re.finditer("[\U00010000-\U0010ffff]", text)]

    def __call__(self, offset: int) -> int:
        return offset + bisect_left(self._pairs, offset)


def answer(query: Query, checked: Checked) -> dict[str, Any]:
    text, language = query.text.source, query.language._asdict()
    units = Utf16(text)
    confidence = 0.0 if query.is_foreign(query.text.prose) else 1.0
    return {
        "software": SOFTWARE,
        "warnings": {"incompleteResults": False},
        "language": language | {"detectedLanguage": language | {"confidence": confidence}},
        "matches": [
            _match(text, units, line, checked.sentences)
            for line in underlines(query.text.masked(), checked.edits)
        ],
        "sentenceRanges": [(units(start), units(end)) for start, end in _ranges(checked.sentences)],
    }


def _match(text: str, units: Utf16, line: Underline, sentences: list[Extent]) -> dict[str, Any]:
    edit = max(line.edits, key=lambda edit: len(edit.original))
    rule = RULES[edit.category]
    sentence = sentences[max(bisect_right(sentences, edit.start, key=attrgetter("start")) - 1, 0)]
    offset, length = units(line.start), units(line.end) - units(line.start)
    left = max(line.start - CONTEXT, 0)
    return {
        "message": " ".join(dict.fromkeys(edit.message for edit in line.edits)),
        "shortMessage": rule.description,
        "replacements": [{"value": line.replacement(text)}],
        "offset": offset,
        "length": length,
        "context": {
            "text": text[left : line.end + CONTEXT].translate(ON_ONE_LINE),
            "offset": offset - units(left),
            "length": length,
        },
        "sentence": sentence.prose[:LONGEST_SENTENCE],
        "type": {"typeName": "UnknownWord" if edit.category == "spelling" else "Other"},
        "rule": {
            "id": rule.id,
            "description": rule.description,
            "issueType": rule.group.issue_type,
            "category": {"id": rule.group.id, "name": rule.group.name},
            "confidence": round(min(edit.confidence for edit in line.edits), 3),
        },
        # The model reads whole sentences, and may misjudge one that is still being typed.
        "ignoreForIncompleteSentence": edit.category != "spelling",
        "contextForSureMatch": 0,
    }


def _ranges(sentences: list[Extent]) -> list[tuple[int, int]]:
    """A very long sentence is checked in overlapping parts, which are one range again here."""
    ranges: list[tuple[int, int]] = []
    for start, end, _ in sentences:
        ranges.append((ranges.pop()[0] if ranges and start < ranges[-1][1] else start, end))
    return ranges
