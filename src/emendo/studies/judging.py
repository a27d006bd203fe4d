"""A corrector's own edits, each with ERRANT's verdict on it."""

from typing import NamedTuple

from emendo.corrector import Corrector
from emendo.scoring.errant import CORRECT, Errant
from emendo.text.edits import Edit


class Judged(NamedTuple):
    edit: Edit
    correct: bool
    type: str
    """ERRANT's type for the edit, without the operation, such as "VERB:SVA"."""


def judge(corrector: Corrector, errant: Errant) -> list[Judged]:
    """Correct the gold file's sentences. An edit that ERRANT merges with its neighbour is left out."""
    sources = [sentence.source for sentence in errant.gold.sentences]
    result = corrector.correct("\n".join(sources), "tokenized")
    edits, offset, judged = result.edits[::-1], 0, []
    for source, match in zip(sources, errant.matches(result.text.split("\n")), strict=True):
        right = {(e.start, e.end, e.correction) for e, verdict in match.verdicts() if verdict == CORRECT}
        while edits and edits[-1].start <= offset + len(source):
            edit = edits.pop()
            start, end = (len(source[: position - offset].split()) for position in (edit.start, edit.end))
            if parts := [part for part in match.proposed if start <= part.start and part.end <= end]:
                correct = right.issuperset((part.start, part.end, part.correction) for part in parts)
                widest = max(parts, key=lambda part: part.end - part.start)
                judged.append(Judged(edit, correct, widest.type.partition(":")[2]))
        offset += len(source) + 1
    return judged
