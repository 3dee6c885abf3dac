"""The same engine on points in the plane, one visible step at a time."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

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
REACH = 1.5  # the plane is shown from -REACH to REACH

_POINTS = 160
_RIDGE = 1e-6

Points = tuple[Array, Array]  # positions (points, 2), and labels 0 or 1


def _xor(_: np.random.Generator) -> Points:
    return np.array([[-0.7, -0.7], [-0.7, 0.7], [0.7, -0.7], [0.7, 0.7]]), np.array([0, 1, 1, 0])


def _around(radius: Array, angle: Array, noise: float, rng: np.random.Generator) -> Array:
    exact = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return np.asarray(exact + rng.normal(0, noise, exact.shape))


def _circles(rng: np.random.Generator) -> Points:
    labels = np.arange(_POINTS) % 2
    return _around(1.05 - 0.6 * labels, np.linspace(0, 2 * np.pi, _POINTS), 0.07, rng), labels


def _moons(rng: np.random.Generator) -> Points:
    labels = np.arange(_POINTS) % 2
    arcs = _around(np.full(_POINTS, 0.8), np.linspace(0, np.pi, _POINTS), 0.07, rng)
    return (arcs - [0.4, 0.2]) * (1 - 2 * labels[:, None]), labels


def _spirals(rng: np.random.Generator) -> Points:
    labels, along = np.arange(_POINTS) % 2, np.sqrt(np.linspace(0.02, 1, _POINTS))
    return _around(1.3 * along, np.pi * (3 * along + labels), 0.025, rng), labels


def _none(_: np.random.Generator) -> Points:
    return np.empty((0, 2)), np.empty(0, int)


# Each with a number of units that suits it.
PATTERNS: dict[str, tuple[Callable[[np.random.Generator], Points], int]] = {
    "XOR": (_xor, 5),
    "Circles": (_circles, 12),
    "Moons": (_moons, 10),
    "Spirals": (_spirals, 40),
    "Your own points": (_none, 8),
}


@dataclass(frozen=True)
class Setup:
    method: str = GRADIENT  # or CLOSED_FORM, or BACKPROP
    units: int = 5
    width: float = 1.0
    seed: int = 0


class Playground:
    """A network that learns two classes of points. There must be points of both."""

    def __init__(self, points: Points, setup: Setup) -> None:
        self.points, self.labels = points
        self.method = setup.method
        self.losses: list[float] = []
        self.settled = False  # the closed form has nothing left to do
        self._targets = one_hot(self.labels, 2)
        self._options = FitOptions(width=setup.width)
        rng = np.random.default_rng(setup.seed)
        self.learner: Network | SigmoidNetwork
        if setup.method == BACKPROP:
            self.learner = SigmoidNetwork(2, setup.units, 2, rng)
        elif setup.method == CLOSED_FORM:
            self._solve(drain(place_centers(self.points, self.labels, setup.units, 0, rng)))
        else:
            centers = drain(place_centers(self.points, self.labels, setup.units, 3, rng))
            units = with_widths(centers, self._options)
            self._descent = Descent(units, self.points, self._targets, False, _RIDGE)
            self.learner = self._descent.network()
        self._note_loss()

    def _solve(self, centers: Array) -> None:
        problem, units = Problem(self.points, self.labels, 2), with_widths(centers, self._options)
        self.learner = drain(fit_least_squares(problem, units, _RIDGE, bias=True))

    def _note_loss(self) -> None:
        self.losses.append(squared_error(self.learner.outputs(self.points), self._targets))

    def step(self, rate: float) -> None:
        """One step of descent; in the closed form, one step of k-means and an exact fit."""
        if isinstance(self.learner, SigmoidNetwork):
            self.learner.step(self.points, self._targets, rate)
        elif self.method == GRADIENT:
            self._descent.step(self.points, self._targets, rate)
            self.learner = self._descent.network()
        else:
            centers = self.learner.units.centers
            moved = drain(lloyd_steps(self.points, centers, 1))
            self.settled = bool(np.abs(moved - centers).max() < 2e-3)
            self._solve(centers + 0.2 * (moved - centers))  # part of the way, so the eye can follow
        self._note_loss()

    def move_center(self, unit: int, position: Array, rate: float) -> None:
        """Put a center somewhere else, and let the fit follow."""
        if isinstance(self.learner, SigmoidNetwork):
            return
        if self.method == GRADIENT:
            self._descent.centers[unit] = position
            for _ in range(10):
                self.step(rate)
        else:
            centers = self.learner.units.centers.copy()
            centers[unit] = position
            self._solve(centers)
            self._note_loss()

    @property
    def wrong(self) -> int:
        return int((self.learner.outputs(self.points).argmax(axis=1) != self.labels).sum())

    def surface(self, side: int) -> Array:
        """Class 1's output minus class 0's on a (side, side) grid; y goes down the rows."""
        axis = (np.arange(side) + 0.5) * (2 * REACH / side) - REACH
        outputs = self.learner.outputs(np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2))
        return np.asarray((outputs[:, 1] - outputs[:, 0]).reshape(side, side))
