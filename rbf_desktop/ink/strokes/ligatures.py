"""Where a stroke might pass from one symbol to the next without the pen being lifted."""

from itertools import pairwise

import numpy as np

from rbf_desktop.runtime.arrays import Array

# All in heights of the stroke.
_NARROWEST = 0.95
_SHORTEST_PATH = 3.0
_OVERLAP = 0.3  # how far what follows a cut may reach back under what came before
_LOWEST_SIDE = 0.5
_LONG_LINK = 0.35
_STEP = 0.04
_MOST_STEPS = 2000


def along(stroke: Array, count: int) -> tuple[Array, float]:
    """Evenly spaced points on the stroke, and its length."""
    steps = stroke[1:] - stroke[:-1]
    travelled = np.concatenate([[0], np.hypot(steps[:, 0], steps[:, 1]).cumsum()])
    places = np.arange(count) * (travelled[-1] / (count - 1))
    points = np.column_stack([np.interp(places, travelled, values) for values in stroke.T])
    return points, float(travelled[-1])


def slices(stroke: Array, length: float) -> list[tuple[Array, bool]]:
    """Each part of the stroke, and whether it may be a mere link between two symbols."""
    width, height = np.ptp(stroke, axis=0)
    is_wide = width > _NARROWEST * height and length > max(_SHORTEST_PATH * height, 1.6 * width)
    if not is_wide or length > _MOST_STEPS * _STEP * height:
        return [(stroke, False)]
    points = along(stroke, round(length / height / _STEP))[0]
    x, y = points.T / height
    overlap = np.maximum.accumulate(x) - np.minimum.accumulate(x[::-1])[::-1]
    tall_sides = (_spread(y) > _LOWEST_SIDE) & (_spread(y[::-1])[::-1] > _LOWEST_SIDE)
    possible = np.concatenate([[False], (overlap < _OVERLAP) & tall_sides, [False]])
    cuts, links = [0], set()
    for first, stop in np.flatnonzero(np.diff(possible)).reshape(-1, 2).tolist():
        clear = first + np.flatnonzero(overlap[first:stop] <= overlap[first:stop].min() + _STEP / 2)
        start, end = int(clear[0]), int(clear[-1])
        parts = 0 if end - start < 3 else 1 if (end - start) * _STEP < _LONG_LINK else 2
        own = np.linspace(start, end, parts + 1).round().astype(int).tolist()
        cuts += own
        links.update(own[:-1])
    if len(cuts) == 1:
        return [(stroke, False)]
    ends = pairwise([*cuts, len(points) - 1])
    return [(points[start : end + 1], start in links) for start, end in ends]


def _spread(values: Array) -> Array:
    """Of the values up to each."""
    return np.asarray(np.maximum.accumulate(values) - np.minimum.accumulate(values))
