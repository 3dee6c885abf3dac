"""The chance of every edge, over all paths through lattices: the forward–backward algorithm.

A path's state is its last token and its number of open brackets. Many rows are swept together,
a node of each at a time. Each node's values are scaled to sum to 1, with the scale kept as a log.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rbf_desktop.ink.layout.lattice import Lattice
from rbf_desktop.ink.layout.weights import BLANKS, TOKENS, Weights
from rbf_desktop.runtime.arrays import Array

DEPTHS = 4
EDGE, OPEN, CLOSE = (TOKENS.index(token) for token in ("edge", "(", ")"))

_TINY = 1e-300


class Graph:
    """The nodes and edges of several lattices, numbered through."""

    def __init__(self, lattices: Sequence[Lattice], kept: Array | None = None) -> None:
        """`kept` chooses some of the edges. It must leave a path through each lattice."""
        sizes = np.array([len(lattice.cuts) for lattice in lattices])
        self.lasts = sizes.cumsum() - 1
        self.firsts = self.lasts - sizes + 1
        self.rows = np.repeat(np.arange(len(sizes)), sizes)  # of each node
        offsets = np.repeat(self.firsts, [len(lattice.starts) for lattice in lattices])
        chosen = slice(None) if kept is None else kept
        self.starts = (np.concatenate([lattice.starts for lattice in lattices]) + offsets)[chosen]
        self.stops = (np.concatenate([lattice.stops for lattice in lattices]) + offsets)[chosen]
        blanks = np.concatenate([lattice.blanks[lattice.cuts] for lattice in lattices])
        self.blend = np.column_stack(
            [np.interp(blanks, BLANKS, one) for one in np.eye(len(BLANKS))]
        )
        levels = np.arange(len(self.rows)) - self.firsts[self.rows]
        self.forward = list(_steps(self.stops, levels))
        self.backward = list(_steps(self.starts, -levels))


class _Step(NamedTuple):
    edges: Array  # those that meet in the step's nodes, node by node
    nodes: Array
    offsets: Array  # where each node's edges start
    owners: Array  # each edge's node, counted within the step


def _steps(meeting: Array, levels: Array) -> Iterator[_Step]:
    edges = np.lexsort((meeting, levels[meeting]))
    is_new = np.diff(meeting[edges], prepend=-1) != 0
    offsets, owners = np.flatnonzero(is_new), is_new.cumsum() - 1
    nodes = meeting[edges[offsets]]
    bounds = [0, *(np.flatnonzero(np.diff(levels[nodes])) + 1).tolist(), len(nodes)]
    edge_bounds = np.append(offsets, len(edges))[bounds].tolist()
    for (a, b), (first, end) in zip(pairwise(bounds), pairwise(edge_bounds), strict=True):
        yield _Step(edges[first:end], nodes[a:b], offsets[a:b] - first, owners[first:end] - a)


@lru_cache(maxsize=4)
def _nesting(never_opened: float) -> Array:
    """From (depth, token) before the token's effect on the depth, to the same after it."""
    moves = np.zeros((DEPTHS, len(TOKENS), DEPTHS, len(TOKENS)))
    depths, tokens = np.indices(moves.shape[:2])
    after = (depths + (tokens == OPEN) - (tokens == CLOSE)).clip(0, DEPTHS - 1)
    moves[depths, tokens, after, tokens] = 1
    moves[0, CLOSE, 0, CLOSE] = np.exp(never_opened)
    return moves.reshape(DEPTHS * len(TOKENS), -1)


