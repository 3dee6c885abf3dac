"""The same engine on a few points, one visible step at a time."""

from dataclasses import dataclass

import numpy as np

from rbf_desktop.analysis.patterns import REACH, Points
from rbf_desktop.engine.backprop import SigmoidNetwork
from rbf_desktop.engine.centers import lloyd_steps, place_centers
from rbf_desktop.engine.descent import Descent
from rbf_desktop.engine.fitting import CLOSED_FORM, GRADIENT, FitOptions, with_widths
from rbf_desktop.engine.least_squares import fit_least_squares
from rbf_desktop.engine.network import Network, one_hot, squared_error
from rbf_desktop.engine.problem import Problem
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.runtime.progress import drain

BACKPROP = "backprop"
_RIDGE = 1e-6
_NARROWER = 0.4  # times the width: with so few neighbours, the usual bumps would cancel
_FEW_UNITS, _DRAWS = 6, 24
_RECENT = 50  # steps
_WORSE = 1.1  # times the loss: k-means has nothing more to give


@dataclass(frozen=True)
class Setup:
    method: str = GRADIENT  # or CLOSED_FORM, or BACKPROP
    units: int = 10
    width: float = 1.0
    seed: int = 0


def _targets(points: Points) -> Array:
    return points.values[:, None] if points.is_curve else one_hot(points.values, 2)


class Playground:
    """A network that learns points, of which `can_be_learned` holds, and is watched on others."""

    def __init__(self, points: Points, setup: Setup, test: Points | None = None) -> None:
        self.points, self.method = points, setup.method
        self.test = test if test and len(test.values) else None
        self.losses: list[float] = []
        self.test_losses: list[float] = []
        self.settled = False  # the closed form has nothing left to do
        self._targets = _targets(points)
        is_sparse = points.is_curve or setup.units <= 2
        self._options = FitOptions(width=setup.width * (_NARROWER if is_sparse else 1))
        rng = np.random.default_rng(setup.seed)
        self.learner: Network | SigmoidNetwork
        if setup.method == BACKPROP:
            sizes = points.inputs.shape[1], setup.units, self._targets.shape[1]
            self.learner = SigmoidNetwork(*sizes, rng, linear=points.is_curve)
        elif setup.method == CLOSED_FORM:
            self.learner = self._solved(self._first_centers(setup.units, 0, rng))
        else:
            units = with_widths(self._first_centers(setup.units, 3, rng), self._options)
            self._descent = Descent(units, points.inputs, self._targets, False, _RIDGE)
            self.learner = self._descent.network()
        self._note_loss()

    def _first_centers(self, count: int, steps: int, rng: np.random.Generator) -> Array:
        """By k-means. A few units must be placed well, so other places are tried too: XOR's
        classes have the same mean, and its two units must both sit on one class.
        """
        inputs, no_classes = self.points.inputs, np.zeros(len(self._targets), int)
        groups = no_classes if self.points.is_curve else self.points.values
        choices = [drain(place_centers(inputs, groups, count, steps, rng))]
        for _ in range(_DRAWS if count <= _FEW_UNITS else 0):
            choices.append(drain(place_centers(inputs, no_classes, count, 0, rng)))
        return min(choices, key=lambda centers: round(self._loss(self._solved(centers)), 3))

    def _solved(self, centers: Array) -> Network:
        count, outputs = self._targets.shape
        problem = Problem(self.points.inputs, np.zeros(count, int), outputs, targets=self._targets)
        units = with_widths(centers, self._options)
        return drain(fit_least_squares(problem, units, _RIDGE, bias=True))

    def _loss(self, learner: Network | SigmoidNetwork, points: Points | None = None) -> float:
        points = points or self.points
        return squared_error(learner.outputs(points.inputs), _targets(points))

    def _note_loss(self) -> None:
        self.losses.append(self._loss(self.learner))
        if self.test:
            self.test_losses.append(self._loss(self.learner, self.test))

    def step(self, rate: float) -> None:
        """One step of descent; in the closed form, one step of k-means and an exact fit."""
        if isinstance(self.learner, SigmoidNetwork):
            self.learner.step(self.points.inputs, self._targets, rate)
        elif self.method == GRADIENT:
            self._descent.step(self.points.inputs, self._targets, rate)
            self.learner = self._descent.network()
        else:
            centers = self.learner.units.centers
            moved = drain(lloyd_steps(self.points.inputs, centers, 1))
            onward = self._solved(centers + 0.2 * (moved - centers))  # so the eye can follow
            is_worse = self._loss(onward) > _WORSE * min(self.losses[-_RECENT:])
            self.settled = is_worse or bool(np.abs(moved - centers).max() < 2e-3)
            self.learner = self.learner if is_worse else onward
        self._note_loss()

    def move_center(self, unit: int, position: Array, rate: float) -> None:
        """Put a center somewhere else, and let the fit follow."""
        if isinstance(self.learner, SigmoidNetwork):
            return
        position = position[: self.points.inputs.shape[1]]
        if self.method == GRADIENT:
            self._descent.centers[unit] = position
            for _ in range(10):
                self.step(rate)
        else:
            centers = self.learner.units.centers.copy()
            centers[unit] = position
            self.learner = self._solved(centers)
            self._note_loss()

    def wrong(self, points: Points) -> int:
        return int((self.learner.outputs(points.inputs).argmax(axis=1) != points.values).sum())

    def surface(self, side: int) -> Array:
        """Class 1's output minus class 0's on a (side, side) grid; y grows with the row."""
        axis = (np.arange(side) + 0.5) * (2 * REACH / side) - REACH
        outputs = self.learner.outputs(np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2))
        return np.asarray((outputs[:, 1] - outputs[:, 0]).reshape(side, side))

    def terms(self, x: Array) -> tuple[Array, float]:
        """Of a curve: what each unit adds at each x, as (x, units), and the bias."""
        learner = self.learner
        hidden = learner if isinstance(learner, SigmoidNetwork) else learner.units
        return hidden.activations(x[:, None]) * learner.weights[:, 0], float(learner.bias[0])
