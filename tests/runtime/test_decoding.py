import pytest
from hypothesis import given
from hypothesis import strategies as st

from emendo.runtime.description import EMBEDDED, SpecialTokens
from emendo.runtime.drafts import Decoding
from emendo.runtime.engine import output_limit
from emendo.runtime.exported import ExportedEngine

SPECIAL = SpecialTokens(start=0, end=1, pad=2)
sequences = st.lists(st.integers(3, 8), max_size=20).map(lambda tokens: [*tokens, SPECIAL.end])


def decode(source, target, length):
    """Decode with a model that writes `target`, and junk once it has been fed anything else."""
    decoding, steps = Decoding(source, SPECIAL, 1000), 0
    while not decoding.finished:
        draft, done = decoding.draft(length), decoding.output.tokens
        prefixes = [done + draft[1:row] for row in range(1, len(draft) + 1)]
        chosen = [target[len(prefix)] if prefix == target[:-1][: len(prefix)] else 99 for prefix in prefixes]
        decoding.accept(draft, chosen, [1.0] * len(draft))
        steps += 1
    return decoding.output.tokens, steps


@given(sequences, sequences, st.integers(1, 30))
def test_any_draft_gives_the_greedy_output(source, target, length):
    assert decode(source, target, length)[0] == target[: output_limit(len(source))]


@pytest.mark.parametrize(
    ("target", "steps"),
    [([3, 4, 5, 6, 7], 1), ([3, 9, 5, 6, 7], 2), ([3, 5, 6, 7], 2), ([3, 9, 4, 5, 6, 7], 3)],
)
def test_an_edit_costs_a_step_or_two(target, steps):
    assert decode([3, 4, 5, 6, 7, 1], [*target, 1], 30)[1] == steps


def test_input_guided_decoding_equals_plain_greedy_decoding_to_the_bit():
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
