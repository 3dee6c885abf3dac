"""Setting a tilted page level."""

import cv2
import numpy as np

from rbf_desktop.ink.pages.paper import Strength
from rbf_desktop.ink.pages.sizes import Writing
from rbf_desktop.runtime.arrays import Array

_STEEPEST = 30.0  # degrees
_SLIGHT = 1.0
_POINTS = 6000
_CLEAR_GAIN = 1.08
_LONG = 6  # heights of the writing; a shorter row tells nothing of the page's tilt


def tilt(strength: Strength, writing: Writing) -> float:
    """In degrees: that at which the ink piles up in the fewest rows, or columns."""
    step = max(strength.levels.shape) // 600 + 1
    y, x = np.nonzero(strength.levels[::step, ::step] > max(0.4 * writing.level, strength.floor))
    if len(x) < 50 or max(np.ptp(x), np.ptp(y)) * step < _LONG * writing.height:
        return 0.0
    rng = np.random.default_rng(0)
    some = rng.integers(len(x), size=_POINTS)
    points = (np.stack([x[some], y[some]]) + rng.random((2, _POINTS))).astype(np.float32)
    points *= step / max(writing.height / 4, step)

    def best_of(angles: Array) -> tuple[float, float]:
        piles = [max(_pile(points, angle), _pile(points, angle + 90)) for angle in angles]
        return float(angles[np.argmax(piles)]), max(piles)

    rough = best_of(np.arange(-_STEEPEST, _STEEPEST + 1, 2))[0]
    angle, pile = best_of(rough + np.arange(-1.5, 1.6, 0.5))
    return angle if abs(angle) >= _SLIGHT and pile > _CLEAR_GAIN * best_of(np.zeros(1))[1] else 0.0


def _pile(points: Array, angle: float) -> float:
    turn = np.radians(angle)
    places = points[1] * float(np.cos(turn)) - points[0] * float(np.sin(turn))
    counts = np.bincount((places - places.min()).astype(int))
    return float(counts @ counts)


def turned(levels: Array, angle: float) -> tuple[Array, Array]:
    """Counterclockwise by `angle`, and the homography back."""
    height, width = levels.shape
    matrix = np.vstack([cv2.getRotationMatrix2D((0, 0), angle, 1), [0, 0, 1]])
    corners = matrix[:2, :2] @ np.array([[0, width, 0, width], [0, 0, height, height]])
    matrix[:2, 2] = -corners.min(axis=1)
    if angle % 90 == 0:
        return np.ascontiguousarray(np.rot90(levels, round(angle / 90))), np.linalg.inv(matrix)
    size = np.ptp(corners, axis=1).round().astype(int).tolist()
    return cv2.warpAffine(levels, matrix[:2], size), np.linalg.inv(matrix)
