"""The RBF network: Gaussian hidden units and a linear output layer."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rbf_desktop.runtime.arrays import Array, blocks

# Hidden values stay above exp(-30), so their products never become slow subnormal floats.
_LOWEST_EXPONENT = -30.0
_CACHED_VALUES = 2**19


@dataclass(frozen=True, eq=False)
class Units:
    """Unit j answers exp(-β_j · ‖x − c_j‖²)."""

    centers: Array  # (units, features)
    betas: Array  # (units,)

    def __len__(self) -> int:
        return len(self.centers)

    @cached_property
    def _expansion(self) -> Array:
        """-β‖x − c‖² = [x, ‖x‖², 1] · [2βc, -β, -β‖c‖²], so one product gives every exponent."""
        centers = self.centers
        terms = [2 * centers.T, np.full(len(centers), -1), -np.vecdot(centers, centers)]
        return np.asarray(np.multiply(np.vstack(terms, dtype=centers.dtype), self.betas, order="C"))

    def exponents(self, samples: Array) -> Array:
        """-β_j · ‖x − c_j‖², shaped (samples, units)."""
        lifted = np.ones((len(samples), samples.shape[1] + 2), self.centers.dtype)
        lifted[:, :-2] = samples
        lifted[:, -2] = np.vecdot(samples, samples)
        exponents: Array = lifted @ self._expansion
        return exponents

    def activations(self, samples: Array) -> Array:
        """Hidden values, shaped (samples, units)."""
        return gaussian(self.exponents(samples))


def gaussian(exponents: Array) -> Array:
    """The kernel, computed in place. Rounding can push an exponent above zero."""
    exponents.clip(_LOWEST_EXPONENT, 0.0, out=exponents)
    np.exp(exponents, out=exponents)
    return exponents


def squared_distances(samples: Array, centers: Array) -> Array:
    """Shaped (samples, centers)."""
    distances = Units(centers, np.full(len(centers), -1, centers.dtype)).exponents(samples)
    return distances.clip(0.0, np.inf, out=distances)


@dataclass(frozen=True, eq=False)
class Network:
    units: Units
    weights: Array  # (units, outputs)
    bias: Array  # (outputs,)

    def outputs(self, samples: Array) -> Array:
        """Shaped (samples, outputs). Memory does not grow with the samples."""
        outputs = np.empty((len(samples), len(self.bias)), self.weights.dtype)
        for rows in blocks(len(samples), max(_CACHED_VALUES // max(len(self.units), 1), 1)):
            outputs[rows] = self.units.activations(samples[rows]) @ self.weights + self.bias
        return outputs

    def is_sane(self) -> bool:
        """Whether every value is finite, and small enough that no output can overflow."""
        values = (self.units.centers, self.units.betas, self.weights, self.bias)
        limits = (np.inf, np.inf, 1e12, 1e12)
        return all((np.abs(v) < limit).all() for v, limit in zip(values, limits, strict=True))


def one_hot(labels: Array, classes: int) -> Array:
    """Targets for the outputs. A negative label is "none of the classes": all zeros."""
    targets: Array = (labels[:, None] == np.arange(classes)).astype(np.float32)
    return targets


def squared_error(outputs: Array, targets: Array) -> float:
    return float(np.square(outputs - targets).sum(axis=1).mean())
