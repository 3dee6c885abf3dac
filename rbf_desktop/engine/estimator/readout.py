"""From least-squares outputs to log-probabilities, by a map that folds into the output layer."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from rbf_desktop.engine.network import Network
from rbf_desktop.runtime.arrays import Array

_SHRINKAGE = 1e-3
_LOG_SHARPNESS = (-12.0, 5.0)


@dataclass(frozen=True, eq=False)
class Readout:
    matrix: Array  # (classes, classes)
    offset: Array

    def __call__(self, outputs: Array) -> Array:
        return np.asarray(outputs @ self.matrix + self.offset)

    def after(self, network: Network) -> Network:
        dtype = network.weights.dtype
        weights, bias = network.weights @ self.matrix, self(network.bias)
        return Network(network.units, weights.astype(dtype), bias.astype(dtype))


def discriminant(outputs: Array, targets: Array, weights: Array) -> Readout | None:
    """Linear discriminant analysis. Least squares alone masks a class that lies between two others.

    None if the outputs speak against their own classes, as left-out ones do under a heavy ridge.
    """
    sizes = weights @ targets
    means = (targets.T * weights) @ outputs / sizes[:, None]
    if np.trace(means) <= 1:
        return None
    residuals = outputs - targets @ means
    scatter = (residuals.T * weights) @ residuals / weights.sum()
    scatter += (_SHRINKAGE * scatter.diagonal().mean() + 1e-9) * np.eye(len(scatter))
    matrix = np.linalg.solve(scatter, means.T)
    return Readout(matrix, np.log(sizes / sizes.sum()) - 0.5 * (means.T * matrix).sum(axis=0))


def calibrated(readout: Readout, outputs: Array, targets: Array, weights: Array) -> Readout:
    """Temperature scaling. With Platt's softened targets, few samples never give certainty."""
    count, classes = targets.shape
    softened = (count * targets + 1) / (count + classes)
    logits = readout(outputs)

    def log_loss(log_sharpness: float) -> float:
        chances = log_softmax(np.exp(log_sharpness) * logits, axis=1)
        return float(-weights @ (softened * chances).sum(axis=1))

    sharpness = np.exp(minimize_scalar(log_loss, bounds=_LOG_SHARPNESS).x)
    return Readout(sharpness * readout.matrix, sharpness * readout.offset)


def brier_score(logits: Array, targets: Array, weights: Array) -> float:
    return float(weights @ np.square(softmax(logits, axis=1) - targets).sum(axis=1) / weights.sum())
