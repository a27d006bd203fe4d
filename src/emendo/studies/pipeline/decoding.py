"""A model's raw output for a benchmark's tokenised sentences: no guards and no thresholds."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from emendo.runtime.engine import Engine
from emendo.text.alignment import differences
from emendo.text.formats.tokenized import TokenizedLine
from emendo.text.passages import Change
from emendo.text.tokenized import detokenize, tokenize
from emendo.text.typography import plain


def decode(engine: Engine, lines: Sequence[str], split_hyphens: bool) -> list[str]:
    """The model reads and writes natural text, as it did in training."""
    composed = [normalize("NFC", line) for line in lines]
    sources = [plain(detokenize(line, split_hyphens)) for line in composed]
    encoded = [encoding.ids for encoding in engine.tokenizer.encode_batch_fast(sources)]
    outputs = (plain(engine.tokenizer.decode(tokens)) for tokens, _ in engine.generate(encoded))
    found = (retokenize(*pair, split_hyphens) for pair in zip(composed, outputs, strict=True))
    # Accents go back as the benchmark keeps them, or each would count as an edit.
    return [
        output if line == own else normalize("NFD", output)
        for line, own, output in zip(lines, composed, found, strict=True)
    ]


def retokenize(line: str, output: str, split_hyphens: bool) -> str:
    """`output` in tokens. What it kept of `line` keeps its tokens, so no tokeniser's quirk is an edit."""
    if not line.strip():
        return " ".join(tokenize(output, split_hyphens))
    passage = TokenizedLine(list(re.finditer(r"\S+", line)), split_hyphens)
    placed: list[tuple[int, int, Change]] = []  # with where each starts in the source and in the output
    for start, end, first, last in differences(plain(passage.text), output):
        change = passage.place(Change(start, end, output[first:last]))
        while change and placed and change.start < placed[-1][2].end:  # Both touch one token.
            start, first, _ = placed.pop()
            change = passage.place(Change(start, end, output[first:last]))
        if change:
            placed.append((start, first, change))
    for *_, (start, end, replacement) in reversed(placed):
        line = line[:start] + replacement + line[end:]
    return " ".join(line.split())
