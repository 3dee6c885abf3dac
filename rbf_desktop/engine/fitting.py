"""Training a network from start to end: centers, widths, then weights."""

from dataclasses import dataclass

import numpy as np

from rbf_desktop.engine.centers import (
    KMEANS_SAMPLES,
    classic_beta,
    neighbour_beta,
    place_centers,
)
from rbf_desktop.engine.descent import BATCH, Descent, fit_descent, step_count
from rbf_desktop.engine.least_squares import fit_least_squares, least_squares_cost
from rbf_desktop.engine.network import Network, Units
from rbf_desktop.engine.problem import Problem
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.runtime.progress import Budget, Steps

CLOSED_FORM, GRADIENT = SOLVERS = ("closed-form", "gradient")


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


def stage_costs(samples: int, features: int, options: FitOptions) -> tuple[float, float]:
    """Of placing the centers and of fitting the weights: roughly, in float32 operations."""
    units = min(options.centers, 2 * samples)
    rivals = units if options.classic else units / 10
    placing = options.lloyd_steps * min(samples, KMEANS_SAMPLES) * (2 * rivals + 500.0) * features
    if options.solver == CLOSED_FORM:
        return placing, least_squares_cost(samples, units, features)
    per_step = BATCH * units * (features * (14 if options.move_centers else 6) + 900.0)
    return placing, step_count(samples, options.epochs) * per_step


def with_widths(centers: Array, options: FitOptions) -> Units:
    beta = classic_beta(centers) if options.classic else neighbour_beta(centers)
    return Units(centers, np.full(len(centers), beta / options.width**2, centers.dtype))


def fit_network(problem: Problem, options: FitOptions, rng: np.random.Generator) -> Steps[Network]:
    some_samples, some_targets = problem.batch(slice(0, 1024))
    placing, fitting = stage_costs(len(problem.labels), some_samples.shape[1], options)
    budget = Budget(placing + fitting)
    groups = np.zeros_like(problem.labels) if options.classic else problem.labels
    kmeans = place_centers(problem.samples, groups, options.centers, options.lloyd_steps, rng)
    units = with_widths((yield from budget.spend(placing, kmeans, "placing centers")), options)
    if options.solver == CLOSED_FORM:
        solving = fit_least_squares(problem, units, options.ridge, bias=not options.classic)
    else:
        descent = Descent(units, some_samples, some_targets, options.move_centers, options.ridge)
        solving = fit_descent(problem, descent, options.epochs, options.rate, rng)
    return (yield from budget.spend(fitting, solving, "fitting weights"))
