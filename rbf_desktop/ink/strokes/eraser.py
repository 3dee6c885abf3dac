"""Rubbing out parts of strokes."""

import numpy as np

from rbf_desktop.ink.pieces import Strokes
from rbf_desktop.runtime.arrays import Array


def erase(strokes: Strokes, start: Array, stop: Array, radius: float) -> Strokes:
    """What an eraser leaves from `start` to `stop`. Untouched strokes stay the same objects."""
    sweep = stop - start
    left: list[Array] = []
    for stroke in strokes:
        points = _dense(stroke, radius / 3)
        along = ((points - start) @ sweep / max(float(sweep @ sweep), 1e-12)).clip(0, 1)
        hit = np.linalg.norm(points - start - along[:, None] * sweep, axis=1) <= radius
        if not hit.any():
            left.append(stroke)
            continue
        runs = np.split(np.arange(len(points)), np.flatnonzero(np.diff(hit)) + 1)
        left += [points[run] for run in runs if not hit[run[0]] and len(run) > 1]
    return tuple(left)


def _dense(stroke: Array, spacing: float) -> Array:
    """The same path with its own points, and more wherever they are far apart."""
    parts = np.ceil(np.linalg.norm(np.diff(stroke, axis=0), axis=1) / spacing - 1e-9).clip(1)
    marks = np.concatenate([[0], np.cumsum(parts)])
    places = np.arange(marks[-1] + 1)
    return np.stack([np.interp(places, marks, values) for values in stroke.T], axis=1)
