"""A linear map to fewer features, in which distance tells classes apart better."""

from dataclasses import dataclass

import numpy as np

from rbf_desktop.engine.centers import nearest_center, place_centers
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.runtime.progress import Progress, Steps, within

_CLUSTERS = 40
_DAMPING = 0.3  # 0.5 would whiten fully, which raises noise too much
_SAMPLES_TO_TRUST = 300


@dataclass(frozen=True, eq=False)
class Projection:
    mean: Array  # (features,)
    axes: Array  # (features, components)

    def __call__(self, samples: Array) -> Array:
        projected: Array = (samples - self.mean) @ self.axes
        return projected


def _principal_axes(centered: Array) -> tuple[Array, Array]:
    """Variances and axes, the widest first."""
    variances, axes = np.linalg.eigh((centered.T @ centered).astype(np.float64) / len(centered))
    # LAPACK may return either sign; fix it, so that the same data gives the same axes.
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(len(axes))])
    return variances[::-1].clip(0), axes[:, ::-1].astype(centered.dtype)


def fit_projection(
    samples: Array, labels: Array, components: int, rng: np.random.Generator
) -> Steps[Projection]:
    """Principal components, with the directions in which one class varies damped."""
    mean = samples.mean(axis=0)
    axes = _principal_axes(samples - mean)[1][:, :components]
    yield Progress(0.4)
    if len(samples) >= _SAMPLES_TO_TRUST:
        projected = (samples - mean) @ axes
        centers = yield from within(place_centers(projected, labels, _CLUSTERS, 3, rng), 0.4, 0.8)
        nearest = yield from within(nearest_center(projected, centers), 0.8, 1)
        variances, turn = _principal_axes(projected - centers[nearest])
        relative = variances / (variances.mean() or 1.0)
        axes = axes @ (turn * (relative + 0.02) ** -_DAMPING)
    return Projection(mean, np.ascontiguousarray(axes, samples.dtype))
