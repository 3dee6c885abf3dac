"""Pen strokes: checking them, and presenting them as pieces of ink."""

from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from rbf_desktop import limits
from rbf_desktop.engine.arrays import Array
from rbf_desktop.errors import RBFError
from rbf_desktop.ink.render import render
from rbf_desktop.ink.rows import Box

Strokes = tuple[Array, ...]  # each of shape (points, 2); y points down

_STRAY = 0.08  # of the writing's height
_UNDERLINE = 2.2


def as_strokes(strokes: Iterable[ArrayLike]) -> Strokes:
    """A checked, read-only copy, without empty strokes."""
    try:
        arrays = [np.array(stroke, np.float64) for stroke in strokes]
    except (TypeError, ValueError, OverflowError) as error:
        raise RBFError("strokes must be a list of strokes, each a list of [x, y] points") from error
    arrays = [array for array in arrays if array.size]
    limits.check(len(arrays), limits.PIECES, "strokes")
    limits.check(sum(array.size // 2 for array in arrays), limits.STROKE_POINTS, "stroke points")
    for array in arrays:
        if array.ndim != 2 or array.shape[1] != 2:
            raise RBFError("each stroke must be a list of [x, y] points")
        if not np.abs(array).max() < 1e30:
            raise RBFError("stroke points must be finite numbers")
        array.flags.writeable = False
    return tuple(arrays)


class StrokeInk:
    """Each stroke is a piece. Stray taps and underlines are left out."""

    def __init__(self, strokes: Strokes) -> None:
        boxes = [Box(*s.min(axis=0).tolist(), *s.max(axis=0).tolist()) for s in strokes]
        height = max((max(box.height, box.width / 8) for box in boxes), default=0.0)

        def matters(box: Box) -> bool:
            underline = box.width > _UNDERLINE * height and box.height < height / 3
            return max(box.width, box.height) >= _STRAY * height and not underline

        kept = [index for index, box in enumerate(boxes) if matters(box)] or range(len(boxes))
        kept = sorted(kept, key=lambda index: boxes[index])
        self._strokes = [strokes[index] for index in kept]
        self.boxes = [boxes[index] for index in kept]
        self.origins: Sequence[int] = range(len(kept))

    def strokes(self, group: Sequence[int]) -> Strokes:
        return tuple(self._strokes[piece] for piece in group)

    def images(self, groups: Sequence[Sequence[int]]) -> Array:
        return render([self.strokes(group) for group in groups])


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


def trace(image: Array) -> Strokes:
    """Strokes that cover an image's ink: for each blot, a walk through its pixels and back."""
    unvisited = {(x, y) for y, x in np.argwhere(image > image.max() // 2).tolist()}
    walks = []
    while unvisited:
        walk, way_back = [], [min(unvisited)]
        while way_back:
            x, y = way_back[-1]
            walk.append((x, y))
            unvisited.discard((x, y))
            onward = unvisited.intersection(product(range(x - 1, x + 2), range(y - 1, y + 2)))
            if onward:
                way_back.append(min(onward))
            else:
                way_back.pop()
        walks.append(walk)
    return as_strokes(walks)
