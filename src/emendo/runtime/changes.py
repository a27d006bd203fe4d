"""From what an engine writes to the changes that it makes, and how sure it was of each."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream

from emendo.runtime.engine import Engine, Hypothesis
from emendo.text import guards
from emendo.text.alignment import differences
from emendo.text.passages import Change, Scored
from emendo.text.typography import STRAIGHT


class Written(NamedTuple):
    """A change, with the log-probabilities of its tokens, of the two before it and of the one after."""

    change: Change
    before: list[float]
    own: list[float]
    after: list[float]

    @property
    def scored(self) -> Scored:
        return self.change, math.exp(sum(self.own))


def changes_to(engine: Engine, sentences: Sequence[str]) -> Iterator[list[Written]]:
    """What the engine does to each sentence, before any guard."""
    sources = [engine.tokenizer.encode(text).ids for text in sentences]
    for text, source, hypothesis in zip(sentences, sources, engine.generate(sources), strict=True):
        usable = hypothesis.tokens != source and hypothesis.tokens[-1:] == [engine.description.tokens.end]
        yield _changes(engine.tokenizer, text, source, hypothesis) if usable else []


def _changes(
    tokenizer: Tokenizer, source: str, source_tokens: list[int], hypothesis: Hypothesis
) -> list[Written]:
    stream = DecodeStream(skip_special_tokens=True)
    pieces = [stream.step(tokenizer, token) or "" for token in hypothesis.tokens]
    written = "".join(pieces).translate(STRAIGHT)  # The writer's own style decides on curls.
    target = written.strip()
    if guards.is_invented(source, target):
        return []
    # Where each token starts and ends in the target.
    bounds = list(accumulate(map(len, pieces), initial=len(written.lstrip()) - len(written)))
    # A vocabulary that lacks a character drops it, which is no correction.
    unreadable = differences(source, tokenizer.decode(source_tokens).strip())
    changes = []
    for start, end, target_start, target_end in differences(source, target):
        if not any(lost.start <= end and start <= lost.end for lost in unreadable):
            new = target[target_start:target_end]
            first = min(bisect_right(bounds, target_start), len(pieces)) - 1
            # What deletes words, or the end of one, is the token that comes next.
            cuts = source.startswith(new, start, end)
            stop = max((bisect_right if cuts else bisect_left)(bounds, target_end), first + 1)
            parts = slice(max(first - 2, 0), first), slice(first, stop), slice(stop, stop + 1)
            changes.append(Written(Change(start, end, new), *(hypothesis.log_probs[part] for part in parts)))
    return changes
