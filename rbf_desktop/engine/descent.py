"""Gradient descent on the weights, each unit's own width and, if asked, the centers."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from rbf_desktop.engine.network import Network, Units, gaussian
from rbf_desktop.engine.problem import CURVE_POINTS, Problem
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.runtime.blas import single_threaded_blas
from rbf_desktop.runtime.progress import Budget, Progress, Steps

BATCH = 128
_FEWEST_STEPS = 600
_USUAL_EPOCHS = 8
_WIDTH_RANGE = 8.0  # log β may move this far, so no rate can overflow it


class Adam:
    """Updates `parameters` in place. Each has its own scale of the rate."""

    def __init__(self, parameters: Sequence[Array], scales: Sequence[float]) -> None:
        self._state = [
            (values, scale, np.zeros_like(values), np.zeros_like(values))
            for values, scale in zip(parameters, scales, strict=True)
        ]
        self._steps = 0

    def step(self, gradients: Sequence[Array], rate: float) -> None:
        self._steps += 1
        rate *= math.sqrt(1 - 0.999**self._steps) / (1 - 0.9**self._steps)
        for (values, scale, mean, square), gradient in zip(self._state, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient * gradient - square)
            values -= rate * scale * mean / (np.sqrt(square) + 1e-10)


class Descent:
    """A network in training, from zero weights.

    β is learned as its logarithm, so it stays positive. The hidden values are centered, which
    removes the one direction that all units share and that would otherwise limit the rate.
    """

    def __init__(
        self, units: Units, samples: Array, targets: Array, move_centers: bool, ridge: float
    ) -> None:
        hidden = units.activations(samples)
        self.centers = units.centers.copy()
        self.log_betas = np.log(units.betas)
        self.weights = np.zeros((len(units), targets.shape[1]), hidden.dtype)
        self.bias = targets.mean(axis=0).astype(hidden.dtype)
        self._shift = hidden.mean(axis=0)
        self._penalty = ridge * float(hidden.var(axis=0).mean())
        self._bounds = (self.log_betas - _WIDTH_RANGE, self.log_betas + _WIDTH_RANGE)
        self.parameters = [self.weights, self.bias, self.log_betas]
        # A step of every weight at once moves an output by about the rate, however many units.
        reach = max(float(np.abs(hidden - self._shift).sum(axis=1).mean()), 1.0)
        scales = [1 / math.sqrt(reach), 0.1, 0.1]
        if move_centers:
            self.parameters.append(self.centers)
            scales.append(0.1 / math.sqrt(float(units.betas.mean()) * samples.shape[1]))
        self._adam = Adam(self.parameters, scales)

    def network(self) -> Network:
        units = Units(self.centers.copy(), np.exp(self.log_betas))
        return Network(units, self.weights.copy(), self.bias - self._shift @ self.weights)

    def gradients(self, samples: Array, targets: Array, weights: Array | float = 1) -> list[Array]:
        """Of half the mean squared error plus the ridge penalty, in the order of `parameters`."""
        betas = np.exp(self.log_betas)
        exponents = Units(self.centers, betas).exponents(samples)  # -β·r
        hidden = gaussian(exponents.copy())
        outputs = hidden @ self.weights + (self.bias - self._shift @ self.weights)
        errors = ((outputs - targets).T * weights).T / len(samples)
        total = errors.sum(axis=0)
        pull = errors @ self.weights.T
        pull *= hidden  # e·w·h
        gradients = [
            (errors.T @ hidden).T - np.outer(self._shift, total) + self._penalty * self.weights,
            total,
            np.einsum("ij,ij->j", pull, exponents),
        ]
        if len(self.parameters) > len(gradients):
            toward = pull.T @ samples - pull.sum(axis=0)[:, None] * self.centers
            gradients.append(2 * betas[:, None] * toward)
        return gradients

    def step(self, samples: Array, targets: Array, rate: float, weights: Array | float = 1) -> None:
        self._adam.step(self.gradients(samples, targets, weights), rate)
        self.log_betas.clip(*self._bounds, out=self.log_betas)


def step_count(samples: int, epochs: int | None) -> int:
    """Without a number of epochs, small sets get enough steps too."""
    per_epoch = math.ceil(samples / BATCH)
    return per_epoch * epochs if epochs else max(per_epoch * _USUAL_EPOCHS, _FEWEST_STEPS)


def fit_descent(
    problem: Problem, descent: Descent, epochs: int | None, rate: float, rng: np.random.Generator
) -> Steps[Network]:
    """Mini-batch Adam. The rate warms up, then falls to zero."""
    count = len(problem.labels)
    steps = step_count(count, epochs)
    marks = np.linspace(0, steps, 2 * CURVE_POINTS + 1).round().astype(int).tolist()
    budget = Budget(steps)
    batches: list[Array] = []

    def run(first: int, last: int) -> Steps[None]:
        for step in range(first, last):
            if not batches:
                batches.extend(np.array_split(rng.permutation(count), math.ceil(count / BATCH)))
            schedule = min((step + 1) / (0.03 * steps), 1 - step / steps)
            # A divergent rate overflows; the caller sees that in the result.
            with np.errstate(all="ignore"):
                samples, targets, weights = problem.batch(batches.pop())
                descent.step(samples, targets, rate * schedule, weights)
            yield Progress((step + 1 - first) / (last - first))

    with single_threaded_blas():
        for first, last in pairwise(marks):
            yield from budget.spend(last - first, run(first, last))
            network = descent.network()
            if not network.is_sane():
                raise FloatingPointError("gradient descent diverged: lower the learning rate")
            point = yield from budget.spend(0, problem.measure(network, last / steps))
            yield Progress(budget.fraction, point=point)
    return network
