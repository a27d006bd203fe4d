"""From what an engine writes to the edits that it proposes, each with its confidence."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream

from emendo.runtime.description import Description
from emendo.runtime.engine import Engine, Hypothesis
from emendo.text import guards
from emendo.text.alignment import differences
from emendo.text.categories import categorize
from emendo.text.edits import Edit
from emendo.text.english.guards import keeps_meaning
from emendo.text.english.language import is_foreign
from emendo.text.english.slips import slips
from emendo.text.english.spelling import respellings
from emendo.text.passages import Change, Scored

GUESS = 0.5


def propose(engine: Engine, sentences: Sequence[str]) -> list[list[Edit]]:
    """For each sentence in plain form, the edits that pass the guards, however unlikely they are.

    Of two that overlap, the better comes first.
    """
    english = engine.description.language == "en"
    wanted = [
        text for text in sentences if any(map(str.isalpha, text)) and not (english and is_foreign(text))
    ]
    found = {}
    for text, changes in zip(wanted, changes_to(engine, wanted), strict=True):
        found[text] = [
            Edit(start, end, text[start:end], new, *categorize(text, start, end, new), confidence)
            for (start, end, new), confidence in (_with_rules(text, changes) if english else changes)
            if is_harmless(text, Change(start, end, new), engine.description)
        ]
    return [found.get(text, []) for text in sentences]


def changes_to(engine: Engine, sentences: Sequence[str]) -> Iterator[list[Scored]]:
    """What the engine does to each sentence, before any guard."""
    sources = [engine.tokenizer.encode(text).ids for text in sentences]
    for text, source, hypothesis in zip(sentences, sources, engine.generate(sources), strict=True):
        usable = hypothesis.tokens != source and hypothesis.tokens[-1:] == [engine.description.tokens.end]
        yield _changes(engine.tokenizer, text, source, hypothesis) if usable else []


def _changes(
    tokenizer: Tokenizer, source: str, source_tokens: list[int], hypothesis: Hypothesis
) -> list[Scored]:
    """What a hypothesis changes. A change's confidence is the product of its tokens' probabilities."""
    stream = DecodeStream(skip_special_tokens=True)
    pieces = [stream.step(tokenizer, token) or "" for token in hypothesis.tokens]
    written = "".join(pieces)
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
            # A deletion has no tokens of its own, so it takes the one that skips the words.
            first = min(bisect_right(bounds, target_start), len(pieces)) - 1
            stop = max(bisect_left(bounds, target_end), first + 1)
            change = Change(start, end, target[target_start:target_end])
            changes.append((change, math.exp(sum(hypothesis.log_probs[first:stop]))))
    return changes


def is_harmless(source: str, change: Change, model: Description) -> bool:
    return guards.is_safe(source, change) and (model.language != "en" or keeps_meaning(source, change))


def _with_rules(source: str, changes: list[Scored]) -> list[Scored]:
    found = dict(changes)
    # The model has read the sentence, so a rule or the dictionary goes first only where it is guessing.
    sure = {change for change, confidence in changes if confidence >= GUESS}
    for change, confidence in [*respellings(source, changes), *slips(source)]:
        found[change] = max(confidence, found.get(change, 0))
    return sorted(found.items(), key=lambda scored: (scored[0] not in sure, -scored[1]))
