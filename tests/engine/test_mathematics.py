"""The fast code against naive oracles."""

import numpy as np
import pytest

from rbf_desktop.engine import cholesky, least_squares
from rbf_desktop.engine.backprop import SigmoidNetwork
from rbf_desktop.engine.calibration import fit_calibration
from rbf_desktop.engine.centers import classic_beta, lloyd_steps, place_centers
from rbf_desktop.engine.corrections import correcting_network
from rbf_desktop.engine.descent import Descent
from rbf_desktop.engine.network import Units, one_hot
from rbf_desktop.engine.problem import Problem
from rbf_desktop.engine.projection import fit_projection
from rbf_desktop.runtime.progress import drain


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def naive_hidden(samples, units):
    pairs = list(zip(units.centers, units.betas, strict=True))
    return np.array([[np.exp(-b * np.sum((x - c) ** 2)) for c, b in pairs] for x in samples])


def finite_differences(loss, values):
    slopes = np.zeros_like(values)
    for index in np.ndindex(values.shape):
        middle = values[index]
        values[index] = middle + 1e-6
        above = loss()
        values[index] = middle - 1e-6
        slopes[index] = (above - loss()) / 2e-6
        values[index] = middle
    return slopes


def test_kernel(rng):
    units = Units(rng.normal(size=(7, 4)), rng.uniform(0.1, 1, 7))
    samples = rng.normal(size=(20, 4))
    np.testing.assert_allclose(units.activations(samples), naive_hidden(samples, units), atol=1e-12)


@pytest.mark.parametrize("bias", [True, False])
def test_blocked_least_squares(rng, monkeypatch, bias):
    monkeypatch.setattr(least_squares, "BLOCK_ROWS", 17)
    monkeypatch.setattr(least_squares, "TILE", 5)
    monkeypatch.setattr(cholesky, "TILE", 4)
    samples, labels = rng.normal(size=(300, 3)), rng.integers(-1, 3, 300)
    units = Units(samples[:13], np.full(13, 0.5))
    roots = rng.uniform(0.5, 2, (300, 1))
    problem = Problem(samples, labels, 3, (samples[:50], labels[:50]), roots[:, 0] ** 2)
    network = drain(least_squares.fit_least_squares(problem, units, 0, bias))
    design = np.column_stack([naive_hidden(samples, units), np.full(300, float(bias))])
    expected = design @ np.linalg.lstsq(roots * design, roots * one_hot(labels, 3))[0]
    np.testing.assert_allclose(network.outputs(samples), expected, atol=1e-6)
    assert bias or not network.bias.any()


def test_singular_float32_sums_still_solve(rng):
    samples = rng.normal(size=(2000, 2)).astype(np.float32)
    labels = (samples[:, 0] > 0).astype(int)
    units = Units(np.tile(samples[:300], (2, 1)), np.full(600, 0.01, np.float32))
    network = drain(least_squares.fit_least_squares(Problem(samples, labels, 2), units, 0, False))
    assert (network.outputs(samples).argmax(axis=1) == labels).mean() > 0.9


def test_descent_gradients(rng):
    samples, targets = rng.normal(size=(12, 3)), one_hot(rng.integers(2, size=12), 2).astype(float)
    units = Units(rng.normal(size=(5, 3)), rng.uniform(0.2, 1, 5))
    descent = Descent(units, samples, targets, move_centers=True, ridge=0.3)
    descent.weights += rng.normal(size=(5, 2))
    weights, penalty = rng.uniform(0, 2, 12), 0.3 * units.activations(samples).var(axis=0).mean()

    def loss():
        errors = np.square(descent.network().outputs(samples) - targets).sum(axis=1)
        return (np.mean(weights * errors) + penalty * np.square(descent.weights).sum()) / 2

    gradients = descent.gradients(samples, targets, weights)
    assert len(gradients) == 4
    for values, gradient in zip(descent.parameters, gradients, strict=True):
        expected = finite_differences(loss, values)
        np.testing.assert_allclose(gradient, expected, atol=1e-7)


def test_backprop_gradients(rng):
    samples, targets = rng.normal(size=(9, 2)), rng.random((9, 2))
    network = SigmoidNetwork(2, 4, 2, rng)

    def loss():
        return np.square(network.outputs(samples) - targets).sum() / 18

    for values, slope in zip(network.parameters, network.gradients(samples, targets), strict=True):
        np.testing.assert_allclose(slope, finite_differences(loss, values), atol=1e-8)


def test_lloyd_step(rng):
    samples = rng.normal(size=(3000, 3))
    centers = np.vstack([samples[:6], [[99, 99, 99]]])
    nearest = np.linalg.norm(samples[:, None] - centers, axis=2).argmin(axis=1)
    expected = [*(samples[nearest == j].mean(axis=0) for j in range(6)), centers[6]]
    np.testing.assert_allclose(drain(lloyd_steps(samples, centers, 1)), expected)


def test_every_class_gets_a_center(rng):
    labels = np.array([0] * 999 + [1])
    samples = rng.normal(size=(1000, 2)) + 50 * labels[:, None]
    centers = drain(place_centers(samples, labels, 5, 3, rng))
    assert len(centers) == 5
    assert (centers[:, 0] > 25).sum() == 1


def test_classic_width_rule(rng):
    centers = rng.normal(size=(1200, 3))
    largest = np.square(centers[:, None] - centers).sum(axis=2).max()
    assert classic_beta(centers) == pytest.approx(largest / 4800)


def test_projection_spans_the_principal_components(rng):
    samples = rng.normal(size=(500, 6)) * [9, 7, 5, 0.1, 0.1, 0.1]
    axes = drain(fit_projection(samples, rng.integers(3, size=500), 3, rng)).axes
    principal = np.linalg.svd(samples - samples.mean(axis=0))[2][:3]
    np.testing.assert_allclose(principal.T @ principal @ axes, axes, atol=1e-8)


def test_corrections_are_exact_and_local_even_for_close_rivals(rng):
    samples, pins = np.array([[0, 0], [0.1, 0], [3, 3.0]]), np.array([[2.5, 3], [3, 3.0]])
    errors = rng.uniform(-1, 1, (3, 4))
    network = correcting_network(samples, np.array([0, 1, 2]), errors, pins, 1.0)
    np.testing.assert_allclose(network.outputs(samples), errors, atol=1e-3)
    assert np.abs(network.outputs(np.array([[-3.0, 3.0], pins[0]]))).max() < 1e-3
    assert np.abs(network.weights).max() < 4


def test_calibration_recovers_known_chances(rng):
    top = rng.uniform(0.2, 1, 20_000)
    outputs = np.column_stack([top, top * rng.random(20_000)])
    chance = 1 / (1 + np.exp(2 - 3 * top - 4 * (top - outputs[:, 1])))
    calibration = fit_calibration(outputs, (rng.random(20_000) > chance).astype(int))
    clear = top - outputs[:, 1] > 0.15
    assert np.abs(calibration(outputs) - chance)[clear].max() < 0.03
    assert calibration(np.array([[0.9, 0.9]])) == 0.5
