from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emendo.runtime.description import EMBEDDED, SpecialTokens, load_tokenizer
from emendo.runtime.drafts import Decoding, Search
from emendo.runtime.engine import output_limit
from emendo.runtime.exported import ExportedEngine
from emendo.runtime.hints import Hints, hints
from emendo.runtime.trust import trusted

SPECIAL = SpecialTokens(start=0, end=1, pad=2)
sequences = st.lists(st.integers(3, 8), max_size=20).map(lambda tokens: [*tokens, SPECIAL.end])


def decode(source, write, length, suspects=None, sketches=True):
    """Decode with a model that is a function from the rows that it attends to, to a token or None."""
    decoding, steps, cache = Decoding(source, SPECIAL, 1000, Search(token_cost=0.08)), 0, {}
    suspicion = [0.09 * (suspects is None or place in suspects) for place in range(len(source))]
    decoding.begin(Hints(), suspicion, sketches)
    while not decoding.finished:
        draft = decoding.draft(length, waste=length)
        assert sketches or not draft.copied
        cache |= {row.position: (row, row in draft.copied) for row in draft.checked + draft.copied}
        tokens = [write([cache[seen] for seen in range(row.position + 1)]) for row in draft.checked]
        decoding.accept(draft, [None if token is None else np.eye(100)[token] for token in tokens])
        steps += 1
    return decoding.output.tokens, steps


def writing(target):
    """It writes junk once it has been fed anything else."""
    inputs = [SPECIAL.start, *target[:-1]]
    return lambda rows: target[len(rows) - 1] if [r.previous for r, _ in rows] == inputs[: len(rows)] else 99


@given(sequences, sequences, st.integers(1, 30))
def test_any_draft_gives_the_greedy_output(source, target, length):
    assert decode(source, writing(target), length)[0] == target[: output_limit(len(source))]


@given(sequences, st.integers(2, 30), st.integers(), st.sets(st.integers(0, 20)), st.booleans())
def test_with_the_short_cuts_too_the_output_does_not_depend_on_the_drafts(
    source, length, seed, suspects, sketches
):
    def write(rows):
        return Random(f"{seed} {rows}").choice([None, None, None, 9, rows[-1][0].guess, *source[:2]])

    assert (
        decode(source, write, length, suspects, sketches)[0]
        == decode(source, write, 1, suspects, sketches)[0]
    )


@pytest.mark.parametrize(
    ("suspects", "target", "output"),
    [
        ([], [9, 4, 5, 6, 7, 8], [3, 4, 5, 6, 7, 8]),
        ([5], [3, 4, 5, 6, 7, 9], [3, 4, 5, 6, 7, 9]),
        ([0], [9, 4, 5, 6, 7, 9], [9, 4, 5, 6, 7, 8]),
        ([0], [9, 10, 11, 12, 7, 8], [9, 10, 11, 12, 7, 8]),
        ([0], [4, 5, 6, 7, 8, 3], [4, 5, 6, 7, 8, 3]),
    ],
    ids=["nothing suspect", "a lone suspect", "a trusted end", "a long edit", "a word that moves far"],
)
def test_what_is_not_worth_its_cost_is_copied_but_never_within_an_edit(suspects, target, output):
    assert decode([3, 4, 5, 6, 7, 8, 1], writing([*target, 1]), 30, suspects)[0] == [*output, 1]


def test_without_sketches_an_edit_before_a_suspect_is_found():
    found, _ = decode([3, 4, 5, 6, 7, 8, 1], writing([9, 4, 5, 6, 7, 9, 1]), 30, [1], sketches=False)
    assert found == [9, 4, 5, 6, 7, 8, 1]


@pytest.mark.parametrize(
    ("sketches", "chance", "checked"),
    [
        (True, 0.002, []),
        (True, 0.005, [6]),
        (True, 0.2, [5, 6]),
        (True, 0.95, [4, 5, 6]),
        (False, 0.02, [*range(7)]),
    ],
)
def test_the_likelier_an_edit_the_more_of_what_leads_up_to_it_is_decoded(sketches, chance, checked):
    trust = trusted([0] * 6 + [chance] + [0] * 30, 0.004, sketches)
    assert [place for place, sound in enumerate(trust) if not sound] == checked


def test_a_draft_has_sketches_for_all_the_tokens_before_its_last_check():
    decoding = Decoding([*range(3, 40), 1], SPECIAL, 1000, Search(token_cost=0.01))
    decoding.begin(Hints(), [0, 0, 0, 0.02, 0, 0, 0.02] + [0] * 31, sketches=True)
    draft = decoding.draft(30, waste=30)
    assert [[row.place for row in rows] for rows in draft] == [[3, 6], [0, 1, 2, 4, 5]]


