"""Correcting a trained network at single samples, with one extra unit each.

Alone, such a unit would spill onto its neighbours. So the nearest centers of other classes are
pinned: they join as units too, with a target of no change.
"""

import numpy as np

from rbf_desktop.engine.network import Network, Units, squared_distances
from rbf_desktop.runtime.arrays import Array

_PINS_PER_SAMPLE = 60
_MOST_PINS = 1000  # keeps the solve short, however many samples there are
_RIDGE = 1e-4
_NEAREST_RIVAL = 1e-3  # β·distance²; closer samples are the same one


def choose_pins(samples: Array, labels: Array, centers: Array, center_labels: Array) -> Array:
    """For every sample the nearest center of another class, then the next, while there is room."""
    distances = squared_distances(samples, centers)
    distances[labels[:, None] == center_labels] = np.inf
    nearest = np.argsort(distances, axis=1)[:, :_PINS_PER_SAMPLE]
    usable = np.isfinite(np.take_along_axis(distances, nearest, axis=1))
    by_rank = list(dict.fromkeys(nearest.T[usable.T].tolist()))
    return np.asarray(centers[by_rank[:_MOST_PINS]])


def correcting_network(
    samples: Array, labels: Array, errors: Array, pins: Array, beta: float
) -> Network:
    """A network that outputs `errors` at `samples`, and nothing at `pins` or far away.

    Its first units are those of the samples. `beta` is that of a unit with no rival nearby.
    """
    # A pin must give way to a sample that lies on it.
    clear = squared_distances(pins, samples).min(axis=1) * beta > 10 * _NEAREST_RIVAL
    points = np.concatenate([samples, pins[clear]])
    distances = squared_distances(samples, samples)
    # Close samples with different labels get narrower units, or their weights would explode.
    nearest_rival = distances.min(axis=0, where=labels[:, None] != labels, initial=np.inf)
    betas = np.full(len(points), beta, samples.dtype)
    betas[: len(samples)] = np.maximum(beta, 1 / np.maximum(nearest_rival, _NEAREST_RIVAL / beta))
    units = Units(points, betas)
    kernel = units.activations(points) + _RIDGE * np.eye(len(points))
    targets = np.zeros((len(points), errors.shape[1]))
    targets[: len(samples)] = errors
    weights = np.linalg.solve(kernel, targets).astype(samples.dtype)
    return Network(units, weights, np.zeros(errors.shape[1], samples.dtype))
