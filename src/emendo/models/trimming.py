"""Trimming a byte-level BPE vocabulary to its most useful tokens."""

import json
from collections.abc import Iterable
from itertools import batched

import numpy as np
from tokenizers import Tokenizer, models

from emendo.errors import EmendoError
from emendo.runtime.description import literal

CHUNK = 10_000


def trim(tokenizer: Tokenizer, sentences: Iterable[str], size: int) -> tuple[Tokenizer, list[int]]:
    """A tokenizer of at most `size` tokens, the commonest in `sentences`, and those tokens' old numbers.

    Every single byte stays, so any text can still be written. So does every token that a kept one is
    merged from, or BPE could not reach it.
    """
    if not isinstance(tokenizer.model, models.BPE):
        raise EmendoError("only a BPE vocabulary, such as BART's, can be trimmed")
    spec = json.loads(tokenizer.to_str())
    numbers: dict[str, int] = spec["model"]["vocab"]
    merges = spec["model"]["merges"]
    parts = {numbers[left + right]: (numbers[left], numbers[right]) for left, right in merges}

    def ancestry(token: int) -> set[int]:
        return {token}.union(*map(ancestry, parts.get(token, ())))

    # Special tokens after the merged ones, such as <mask>, would change number, and have no use here.
    special = [added for added in spec["added_tokens"] if added["id"] < min(parts)]
    kept = {number for token, number in numbers.items() if len(token) == 1}
    kept |= {added["id"] for added in special}
    for token in np.argsort(-_counts(tokenizer, sentences), kind="stable").tolist():
        if token in parts and len(kept) + len(new := ancestry(token) - kept) <= size:
            kept |= new

    order = sorted(kept)
    renumbered = {old: new for new, old in enumerate(order)}
    spec["added_tokens"] = special
    spec["model"]["vocab"] = {token: renumbered[old] for token, old in numbers.items() if old in kept}
    spec["model"]["merges"] = [[left, right] for left, right in merges if numbers[left + right] in kept]
    return literal(Tokenizer.from_str(json.dumps(spec))), order


def numbers_in(whole: Tokenizer, trimmed: Tokenizer) -> list[int]:
    """The numbers that a trimmed vocabulary's tokens have in the whole one."""
    old, new = whole.get_vocab(), trimmed.get_vocab()
    if not new.keys() <= old.keys():
        raise EmendoError("the vocabulary to match has tokens that the model lacks")
    return [old[token] for token in sorted(new, key=new.__getitem__)]


def _counts(tokenizer: Tokenizer, sentences: Iterable[str]) -> np.ndarray:
    counts = np.zeros(tokenizer.get_vocab_size(), np.int64)
    for chunk in batched(sentences, CHUNK, strict=False):
        np.add.at(counts, [token for text in tokenizer.encode_batch_fast(chunk) for token in text.ids], 1)
    return counts
