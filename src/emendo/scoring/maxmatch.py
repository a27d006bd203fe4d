"""MaxMatch (Dahlmeier and Ng 2012): the reading of a hypothesis as edits that best fits the gold edits.

The method asks for a shortest path over every phrase edit, and there are quadratically many. None is built
here. Only arcs that match a gold edit are looked for, and all others arise along the way: a change either
joins the edit before it, if that holds few enough unchanged tokens, or opens a new one at a small cost.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from emendo.corpus.m2 import M2Edit
from emendo.scoring.lattice import Lattice, Vertex

type Arc = tuple[Vertex, Vertex]
type Trail = tuple[Vertex, Vertex, Trail] | None  # the edits so far, last first

# A path is judged by its gold matches, then its steps, then its number of edits.
EDIT, STEP, MATCH = 1, 10**3, -(10**12)


class PhraseEdit(NamedTuple):
    start: int
    end: int
    original: Sequence[str]
    correction: Sequence[str]


def gold_arcs(lattice: Lattice, gold: Sequence[M2Edit], max_unchanged: int) -> frozenset[Arc]:
    """The arcs that are rewarded for matching a gold edit."""
    arcs: set[Arc] = set()
    insertions: dict[int, list[list[Arc]]] = {}
    for edit in gold:
        found = [
            arc
            for tokens in edit.alternatives
            for j in lattice.columns[edit.start]
            if lattice.hypothesis[j : j + len(tokens)] == tokens
            and lattice.has_arc(*(arc := ((edit.start, j), (edit.end, j + len(tokens)))), max_unchanged)
        ]
        if edit.start < edit.end:
            arcs.update(found)
        elif found:
            insertions.setdefault(edit.start, []).append(found)
    for position, candidates in insertions.items():
        arcs.update(_match_once(lattice, position, candidates))
    return frozenset(arcs)


def best_edits(lattice: Lattice, rewarded: frozenset[Arc], max_unchanged: int) -> list[PhraseEdit]:
    """The edits along the shortest path, from left to right."""
    source, hypothesis = lattice.source, lattice.hypothesis
    rewarded_into: dict[Vertex, list[Vertex]] = {}
    for tail, head in sorted(rewarded):
        rewarded_into.setdefault(head, []).append(tail)

    # One path a vertex is enough: the cheapest, and of those the one whose last edit has most room left for
    # unchanged tokens. A dearer path costs at least EDIT more, which is the price of all the room there is.
    closed = max_unchanged + 1
    paths: dict[Vertex, tuple[int, int, Trail]] = {}
    for head, steps in lattice.steps_into.items():
        best = None
        for tail, kept in steps:
            cost, unchanged, trail = paths[tail]
            if kept:
                path = cost + STEP, unchanged + (unchanged < closed), trail
            elif trail and unchanged < closed:
                path = cost + STEP, unchanged, (trail[0], head, trail[2])
            else:
                path = cost + STEP + EDIT, 0, (tail, head, trail)
            if best is None or path[:2] < best[:2]:
                best = path
        for tail in rewarded_into.get(head, ()):
            cost, _, trail = paths[tail]
            if best is None or cost + MATCH < best[0]:
                best = cost + MATCH, closed, (tail, head, trail)
        paths[head] = best or (0, closed, None)

    edits = []
    trail = paths[len(source), len(hypothesis)][2]
    while trail:
        (start, first), (end, last), trail = trail
        if source[start:end] != hypothesis[first:last]:
            edits.append(PhraseEdit(start, end, source[start:end], hypothesis[first:last]))
    return edits[::-1]


def count_correct(edits: Sequence[PhraseEdit], gold: Sequence[M2Edit]) -> int:
    """How many gold edits the edits match, both taken in order."""
    correct = unread = 0
    for edit in edits:
        for index in range(unread, len(gold)):
            if gold[index][:2] == edit[:2] and edit.correction in gold[index].alternatives:
                correct += 1
                unread = index + 1
    return correct


def _match_once(lattice: Lattice, position: int, candidates: list[list[Arc]]) -> set[Arc]:
    """Give each gold insertion at a position one of the arcs that it matches.

    The official choice is the arc nearest either end of the sorted list of the position's insertion arcs,
    in which a single step appears once for each alignment that takes it.
    """
    columns = lattice.columns[position]
    copies = {j: lattice.alignments_inserting((position, j + 1)) for j in columns}
    run: dict[int, int] = {}
    for j in reversed(columns):
        run[j] = run.get(j + 1, 0) + 1 if copies[j] else 0
    *offsets, total = accumulate((run[j] + (copies[j] == 2) for j in columns), initial=0)
    arcs_before = dict(zip(columns, offsets, strict=True))

    def turn(arc: Arc) -> int:
        (_, start), (_, end) = arc
        last = arcs_before[start] + copies[start] + end - start - 2
        first = arcs_before[start] if end - start == 1 else last
        return min(2 * first, 2 * (total - 1 - last) + 1)

    matched: dict[int, Arc] = {}
    for _, index, arc in sorted((turn(arc), i, arc) for i, arcs in enumerate(candidates) for arc in arcs):
        in_order = all(
            other[1] <= arc[0] if earlier < index else arc[1] <= other[0]
            for earlier, other in matched.items()
        )
        if index not in matched and in_order:
            matched[index] = arc
    return set(matched.values())
