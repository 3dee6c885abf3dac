"""The closed form: output weights by least squares, with the sums built block by block."""

import math
from functools import partial

import numpy as np

from rbf_desktop.engine import cholesky
from rbf_desktop.engine.network import Network, Units
from rbf_desktop.engine.problem import CURVE_POINTS, Problem
from rbf_desktop.runtime.arrays import Array, blocks
from rbf_desktop.runtime.parallel import run_tasks
from rbf_desktop.runtime.progress import Budget, Progress, Steps, within

BLOCK_ROWS = 4096
TILE = 768
_KERNEL_ROWS = 256
_SOLVING_SHARE = 0.1  # of a round's progress


class NormalEquations:
    """HᵀH and HᵀT for the samples added so far. Memory does not grow with the samples.

    Column 0 of H is the constant input of the bias. With a bias, the hidden values are centered
    first, which keeps the float32 products accurate.
    """

    def __init__(self, units: Units, problem: Problem, bias: bool) -> None:
        self._units = units
        self._bias = bias
        self._shift = units.activations(problem.samples[:_KERNEL_ROWS]).mean(axis=0) * bias
        self._gram = np.zeros((len(units) + 1, len(units) + 1))
        self._moments = np.zeros((len(units) + 1, problem.classes))
        self._hidden = np.empty((BLOCK_ROWS, len(units) + 1), units.centers.dtype)

    def add(self, samples: Array, targets: Array, weights: Array) -> Steps[None]:
        hidden = self._hidden[: len(samples)]
        roots = np.sqrt(weights, dtype=hidden.dtype)[:, None]
        hidden[:, :1] = self._bias * roots

        def activate(rows: slice) -> Array:
            np.subtract(self._units.activations(samples[rows]), self._shift, out=hidden[rows, 1:])
            if (weights[rows] != 1).any():
                hidden[rows, 1:] *= roots[rows]
            return np.asarray((roots[rows] * targets[rows]).T @ hidden[rows])

        moments = yield from within(run_tasks(activate, blocks(len(samples), _KERNEL_ROWS)), 0, 0.2)
        self._moments += np.sum(moments, axis=0, dtype=np.float64).T
        width = hidden.shape[1]
        tiles = blocks(width, math.ceil(width / max(math.ceil(width / TILE), 1 + (width > 256))))
        # The tiles on the diagonal cost half as much, so they go last and even out the cores.
        pairs = [(a, b) for i, a in enumerate(tiles) for b in tiles[:i]] + [(a, a) for a in tiles]
        yield from within(run_tasks(partial(self._multiply, hidden), pairs), 0.2, 1)

    def _multiply(self, hidden: Array, tile: tuple[slice, slice]) -> None:
        self._gram[tile] += hidden[:, tile[0]].T @ hidden[:, tile[1]]

    def solve(self, unit_count: int, ridge: float) -> Steps[Network]:
        """The best network of the first `unit_count` units."""
        used = slice(0, unit_count + 1)
        gram = self._gram[used, used]
        dtype = self._hidden.dtype
        # The ridge is relative to the hidden values' own energy, so it suits any width.
        energy = max(float(gram.diagonal()[1:].mean()), 1e-12)
        penalty = max(ridge, 10 * float(np.finfo(dtype).eps)) * energy
        while True:
            diagonal = np.full(len(gram), penalty)
            diagonal[0] = 0.0 if self._bias else 1.0
            try:
                solution = yield from cholesky.solve(gram, diagonal, self._moments[used])
                break
            except np.linalg.LinAlgError:  # rounding made the sums singular
                penalty *= 10
        weights = solution[1:]
        bias = solution[0] - self._shift[:unit_count] @ weights
        units = Units(self._units.centers[:unit_count], self._units.betas[:unit_count])
        return Network(units, weights.astype(dtype), bias.astype(dtype))


def _rounds(samples: int, units: int, measured: bool) -> list[tuple[slice, int]]:
    """Each round adds some samples, then solves with some of the units; the last uses all."""
    rounds = CURVE_POINTS if measured else 1
    edges = [math.ceil(samples * step / rounds) for step in range(rounds + 1)]
    return [
        (slice(edges[step], edges[step + 1]), math.ceil(units * ((step + 1) / rounds) ** 2))
        for step in range(rounds)
    ]


def fit_least_squares(problem: Problem, units: Units, ridge: float, bias: bool) -> Steps[Network]:
    """The curve shows real networks on the way: the samples so far, on a growing share of units."""
    equations = NormalEquations(units, problem, bias)
    rounds = _rounds(len(problem.labels), len(units), measured=problem.validation is not None)
    budget = Budget(len(rounds))
    for number, (rows, unit_count) in enumerate(rounds, start=1):
        yield from budget.spend(1 - _SOLVING_SHARE, _add_rows(equations, problem, rows))
        network = yield from budget.spend(_SOLVING_SHARE, equations.solve(unit_count, ridge))
        point = yield from budget.spend(0, problem.measure(network, number / len(rounds)))
        yield Progress(budget.fraction, point=point)
    return network


def _add_rows(equations: NormalEquations, problem: Problem, rows: slice) -> Steps[None]:
    indices = np.arange(rows.start, rows.stop)
    if len(indices):
        budget = Budget(len(indices))
        for block in np.array_split(indices, math.ceil(len(indices) / BLOCK_ROWS)):
            yield from budget.spend(len(block), equations.add(*problem.batch(block)))
