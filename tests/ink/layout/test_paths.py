from itertools import combinations, pairwise

import numpy as np
import pytest

from rbf_desktop.ink.layout.paths import cheapest_path


@pytest.mark.parametrize("seed", range(10))
def test_cheapest_path_against_trying_all(seed):
    costs = np.random.default_rng(seed).normal(size=(7, 7))
    arcs = [(a, b, costs[a, b], 7 * a + b) for a, b in combinations(range(7), 2)]
    ways = [(0, *stops, 6) for count in range(6) for stops in combinations(range(1, 6), count)]
    best = min(ways, key=lambda way: sum(costs[step] for step in pairwise(way)))
    assert cheapest_path(arcs, 0, 6) == [7 * a + b for a, b in pairwise(best)]


def test_no_path():
    assert cheapest_path([(0, 1, 1.0, 0), (2, 3, 1.0, 1)], 0, 3) is None
