"""Correcting a trained network at single samples, with one narrow extra unit each."""

import numpy as np

from rbf_desktop.engine.network import Network, Units, squared_distances
from rbf_desktop.runtime.arrays import Array

_NARROWING = 2.5
_RIDGE = 1e-4


def correcting_network(samples: Array, labels: Array, errors: Array, beta: float) -> Network:
    """A network that outputs `errors` at `samples`, and next to nothing away from them.

    `beta` is that of the units of the network that is being corrected.
    """
    distances = squared_distances(samples, samples)
    # Close samples with different labels get narrower units, or their weights would explode.
    nearest_rival = distances.min(axis=0, where=labels[:, None] != labels, initial=np.inf)
    betas = np.maximum(_NARROWING * beta, 1 / np.maximum(nearest_rival, 1e-3 / beta))
    units = Units(samples, betas.astype(samples.dtype))
    kernel = units.activations(samples) + _RIDGE * np.eye(len(samples))
    weights = np.linalg.solve(kernel, errors).astype(samples.dtype)
    return Network(units, weights, np.zeros(errors.shape[1], samples.dtype))
