"""Where sentences start and end."""

from collections.abc import Iterator

import sentencex

type Span = tuple[int, int]


def trimmed(text: str, start: int, end: int) -> Span:
    """The span without the white space at its ends."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())


def sentence_spans(paragraph: str, language: str = "en") -> Iterator[Span]:
    for sentence in sentencex.get_sentence_boundaries(language, paragraph):
        start, end = trimmed(paragraph, sentence["start_index"], sentence["end_index"])
        if start < end:
            yield start, end