class Trellis:
    def __init__(self, graph: Graph, tokens: Array, skips: Array, weights: Weights) -> None:
        """Each edge's log-odds: `tokens` (edges, TOKENS), and `skips` for being passed over."""
        self.graph = graph
        self._peaks = np.maximum(tokens.max(axis=1), skips)
        self._tokens = np.exp(tokens - self._peaks[:, None])[:, None]
        self._skips = np.exp(skips - self._peaks)[:, None, None]
        self.follows = np.exp(np.tensordot(graph.blend, weights.follows, 1))
        self._nesting = _nesting(weights.brackets[1])
        shape = (len(graph.rows), DEPTHS, len(TOKENS))
        # Up to a node; that with the next token chosen; from a node on; that by its first token.
        self.before, self._ready, self.after, self._onward = np.zeros((4, *shape))
        self._log_before, self._log_after = np.full((2, len(graph.rows)), -1e9)
        self._sweep_forward()
        self._sweep_backward(weights.brackets[0])
        ends = (self.before[graph.lasts] * self.after[graph.lasts]).sum(axis=(1, 2))
        self.log_totals = np.log(ends + _TINY) + self._log_before[graph.lasts]

    def _nest(self, values: Array, matrix: Array) -> Array:
        return np.asarray((values.reshape(len(values), -1) @ matrix).reshape(values.shape))

    def _sweep_forward(self) -> None:
        graph, before, ready, logs = self.graph, self.before, self._ready, self._log_before
        before[graph.firsts, 0, EDGE], logs[graph.firsts] = 1, 0
        ready[graph.firsts] = self._nest(
            before[graph.firsts] @ self.follows[graph.firsts], self._nesting
        )
        for edges, nodes, offsets, owners in graph.forward:
            starts = graph.starts[edges]
            heights = logs[starts] + self._peaks[edges]
            top = np.maximum.reduceat(heights, offsets)
            arriving = ready[starts] * self._tokens[edges] + before[starts] * self._skips[edges]
            values = np.add.reduceat(
                arriving * np.exp(heights - top[owners])[:, None, None], offsets
            )
            totals = values.sum(axis=(1, 2)) + _TINY
            values /= totals[:, None, None]
            before[nodes], logs[nodes] = values, top + np.log(totals)
            ready[nodes] = self._nest(values @ self.follows[nodes], self._nesting)

    def _sweep_backward(self, never_closed: float) -> None:
        graph, after, logs = self.graph, self.after, self._log_after
        still_open = np.exp(never_closed * np.arange(DEPTHS))[:, None]
        after[graph.lasts], logs[graph.lasts] = (
            still_open * self.follows[graph.lasts, None, :, EDGE],
            0,
        )
        for edges, nodes, offsets, owners in graph.backward:
            stops = graph.stops[edges]
            heights = logs[stops] + self._peaks[edges]
            top = np.maximum.reduceat(heights, offsets)
            leaving = after[stops] * np.exp(heights - top[owners])[:, None, None]
            onward = self._nest(
                np.add.reduceat(leaving * self._tokens[edges], offsets), self._nesting.T
            )
            values = onward @ self.follows[nodes].swapaxes(1, 2)
            values += np.add.reduceat(leaving * self._skips[edges], offsets)
            totals = values.sum(axis=(1, 2), keepdims=True) + _TINY
            after[nodes], self._onward[nodes] = values / totals, onward / totals
            logs[nodes] = top + np.log(totals.ravel())

    def edge_chances(self) -> tuple[Array, Array]:
        """That the true path takes each edge as each token, and that it passes over it."""
        starts, stops = self.graph.starts, self.graph.stops
        logs = self._log_before[starts] + self._peaks + self._log_after[stops]
        scale = np.exp((logs - self.log_totals[self.graph.rows[starts]]).clip(max=600))
        tokens = (self._ready[starts] * self.after[stops]).sum(axis=1) * self._tokens[:, 0]
        skips = (self.before[starts] * self.after[stops] * self._skips).sum(axis=(1, 2))
        return tokens * scale[:, None], skips * scale

    def onward_chances(self) -> Array:
        """Times `before` and `follows`, the chance of each node, depth and pair of tokens."""
        logs = self._log_before + self._log_after - self.log_totals[self.graph.rows]
        return np.asarray(self._onward * np.exp(logs.clip(max=600))[:, None, None])


def symbol_chances(
    graph: Graph, symbols: Array, skips: Array, by_token: Array, weights: Weights
) -> tuple[Array, Array, Trellis]:
    """From log-odds to chances, of (edges, classes) and of (edges, ways to be passed over)."""
    peaks = np.maximum(symbols.max(axis=1), skips.max(axis=1))[:, None]
    odds, skip_odds = np.exp(symbols - peaks), np.exp(skips - peaks)
    tokens, passes = odds @ by_token + _TINY, skip_odds.sum(axis=1) + _TINY
    trellis = Trellis(graph, np.log(tokens) + peaks, np.log(passes) + peaks[:, 0], weights)
    token_chances, pass_chances = trellis.edge_chances()
    return (
        odds * (token_chances / tokens @ by_token.T),
        skip_odds * (pass_chances / passes)[:, None],
        trellis,
    )
