"""A flat map of a model's symbols, on which those that are easily confused lie close."""

import numpy as np

from rbf_desktop.analysis.explanation import Explainer
from rbf_desktop.engine.network import squared_distances
from rbf_desktop.ink.symbols import UNKNOWN
from rbf_desktop.runtime.arrays import Array

_MOST_UNITS = 1500
_RIVALS, _SHARPNESS = 3, 3.0
_STEPS = 120
_LEAST_OVERLAP = 0.01  # of the largest
_CLOUD = 0.16  # of the usual distance to the nearest symbol


class SymbolMap:
    """Two symbols overlap as far as their prototypes have each other for close neighbours."""

    def __init__(self, explainer: Explainer) -> None:
        is_symbol = np.array([*(name != UNKNOWN for name in explainer.classes), False])
        units = np.flatnonzero(is_symbol[explainer.labels])
        is_kept = (np.arange(len(units)) < _MOST_UNITS) | (units >= explainer.first_lesson)
        self.units = units[is_kept]  # any leading run of the centers is a fair selection
        self.symbols, self._owners = np.unique(explainer.labels[self.units], return_inverse=True)
        centers = explainer.points[self.units]
        outputs = explainer.judge.outputs(centers)
        self._means = np.zeros((len(self.symbols), centers.shape[1]))
        share = 1 / np.bincount(self._owners)[self._owners, None]
        np.add.at(self._means, self._owners, share * centers)
        self.overlaps = _overlaps(centers, self._owners, share)
        self.anchors = _laid_out(self.overlaps, self._means)
        self._axes = self._cloud_axes(centers - self._means[self._owners])
        self.places = self.place(centers, outputs)

    def _cloud_axes(self, offsets: Array) -> Array:
        """Within a symbol, its centers spread along the two ways in which they differ most."""
        axes = np.linalg.eigh(offsets.T @ offsets)[1][:, -2:]
        if len(self.anchors) < 2:
            return axes
        gaps = _distances(self.anchors) + np.diag(np.full(len(self.anchors), np.inf))
        size = _CLOUD * np.median(gaps.min(axis=1))
        return np.asarray(axes * size / ((offsets @ axes).std(axis=0) + 1e-6))

    def place(self, inputs: Array, outputs: Array) -> Array:
        """(samples, 2): between the symbols, by the outputs for them."""
        if not len(self.symbols):
            return np.zeros((len(inputs), 2))
        pull = np.square(outputs[:, self.symbols].clip(1e-3))
        pull /= pull.sum(axis=1, keepdims=True)
        return np.asarray(pull @ self.anchors + (inputs - pull @ self._means) @ self._axes)

    def closest_pairs(self, count: int) -> list[tuple[int, int]]:
        """Places in `symbols`, the most confusable first."""
        first, second = np.triu_indices(len(self.symbols), 1)
        best = np.argsort(-self.overlaps[first, second], kind="stable")[:count]
        return list(zip(first[best].tolist(), second[best].tolist(), strict=True))


def _overlaps(points: Array, owners: Array, share: Array) -> Array:
    distances = squared_distances(points, points)
    distances[owners[:, None] == owners] = np.inf
    rivals = np.argsort(distances, axis=1)[:, :_RIVALS]
    gaps = np.take_along_axis(distances, rivals, axis=1)
    usual = np.median(gaps[np.isfinite(gaps)]) if np.isfinite(gaps).any() else 1.0
    overlaps = np.zeros((owners.max(initial=-1) + 1,) * 2)
    closeness = np.exp(-_SHARPNESS * gaps / (usual + 1e-12))
    np.add.at(overlaps, (owners[:, None], owners[rivals]), np.sqrt(share) * closeness)
    return overlaps + overlaps.T


def _distances(places: Array) -> Array:
    return np.asarray(np.linalg.norm(places[:, None] - places, axis=2))


def _laid_out(overlaps: Array, means: Array) -> Array:
    """Stress majorization, in which the short distances count most."""
    if len(overlaps) < 2:
        return np.zeros((len(overlaps), 2))
    wanted = 1 - np.log(overlaps / (overlaps.max() + 1e-12) + _LEAST_OVERLAP) / 2
    weights = wanted**-5.0 * (1 - np.eye(len(wanted)))
    spread = means - means.mean(axis=0)
    places = spread @ np.linalg.svd(spread, full_matrices=False)[2][:2].T
    places += np.random.default_rng(0).normal(0, 1e-3, places.shape)
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    for _ in range(_STEPS):
        pulls = weights * wanted / (_distances(places) + 1e-9)
        places = inverse @ (pulls.sum(axis=1)[:, None] * places - pulls @ places)
    turned = places @ np.linalg.svd(places, full_matrices=False)[2].T  # the wider way across
    return np.asarray(turned)
