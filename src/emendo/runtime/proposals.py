"""From what an engine writes to the edits that it proposes, each with its confidence."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import partial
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
from emendo.text.english.spelling import respellings
from emendo.text.passages import Change

Scored = tuple[Change, float]
GUESS = 0.5


def propose(engine: Engine, sentences: Sequence[str]) -> list[list[Edit]]:
    """For each sentence in plain form, the edits that pass the guards, however unlikely they are."""
    english = engine.description.language == "en"
    wanted = [
        text for text in sentences if any(map(str.isalpha, text)) and not (english and is_foreign(text))
    ]
    sources = [engine.tokenizer.encode(text).ids for text in wanted]
    found = {}
    for text, source, hypothesis in zip(wanted, sources, engine.generate(sources), strict=True):
        usable = hypothesis.tokens != source and hypothesis.tokens[-1:] == [engine.description.tokens.end]
        changes = _changes(engine.tokenizer, text, source, hypothesis) if usable else []
        found[text] = [
            Edit(start, end, text[start:end], new, *categorize(text, start, end, new), confidence)
            for (start, end, new), confidence in _guarded(text, changes, engine.description)
        ]
    return [found.get(text, []) for text in sentences]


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


def _guarded(source: str, changes: list[Scored], model: Description) -> list[Scored]:
    english, passes = model.language == "en", partial(is_harmless, source, model=model)
    kept = [(change, confidence) for change, confidence in changes if passes(change)]
    for change, confidence in respellings(source, [change for change, _ in changes]) if english else ():
        rivals = [rival for rival in kept if rival[0].start < change.end and change.start < rival[0].end]
        # The model has read the sentence, so the dictionary overrules it only when it is guessing.
        if passes(change) and all(sure < min(confidence, GUESS) or rival == change for rival, sure in rivals):
            confidence = max([confidence, *(sure for _, sure in rivals)])
            kept = [other for other in kept if other not in rivals] + [(change, confidence)]
    return sorted(kept)
