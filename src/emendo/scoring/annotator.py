"""The `errant` library, fed in batches. This is the only module that imports it, or spaCy."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import errant
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from emendo.corpus.m2 import M2Edit
from emendo.scoring.extraction import MODEL, Job, Outcome, Target
from emendo.scoring.parses import Parse

BATCH = 64


@cache
def _annotator() -> Any:
    return errant.load("en", spacy.load(MODEL, exclude=["ner", "senter"]))


def annotate(jobs: Sequence[Job]) -> list[Outcome]:
    nlp: Language = _annotator().nlp

    def parse(sentences: Iterator[Sequence[str]]) -> Iterator[Doc]:
        return iter(nlp.pipe((Doc(nlp.vocab, list(words)) for words in sentences), batch_size=BATCH))

    sources = parse(job.source for job in jobs if job.parse is None)
    targets = parse(target.tokens for job in jobs for target in job.targets)
    outcomes = []
    for job in jobs:
        source = next(sources) if job.parse is None else Doc(nlp.vocab, list(job.source), **job.parse)
        edits = [list(_edits(source, next(targets), job.source, target)) for target in job.targets]
        outcomes.append(Outcome(job.parse or _describe(source), edits))
    return outcomes


def _edits(source: Doc, corrected: Doc, words: Sequence[str], target: Target) -> Iterator[M2Edit]:
    annotator = _annotator()
    spans = target.spans
    if spans is None:
        start, tail = _shared_ends(words, target.tokens)
        middles = source[start : len(source) - tail], corrected[start : len(corrected) - tail]
        # Aligning reads a token for every cell, which is far quicker from a list; merging needs spans again.
        alignment = annotator.align(*map(list, middles))
        alignment.orig, alignment.cor = middles
        spans = tuple(
            (start + edit.o_start, start + edit.o_end, start + edit.c_start, start + edit.c_end)
            for edit in annotator.merge(alignment)
        )
    for span in spans:
        edit = annotator.import_edit(source, corrected, span, min=target.spans is not None)
        yield M2Edit(edit.o_start, edit.o_end, edit.type, " ".join(token.text for token in edit.c_toks))


def _shared_ends(source: Sequence[str], target: Sequence[str]) -> tuple[int, int]:
    """How many tokens at the start and at the end can be left out of the alignment without changing it.

    ERRANT traces its alignment back from the end and takes every match that it meets, so a shared end is
    matched. So is a shared start, unless its last token comes again, for then the trace may take that one.
    """
    shorter = min(len(source), len(target))
    tail = next((n for n in range(shorter) if source[-1 - n] != target[-1 - n]), shorter)
    start = next((n for n in range(shorter - tail) if source[n] != target[n]), shorter - tail)
    later = {word.lower() for words in (source, target) for word in words[start : len(words) - tail]}
    while start and source[start - 1].lower() in later:
        start -= 1
    return start, tail


def _describe(doc: Doc) -> Parse:
    """All that ERRANT reads from a parse, as arguments of `Doc`."""
    return {
        "tags": [token.tag_ for token in doc],
        "pos": [token.pos_ for token in doc],
        "lemmas": [token.lemma_ for token in doc],
        "heads": [token.head.i for token in doc],
        "deps": [token.dep_ for token in doc],
    }
