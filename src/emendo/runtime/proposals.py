"""From what an engine writes to the edits that it proposes, each with its confidence."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from tokenizers.decoders import DecodeStream

from emendo.runtime.engine import Engine, Hypothesis
from emendo.text import guards
from emendo.text.alignment import differences
from emendo.text.categories import categorize
from emendo.text.edits import Edit
from emendo.text.english.guards import keeps_meaning
from emendo.text.english.language import is_foreign
from emendo.text.passages import Change


def propose(engine: Engine, sentences: Sequence[str]) -> list[list[Edit]]:
    """For each sentence in plain form, the edits that pass the guards, however unlikely they are."""
    english = engine.description.language == "en"
    wanted = [
        text for text in sentences if any(map(str.isalpha, text)) and not (english and is_foreign(text))
    ]
    sources = [engine.tokenizer.encode(text).ids for text in wanted]
    found = {
        text: _edits(engine, text, source, hypothesis)
        for text, source, hypothesis in zip(wanted, sources, engine.generate(sources), strict=True)
        if hypothesis.tokens != source and hypothesis.tokens[-1:] == [engine.description.tokens.end]
    }
    return [found.get(text, []) for text in sentences]


def _edits(engine: Engine, source: str, source_tokens: list[int], hypothesis: Hypothesis) -> list[Edit]:
    stream = DecodeStream(skip_special_tokens=True)
    pieces = [stream.step(engine.tokenizer, token) or "" for token in hypothesis.tokens]
    written = "".join(pieces)
    target = written.strip()
    if guards.is_invented(source, target):
        return []
    # Where each token starts and ends in the target.
    bounds = list(accumulate(map(len, pieces), initial=len(written.lstrip()) - len(written)))
    # A vocabulary that lacks a character drops it, which is no correction.
    copy = engine.tokenizer.decode(source_tokens).strip()
    lossy = differences(source, copy)
    edits = []
    for start, end, target_start, target_end in differences(source, target):
        change = Change(start, end, target[target_start:target_end])
        if not guards.is_safe(source, change) or any(d.start <= end and start <= d.end for d in lossy):
            continue
        if engine.description.language == "en" and not keeps_meaning(source, change):
            continue
        # An edit's tokens; for a deletion, the token that skips the words.
        first = min(bisect_right(bounds, target_start), len(pieces)) - 1
        stop = max(bisect_left(bounds, target_end), first + 1)
        confidence = math.exp(sum(hypothesis.log_probs[first:stop]))
        category, message = categorize(source, *change)
        edits.append(Edit(start, end, source[start:end], change.replacement, category, message, confidence))
    return edits
