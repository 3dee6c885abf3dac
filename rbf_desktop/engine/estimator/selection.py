"""Choosing width and ridge by leave-one-out, which least squares gives without refitting."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rbf_desktop.engine.estimator.readout import brier_score, discriminant
from rbf_desktop.engine.network import Units
from rbf_desktop.runtime.arrays import Array

WIDTHS = (0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
RIDGES = tuple(10 ** np.arange(-6, 2.1, 0.5))

_FEWEST_PER_CLASS = 4
_CLEARLY_BETTER = 0.95  # times the Brier score of a guess by the classes' sizes


@dataclass(frozen=True, eq=False)
class Trial:
    width: float
    ridge: float
    fitted: Array  # (samples, classes)
    left_out: Array  # each sample's outputs, had the fit been without it


def leave_one_out(
    samples: Array,
    targets: Array,
    weights: Array,
    units: Units,
    width: float,
    ridges: Sequence[float],
) -> Iterator[Trial]:
    """One eigendecomposition serves every ridge. `units` are at a width of 1."""
    shares = weights / weights.sum()
    hidden = Units(units.centers, units.betas / width**2).activations(samples).astype(np.float64)
    hidden -= shares @ hidden
    mean = shares @ targets
    variances, axes = np.linalg.eigh((hidden.T * shares) @ hidden)
    variances, scores = variances.clip(0), hidden @ axes
    moments, squares = (scores.T * shares) @ (targets - mean), np.square(scores)
    for ridge in ridges:
        gains = 1 / (variances + max(ridge, 1e-12) * max(variances.mean(), 1e-12))
        fitted = scores @ (gains[:, None] * moments) + mean
        leverage = shares * (squares @ gains + 1)
        left_out = targets - (targets - fitted) / (1 - leverage).clip(1e-9)[:, None]
        yield Trial(width, ridge, fitted, left_out)


def best_trial(trials: Iterator[Trial], targets: Array, weights: Array) -> Trial | None:
    """None if there are too few samples to tell, or if no trial beats guessing."""
    if targets.shape[1] < 2 or targets.sum(axis=0).min() < _FEWEST_PER_CLASS:
        return None

    def score(trial: Trial) -> float:
        readout = discriminant(trial.left_out, targets, weights)
        if readout is None:
            return np.inf
        # Leaving a sample out lowers its own class's output. A readout must not live on that.
        both = (trial.left_out, trial.fitted)
        return max(brier_score(readout(outputs), targets, weights) for outputs in both)

    best = min(trials, key=score)
    guess = brier_score(np.log(weights @ targets)[None], targets, weights)
    return best if score(best) < _CLEARLY_BETTER * guess else None
