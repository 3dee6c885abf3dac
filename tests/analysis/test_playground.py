import numpy as np
import pytest

from rbf_desktop.analysis.playground import BACKPROP, PATTERNS, Playground, Setup


@pytest.mark.parametrize("method", ["gradient", "closed-form"])
@pytest.mark.parametrize("pattern", ["XOR", "Circles", "Moons", "Spirals"])
def test_playground_solves_its_patterns(pattern, method):
    make, units = PATTERNS[pattern]
    playground = Playground(make(np.random.default_rng(0)), Setup(method, units))
    for _ in range(600 if method == "gradient" else 30):
        playground.step(0.05)
    assert playground.wrong <= len(playground.labels) // 50


@pytest.mark.parametrize("seed", range(5))
def test_four_sigmoid_units_solve_xor(seed):
    playground = Playground(PATTERNS["XOR"][0](None), Setup(BACKPROP, 4, seed=seed))
    for _ in range(600):
        playground.step(0.05)
    assert playground.wrong == 0
