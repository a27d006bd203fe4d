from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emendo.runtime.description import EMBEDDED, SpecialTokens
from emendo.runtime.drafts import Decoding, Search
from emendo.runtime.engine import output_limit
from emendo.runtime.exported import ExportedEngine

SPECIAL = SpecialTokens(start=0, end=1, pad=2)
sequences = st.lists(st.integers(3, 8), max_size=20).map(lambda tokens: [*tokens, SPECIAL.end])


def decode(source, write, length, suspects=None):
    """Decode with a model that is a function from the output so far to the next token."""
    decoding, asked = Decoding(source, SPECIAL, 1000, Search(0.05)), []
    decoding.begin([0.1 * (suspects is None or index in suspects) for index in range(len(source))])
    while not decoding.finished:
        draft, done = decoding.draft(length, waste=length / 2), decoding.output.tokens
        decoding.accept(draft, np.eye(100)[[write(done + draft.tokens[1 : row + 1]) for row in draft.open]])
        asked.append(len(draft.open))
    return decoding.output.tokens, asked


def writing(target):
    """It writes junk once it has been fed anything else."""
    return lambda prefix: target[len(prefix)] if prefix == target[:-1][: len(prefix)] else 99


@given(sequences, sequences, st.integers(1, 30))
def test_any_draft_gives_the_greedy_output(source, target, length):
    assert decode(source, writing(target), length)[0] == target[: output_limit(len(source))]


@given(sequences, st.sets(st.integers(0, 20)), st.integers(2, 30), st.integers())
def test_with_a_detector_too_the_output_does_not_depend_on_the_drafts(source, suspects, length, seed):
    def write(prefix):
        return Random(f"{seed} {prefix}").choice([9, *source, *source[len(prefix) :][:1] * 9])

    assert decode(source, write, length, suspects)[0] == decode(source, write, 1, suspects)[0]


def test_the_decoder_is_asked_only_about_suspect_tokens():
    source, target = [3, 4, 5, 6, 7, 8, 1], [3, 9, 5, 6, 7, 8, 1]
    assert decode(source, writing(target), 30, suspects=set()) == (source, [])
    assert decode(source, writing(source), 30, suspects={1, 4}) == (source, [2])
    assert decode(source, writing(target), 30, suspects={1}) == (target, [1, 2])


def test_an_edit_runs_on_past_the_suspect_token():
    source, target = [3, 4, 5, 6, 7, 1], [3, 5, 4, 6, 7, 1]
    assert decode(source, writing(target), 30, suspects={1})[0] == target


@pytest.mark.parametrize(
    ("target", "steps"),
    [([3, 4, 5, 6, 7], 1), ([3, 9, 5, 6, 7], 2), ([3, 5, 6, 7], 2), ([3, 9, 4, 5, 6, 7], 3)],
)
def test_an_edit_costs_a_step_or_two(target, steps):
    assert len(decode([3, 4, 5, 6, 7, 1], writing([*target, 1]), 30)[1]) == steps


def test_input_guided_decoding_equals_decoding_a_token_at_a_time_to_the_bit():
    engine = ExportedEngine(EMBEDDED)
    sentences = [
        "Nothing is wrong with this sentence.",
        "Me and him goes often in the the cinema becuase of is cheap.",
        "informations",
        "When I was child I was living in small village, there was not many thing for do, " * 3,
    ]
    sources = [engine.tokenizer.encode(sentence).ids for sentence in sentences]
    guided = engine.generate(sources)
    assert guided[1].tokens != sources[1]
    engine.drafts = False
    assert engine.generate(sources) == guided


@pytest.mark.parametrize(("copy_weight", "token", "probability"), [(1, 3, 0.6), (0.5, 4, 0.4)])
def test_a_lighter_copy_loses_to_a_likely_edit(copy_weight, token, probability):
    decoding = Decoding([3, 1], SPECIAL, 1000, Search(copy_weight=copy_weight))
    decoding.begin([1, 1])
    decoding.accept(decoding.draft(1, 0), np.array([[0, 0, 0, 0.6, 0.4]]))
    assert decoding.output == ([token], [pytest.approx(np.log(probability))])