@pytest.mark.parametrize(("copy_weight", "token", "probability"), [(1, 3, 0.6), (0.5, 4, 0.4)])
def test_a_lighter_copy_loses_to_a_likely_edit(copy_weight, token, probability):
    decoding = Decoding([3, 1], SPECIAL, 1000, Search(copy_weight=copy_weight))
    decoding.begin(Hints(), [0, 0], sketches=True)
    decoding.accept(decoding.draft(1, 0), [np.array([0, 0, 0, 0.6, 0.4])])
    assert decoding.output == ([token], [pytest.approx(np.log(probability))])


@pytest.mark.parametrize(
    ("commoner", "chances", "token"),
    [
        (25, [0.93, 0.04, 0.03], 5),
        (25, [0.995, 0.003, 0.002], 3),
        (400, [0.995, 0.003, 0.002], 5),
        (25, [0.1, 0.8, 0.1], 4),
        (400, [0.1, 0.8, 0.1], 5),
    ],
)
def test_a_hinted_rival_beats_a_copy_more_easily_than_another_edit(commoner, chances, token):
    decoding = Decoding([3, 1], SPECIAL, 1000, Search())
    decoding.begin(Hints(rivals={0: {5: commoner}}), [0, 0], sketches=True)
    decoding.accept(decoding.draft(1, 0), [np.array([0, 0, 0, *chances])])
    assert decoding.output.tokens == [token]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Their late.", "They're late."),
        ("She said “café” (its fun).", "She said “café” (it's fun)."),
        ("We waited monthes", "We waited months"),
        ("He sad that it was late.", "He said that it was late."),
        ("Tihs is it.", "This is it."),
        ("The fogg lifted.", "The fog lifted."),
    ],
)
def test_a_rival_is_the_first_token_in_which_another_reading_differs(written, meant):
    tokenizer = load_tokenizer(EMBEDDED)
    source, other = (tokenizer.encode(text).ids for text in (written, meant))
    place = next(place for place, token in enumerate(source) if token != other[place])
    assert other[place] in hints(tokenizer, "en", source, [1] * len(source)).rivals[place]
    assert not hints(tokenizer, "de", source, [1] * len(source)).rivals


def test_the_shortlist_skips_most_softmaxes_but_not_a_rare_misspelt_words():
    engine = ExportedEngine(EMBEDDED)
    source = engine.tokenizer.encode("We saw that the restaraunt was very old and very large.").ids
    (quick,), (full,) = engine.generate([source]), engine.with_search(Search()).generate([source])
    assert quick.tokens == full.tokens
    assert "restaurant" in engine.tokenizer.decode(quick.tokens).lower()
    assert quick.log_probs.count(0) > len(source) / 2 > full.log_probs.count(0)


@pytest.mark.parametrize(
    ("target", "steps"),
    [([3, 4, 5, 6, 7], 1), ([3, 9, 5, 6, 7], 2), ([3, 5, 6, 7], 2), ([3, 9, 4, 5, 6, 7], 3)],
)
def test_an_edit_costs_a_step_or_two(target, steps):
    assert decode([3, 4, 5, 6, 7, 1], writing([*target, 1]), 30)[1] == steps


def test_an_output_finds_its_source_again_after_a_long_deletion():
    source = [*range(3, 60), 1]
    target = [3, 90, *source[20:]]
    assert decode(source, writing(target), 60) == (target, 5)


def test_an_output_that_matched_a_word_too_late_in_its_source_repeats_and_loses_nothing():
    source = [3, 4, 5, 6, 7, 9, 10, 9, *range(11, 30), 1]
    target = [3, 4, 9, 5, 6, 7, *source[5:]]
    assert decode(source, writing(target), 60, suspects=[2])[0] == target


def test_a_sentence_with_only_faint_suspects_is_copied_whole_unless_it_is_short():
    assert all(trusted([0.02] * 40, 0.01, sketches=True, sentence_cost=0.05))
    assert not any(trusted([0.02] * 39 + [0.06], 0.01, sketches=True, sentence_cost=0.05))
    assert not any(trusted([0.02] * 8, 0.01, sketches=True, sentence_cost=0.05))


def test_the_failure_of_a_worker_reaches_the_caller():
    engine = ExportedEngine(EMBEDDED, threads=2)
    sources = [engine.tokenizer.encode(f"She have {number} dogs.").ids for number in range(300)]
    with pytest.raises(Exception, match="out of data bounds"):
        list(engine.generate([*sources, [0, 10**6, 2]]))


def test_input_guided_decoding_equals_decoding_a_token_at_a_time_to_the_bit():
    engine = ExportedEngine(EMBEDDED)
    sentences = [
        "Nothing is wrong with this sentence.",
        "Me and him goes often in the the cinema becuase of is cheap.",
        "informations",
        "When I was child I was living in small village, there was not many thing for do, " * 3,
    ]
    sources = [engine.tokenizer.encode(sentence).ids for sentence in sentences]
    guided = list(engine.generate(sources))
    assert guided[1].tokens != sources[1]
    engine.drafts = False
    assert list(engine.generate(sources)) == guided
