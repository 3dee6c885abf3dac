import numpy as np
import pytest

from rbf_desktop.analysis.patterns import PATTERNS
from rbf_desktop.analysis.playground import BACKPROP, Playground, Setup


def learned(pattern, setup, noise=0.03):
    points, test = (PATTERNS[pattern].points(noise, test) for test in (False, True))
    playground = Playground(points, setup, test)
    for _ in range(30 if setup.method == "closed-form" else 600):
        playground.step(0.05)
    return playground


@pytest.mark.parametrize("method", ["gradient", "closed-form"])
@pytest.mark.parametrize("pattern", ["XOR", "Circles", "Moons", "Spirals"])
def test_playground_solves_its_patterns(pattern, method):
    playground = learned(pattern, Setup(method, PATTERNS[pattern].units))
    assert playground.wrong(playground.points) + playground.wrong(playground.test) <= 6


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("method", ["gradient", "closed-form"])
def test_two_units_solve_xor(method, seed):
    playground = learned("XOR", Setup(method, 2, seed=seed), noise=0)
    assert (len(playground.points.values), playground.wrong(playground.points)) == (4, 0)


@pytest.mark.parametrize("seed", range(5))
def test_four_sigmoid_units_solve_xor(seed):
    playground = learned("XOR", Setup(BACKPROP, 4, seed=seed), noise=0)
    assert playground.wrong(playground.points) == 0


@pytest.mark.parametrize("method", ["gradient", "closed-form", BACKPROP])
def test_a_curve_is_the_sum_of_its_terms(method):
    playground, x = learned("Curve: a wave", Setup(method, 8)), np.linspace(-1, 1, 9)
    terms, bias = playground.terms(x)
    assert terms.sum(axis=1) + bias == pytest.approx(playground.learner.outputs(x[:, None])[:, 0])
    assert playground.test_losses[-1] < 0.02


def test_too_many_units_fit_the_noise():
    few, many = (learned("Curve: a wave", Setup("closed-form", n), noise=0.25) for n in (6, 24))
    assert many.losses[-1] < few.losses[-1]
    assert many.test_losses[-1] > few.test_losses[-1]
