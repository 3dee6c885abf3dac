"""From raw outputs to the chance that the largest one is right."""

from dataclasses import dataclass

import numpy as np

from rbf_desktop.runtime.arrays import Array, sigmoid

# What fitted models typically have. It decides where there is little validation data.
_USUAL = np.array([-4.0, 8.0, 4.0])
_PULL_TO_USUAL = 0.05
_STRAY_SHARE = 0.03
_TOSS_UP = 15.0


def _evidence(outputs: Array) -> Array:
    """A constant, the largest output, and its lead over the runner-up.

    The largest output is low far from all centers, which a softmax would hide.
    """
    second, first = np.sort(outputs)[:, -2:].T.astype(np.float64)
    # An output far above its target of 1 is an extrapolation, and no better than one below it.
    excess = 2 * np.maximum(first - 1.3, 0)
    return np.stack([np.ones(len(first)), first - excess, first - second - excess], axis=1)


@dataclass(frozen=True, eq=False)
class Calibration:
    coefficients: Array  # (3,)

    def __call__(self, outputs: Array) -> Array:
        """(samples, classes) to (samples,), between 0 and 1."""
        evidence = _evidence(outputs)
        # However high two outputs are, a tie between them is a coin toss.
        return sigmoid(np.minimum(evidence @ self.coefficients, _TOSS_UP * evidence[:, 2]))


def fit_calibration(outputs: Array, labels: Array) -> Calibration:
    """Logistic regression on validation outputs, by Newton's method.

    Samples of no class (a negative label) are never right. They count as a few per cent of what
    the network will be shown, however many there are.
    """
    evidence = _evidence(outputs)
    right = outputs.argmax(axis=1) == labels
    stray = labels < 0
    weights = np.where(stray, _STRAY_SHARE * (~stray).sum() / max(stray.sum(), 1), 1.0)
    coefficients = _USUAL.copy()
    for _ in range(50):
        chance = sigmoid(evidence @ coefficients)
        slope = (weights * (chance - right)) @ evidence + _PULL_TO_USUAL * (coefficients - _USUAL)
        curvature = (evidence.T * weights * chance * (1 - chance)) @ evidence
        step = np.linalg.solve(curvature + _PULL_TO_USUAL * np.eye(3), slope)
        coefficients -= step / max(1.0, float(np.abs(step).max()))
    return Calibration(coefficients)
