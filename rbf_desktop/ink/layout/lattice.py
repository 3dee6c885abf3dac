"""Which pieces of ink make which digit.

Every plausible group of pieces is an edge of a graph that runs through the writing in reading
order. Its cost is how unlike a digit it is: by its place among its neighbours, and by the network's
outputs. The cheapest path is the reading. The order in which pieces were drawn plays no part.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from rbf_desktop.ink.layout.paths import cheapest_path
from rbf_desktop.ink.layout.rows import find_rows
from rbf_desktop.ink.pieces import Ink, enclose
from rbf_desktop.runtime.arrays import Array

# Costs. Those that grow with a length are per height of the writing.
_PER_DIGIT = 0.5
_UNLIKE_A_DIGIT = 2.5  # per unit of -log(output)
_TOO_SHORT = 8.0
_INNER_GAP = 6.0
_OVERLAP = 1.5
_CUT_BLOT = 1.1
_ROW_GAP = 6.0
_CLOSE_ROWS = 0.8
_TAUGHT = -3.0
_UNLIKELY = 1e6

_NO_DIGIT, _CLEAR_DIGIT = 0.05, 0.9  # outputs
_SHORT = 0.68
_WIDEST = 2.0
_WIDEST_GAP = 0.5
_MOST_PARTS = 7
_MOST_ROWS = 4


class Node(NamedTuple):
    """A place in the writing: before a row, or between two pieces of the rows up to `last_row`."""

    row: int
    last_row: int = 0
    piece: int = 0


class Edge(NamedTuple):
    start: Node
    stop: Node
    pieces: tuple[int, ...]
    cost: float
    ends_row: bool


class Lattice:
    """The candidate groups of some ink, and the choice among them."""

    def __init__(self, ink: Ink) -> None:
        self._ink = ink
        rows = find_rows(ink.boxes)
        self._end = Node(len(rows))
        self.edges = [edge for run in self._row_runs(rows) for edge in self._row_edges(*run)]
        whole = tuple(range(len(ink.boxes)))
        if whole and not any(edge.pieces == whole for edge in self.edges):
            # A lesson can ask for it.
            self.edges.append(Edge(Node(0), self._end, whole, _UNLIKELY, ends_row=True))
        self.groups = [edge.pieces for edge in self.edges]

    def _row_runs(self, rows: list[list[int]]) -> Iterator[tuple[int, int, list[int], float]]:
        """Each row, and close rows taken as one: the two rings of an 8, a 5 under its bar."""
        boxes = [enclose(self._ink.boxes[piece] for piece in row) for row in rows]
        gaps = [
            (below.top - above.bottom) / (max(above.height, below.height) or 1e-30)
            for above, below in pairwise(boxes)
        ]
        for first, row in enumerate(rows):
            crowded = first > 0 and gaps[first - 1] < 0.3
            yield first, first + 1, row, _CLOSE_ROWS * crowded
            pieces, cost = row, _CLOSE_ROWS * crowded
            for last in range(first + 1, min(first + _MOST_ROWS, len(rows))):
                low, high = sorted(box.height for box in boxes[last - 1 : last + 1])
                both_full = min(len(rows[last - 1]), len(rows[last])) > 3 and low > high / 2
                if gaps[last - 1] > _WIDEST_GAP or both_full:
                    break
                pieces = pieces + rows[last]
                cost += _ROW_GAP * max(gaps[last - 1], 0) * low / (high or 1e-30)
                yield first, last + 1, pieces, cost

    def _row_edges(self, first: int, last: int, row: list[int], row_cost: float) -> Iterator[Edge]:
        boxes, origins = self._ink.boxes, self._ink.origins
        tallest = max(boxes[piece].height for piece in row)

        def place(piece: int) -> float:
            # A long bar belongs where it starts, though it may reach over the next digit.
            box = boxes[piece]
            return box.left + min(box.width, box.height + 0.3 * tallest) / 2

        row = sorted(row, key=place)
        places = [place(piece) for piece in row]
        rights = list(accumulate((boxes[piece].right for piece in row), max))
        lefts = list(accumulate((boxes[piece].left for piece in reversed(row)), min))[::-1]
        inner = [i for i in range(1, len(row)) if places[i] - places[i - 1] > 0.06 * tallest]
        cuts = [0, *inner, len(row)]
        nodes = {cut: Node(first, last, cut) for cut in inner}
        nodes |= {0: Node(first), len(row): Node(last)}

        for number, start in enumerate(cuts[:-1]):
            nearby = enclose(boxes[piece] for piece in row[max(start - 1, 0) : start + 3])
            height = max(nearby.height, 0.75 * tallest)
            if last == first + 1:  # a row may climb
                height = min(height, 1.6 * tallest)
            for stop in cuts[number + 1 : number + 1 + _MOST_PARTS]:
                box = enclose(boxes[piece] for piece in row[start:stop])
                unit = max(height, box.height) or 1e-30
                gap = max([lefts[i] - rights[i - 1] for i in range(start + 1, stop)] + [0]) / unit
                if stop != cuts[number + 1] and (box.width > _WIDEST * unit or gap > _WIDEST_GAP):
                    break
                cost = _PER_DIGIT + _TOO_SHORT * max(_SHORT - box.height / unit, 0)
                cost += _INNER_GAP * min(gap, _WIDEST_GAP)
                if start == 0:
                    cost += row_cost
                else:
                    cost += _OVERLAP * min(max(rights[start - 1] - lefts[start], 0) / unit, 1)
                    cost += _CUT_BLOT * (origins[row[start]] in {origins[p] for p in row[:start]})
                pieces = tuple(sorted(row[start:stop]))
                yield Edge(nodes[start], nodes[stop], pieces, cost, ends_row=stop == len(row))

    def read(self, outputs: Array, taught: Array) -> list[list[int]]:
        """The best groups, row by row, as indices into `groups`.

        `outputs` has the network's answer to each group. `taught` is 0, or higher the more
        recently that very group was taught.
        """
        costs = self._costs(outputs.max(axis=1))
        path = None
        if taught.any():
            # A drawing that was taught whole is cut as it was in its latest lesson.
            path = self._cheapest(np.where(taught > 0, -np.exp2(taught - taught.max()), np.inf))
            costs += _TAUGHT * (taught > 0) * [len(group) > 1 for group in self.groups]
        rows: list[list[int]] = [[]]
        for index in path or self._cheapest(costs) or []:
            rows[-1].append(index)
            if self.edges[index].ends_row:
                rows.append([])
        return rows[:-1]

    def align(self, outputs: Array, digits: Sequence[int]) -> list[int] | None:
        """The groups that best read as exactly these digits, if the ink can be cut so."""
        costs = [self._costs(outputs[:, digit]).tolist() for digit in digits]
        arcs = (
            ((edge.start, done), (edge.stop, done + 1), costs[done][index], index)
            for index, edge in enumerate(self.edges)
            for done in range(len(digits))
        )
        return cheapest_path(arcs, (Node(0), 0), (self._end, len(digits)))

    def _costs(self, outputs: Array) -> Array:
        unlike = -np.log(outputs.clip(_NO_DIGIT, _CLEAR_DIGIT) / _CLEAR_DIGIT)
        return np.asarray(_UNLIKE_A_DIGIT * unlike + [edge.cost for edge in self.edges])

    def _cheapest(self, costs: Array) -> list[int] | None:
        pairs = enumerate(zip(self.edges, costs.tolist(), strict=True))
        arcs = ((edge.start, edge.stop, cost, index) for index, (edge, cost) in pairs)
        return cheapest_path(arcs, Node(0), self._end)
