"""From an image back to strokes."""

from itertools import product

import numpy as np

from rbf_desktop.ink.pieces import Strokes
from rbf_desktop.ink.strokes.points import as_strokes
from rbf_desktop.runtime.arrays import Array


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
