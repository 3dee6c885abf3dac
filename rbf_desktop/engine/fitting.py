"""Training a network from start to end: centers, widths, then weights."""

from dataclasses import dataclass

import numpy as np

from rbf_desktop.engine.centers import classic_beta, neighbour_beta, place_centers
from rbf_desktop.engine.descent import Descent, fit_descent
from rbf_desktop.engine.least_squares import fit_least_squares
from rbf_desktop.engine.network import Network, Units
from rbf_desktop.engine.problem import Problem
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.runtime.progress import Steps, within

CLOSED_FORM, GRADIENT = SOLVERS = ("closed-form", "gradient")

_SAMPLES_TO_START = 1024  # on which descent measures its hidden values


@dataclass(frozen=True, kw_only=True)
class FitOptions:
    solver: str = CLOSED_FORM
    centers: int = 100
    width: float = 1.0  # times the width that the rule gives
    ridge: float = 1e-5
    epochs: int | None = None
    rate: float = 0.1
    move_centers: bool = False
    classic: bool = False  # k-means over all classes, the tutorials' width rule, no bias

    @property
    def lloyd_steps(self) -> int:
        return 4 if self.classic else 3


def with_widths(centers: Array, options: FitOptions) -> Units:
    beta = classic_beta(centers) if options.classic else neighbour_beta(centers)
    return Units(centers, np.full(len(centers), beta / options.width**2, centers.dtype))


def place_units(problem: Problem, options: FitOptions, rng: np.random.Generator) -> Steps[Units]:
    groups = np.zeros_like(problem.labels) if options.classic else problem.labels
    kmeans = place_centers(problem.samples, groups, options.centers, options.lloyd_steps, rng)
    return with_widths((yield from kmeans), options)


def fit_weights(
    problem: Problem, units: Units, options: FitOptions, rng: np.random.Generator
) -> Steps[Network]:
    if options.solver == CLOSED_FORM:
        return fit_least_squares(problem, units, options.ridge, bias=not options.classic)
    samples, targets, _ = problem.batch(slice(0, _SAMPLES_TO_START))
    descent = Descent(units, samples, targets, options.move_centers, options.ridge)
    return fit_descent(problem, descent, options.epochs, options.rate, rng)


def fit_network(problem: Problem, options: FitOptions, rng: np.random.Generator) -> Steps[Network]:
    units = yield from within(place_units(problem, options, rng), 0, 0.2)
    return (yield from within(fit_weights(problem, units, options, rng), 0.2, 1))
