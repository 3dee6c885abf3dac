"""Checking the points of pen strokes."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from rbf_desktop import limits
from rbf_desktop.errors import RBFError
from rbf_desktop.ink.pieces import Strokes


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
