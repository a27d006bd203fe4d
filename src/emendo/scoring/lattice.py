"""The edit lattice of MaxMatch: every step of every cheapest alignment of two sentences.

Rows of the alignment tables are integers used as bit sets, bit j standing for hypothesis position j,
so the tables cost a few operations a source token and only the cells on a cheapest path are ever visited.
"""

from collections.abc import Iterator, Sequence

type Vertex = tuple[int, int]  # (source tokens read, hypothesis tokens written)
type Row = tuple[int, int, int]  # the cells reached by an insertion, by a deletion, and diagonally


class Lattice:
    """The union of the cheapest paths when a substitution costs 1, and when it costs 2."""

    def __init__(self, source: Sequence[str], hypothesis: Sequence[str]) -> None:
        self.source, self.hypothesis = source, hypothesis
        positions: dict[str, int] = {}
        for j, token in enumerate(hypothesis):
            positions[token] = positions.get(token, 0) | 1 << j
        matches = [positions.get(token, 0) for token in source]
        cells = (1 << len(hypothesis)) - 1
        self.alignments = [
            _on_cheapest_paths([(cells << 1, 0, 0), *table(matches, cells)], len(hypothesis))
            for table in (_levenshtein, _indel)
        ]

        # For each vertex, in an order in which steps only go forward: (where from, whether a token is kept).
        self.steps_into: dict[Vertex, list[tuple[Vertex, bool]]] = {}
        # For each source position, the hypothesis positions at which a path may stand.
        self.columns: list[list[int]] = []
        for i, (one, other) in enumerate(zip(*self.alignments, strict=True)):
            insertion, deletion, diagonal = one[0] | other[0], one[1] | other[1], one[2] | other[2]
            reached = insertion | deletion | diagonal | (i == 0)
            columns: list[int] = []
            self.columns.append(columns)
            while reached:
                bit = reached & -reached
                reached ^= bit
                j = bit.bit_length() - 1
                columns.append(j)
                steps = self.steps_into[i, j] = []
                if diagonal & bit:
                    steps.append(((i - 1, j - 1), source[i - 1] == hypothesis[j - 1]))
                if deletion & bit:
                    steps.append(((i - 1, j), False))
                if insertion & bit:
                    steps.append(((i, j - 1), False))

    def has_arc(self, tail: Vertex, head: Vertex, max_unchanged: int) -> bool:
        """Whether one step joins the vertices, or steps that merge into one phrase edit."""
        if any(origin == tail for origin, _ in self.steps_into.get(head, ())):
            return True
        if tail not in self.steps_into or head not in self.steps_into:
            return False
        arcs = {tail: (0, 0)}  # length, unchanged tokens
        for i in range(tail[0], head[0] + 1):
            for j in range(tail[1], head[1] + 1):
                for origin, kept in self.steps_into.get((i, j), ()):
                    if origin in arcs:
                        length, unchanged = arcs[origin][0] + 1, arcs[origin][1] + kept
                        if unchanged <= max_unchanged and ((i, j) not in arcs or length < arcs[i, j][0]):
                            arcs[i, j] = length, unchanged
        return head in arcs and arcs[head][1] < arcs[head][0]

    def alignments_inserting(self, head: Vertex) -> int:
        """How many of the two alignments reach the vertex by an insertion."""
        return sum(rows[head[0]][0] >> head[1] & 1 for rows in self.alignments)


def _levenshtein(matches: list[int], cells: int) -> Iterator[Row]:
    """The steps that give each cell its cost, when a substitution costs 1 (Myers 1999; Hyyrö 2001)."""
    rises, falls = cells, 0
    for match in matches:
        free = (((match & rises) + rises) ^ rises) | match | falls
        over_above = (falls | ~(free | rises)) << 1 | 1
        under_above = (free & rises) << 1
        rises = (under_above | ~(free | over_above)) & cells
        falls = over_above & free & cells
        yield rises << 1, over_above, (match | ~free) << 1


def _indel(matches: list[int], cells: int) -> Iterator[Row]:
    """The same when it costs 2, which makes the table that of the longest common subsequence."""
    level = cells
    for match in matches:
        gains = level & match
        total = level + gains
        same_as_above = ~(total ^ level ^ gains)
        diagonal = match << 1 | (same_as_above & level << 1)
        level = (total | (level - gains)) & cells
        yield level << 1, same_as_above, diagonal


def _on_cheapest_paths(table: list[Row], width: int) -> list[Row]:
    """Keep the steps from which the last cell can be reached."""
    rows = []
    reached = 1 << width
    for insertion, deletion, diagonal in reversed(table):
        while more := (reached & insertion) >> 1 & ~reached:
            reached |= more
        rows.append((reached & insertion, reached & deletion, reached & diagonal))
        reached = reached & deletion | (reached & diagonal) >> 1
    return rows[::-1]
