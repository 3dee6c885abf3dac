import itertools

import numpy as np

from rbf_desktop.ink.layout.lattice import Lattice
from rbf_desktop.ink.layout.trellis import CLOSE, DEPTHS, EDGE, OPEN, Graph, Trellis
from rbf_desktop.ink.layout.weights import BLANKS, TOKENS, Weights
from rbf_desktop.ink.strokes.points import as_strokes
from rbf_desktop.ink.strokes.stroke_ink import StrokeInk
from tests.writing import write

SKIP = len(TOKENS)


def paths(graph, node, last):
    if node == last:
        yield []
    for edge in np.flatnonzero(graph.starts == node):
        yield from ([edge, *rest] for rest in paths(graph, graph.stops[edge], last))


def log_odds(graph, weights, scores, path, tokens):
    follows = np.tensordot(graph.blend, weights.follows, 1)
    total, last, depth = 0.0, EDGE, 0
    for edge, token in zip(path, tokens, strict=True):
        total += scores[edge, token]
        if token != SKIP:
            total += follows[graph.starts[edge], last, token]
            total += weights.brackets[1] * (token == CLOSE and depth == 0)
            last, depth = token, np.clip(depth + (token == OPEN) - (token == CLOSE), 0, DEPTHS - 1)
    return total + follows[graph.stops[path[-1]], last, EDGE] + depth * weights.brackets[0]


def test_chances_against_every_path():
    rng = np.random.default_rng(0)
    inks = [StrokeInk(as_strokes(write(text, 10))) for text in ("1411", "8")]
    graph = Graph([Lattice(ink, ink.marks) for ink in inks])
    follows = rng.normal(size=(len(BLANKS), len(TOKENS), len(TOKENS)))
    weights = Weights(None, None, follows, rng.normal(size=2), None)
    used = [0, OPEN, CLOSE, SKIP]
    scores = np.full((len(graph.starts), SKIP + 1), -500.0)
    scores[:, used] = rng.normal(size=(len(scores), len(used)))
    expected = np.zeros_like(scores)
    for first, last in zip(graph.firsts, graph.lasts, strict=True):
        odds, total = np.zeros_like(scores), 0
        for path in paths(graph, first, last):
            for tokens in itertools.product(used, repeat=len(path)):
                own = np.exp(log_odds(graph, weights, scores, path, tokens))
                odds[path, tokens] += own
                total += own
        expected += odds / total
    chances = Trellis(graph, scores[:, :SKIP], scores[:, SKIP], weights).edge_chances()
    np.testing.assert_allclose(np.column_stack(chances), expected, atol=1e-9)
