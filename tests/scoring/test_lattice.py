from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from emendo.corpus.m2 import M2Edit
from emendo.scoring.lattice import Lattice
from emendo.scoring.maxmatch import best_edits, gold_arcs

sentences = st.lists(st.sampled_from("abcd"), max_size=9)


def cheapest_steps(source, hypothesis, substitution):
    """The textbook table, and a walk back through it."""
    cost, steps = {}, {}
    for i, j in product(range(len(source) + 1), range(len(hypothesis) + 1)):
        prices = {(i - 1, j): 1, (i, j - 1): 1}
        prices[i - 1, j - 1] = 0 if i and j and source[i - 1] == hypothesis[j - 1] else substitution
        totals = {origin: cost[origin] + price for origin, price in prices.items() if origin in cost}
        cost[i, j] = min(totals.values(), default=0)
        steps[i, j] = [origin for origin, total in totals.items() if total == cost[i, j]]
    found, reached = set(), {(len(source), len(hypothesis))}
    for head in reversed(steps):
        if head in reached:
            reached.update(steps[head])
            found.update((tail, head) for tail in steps[head])
    return found


@given(sentences, sentences)
def test_the_lattice_is_the_union_of_both_alignments(source, hypothesis):
    steps = {
        (tail, head) for head, into in Lattice(source, hypothesis).steps_into.items() for tail, _ in into
    }
    assert steps == cheapest_steps(source, hypothesis, 1) | cheapest_steps(source, hypothesis, 2)


@given(sentences, sentences, sentences, st.integers(0, 9), st.integers(0, 2), st.integers(0, 3))
def test_the_edits_turn_the_source_into_the_hypothesis(source, hypothesis, wanted, start, length, unchanged):
    gold = [M2Edit(min(start, len(source)), min(start + length, len(source)), "X", " ".join(wanted[:2]))]
    lattice = Lattice(source, hypothesis)
    tokens = list(source)
    for edit in reversed(best_edits(lattice, gold_arcs(lattice, gold, unchanged), unchanged)):
        tokens[edit.start : edit.end] = edit.correction
    assert tokens == hypothesis
