"""Bending 28×28 images a little, as another hand might have written them."""

import numpy as np

from rbf_desktop.ink.features.normalize import between_pixels, blend, with_rim
from rbf_desktop.ink.image import MIDDLE, SIDE
from rbf_desktop.runtime.arrays import Array, blocks

_BEND = 0.8  # pixels
_TURN = 0.12  # radians
_SHARING = 48
_PIXELS = np.arange(SIDE)
_SMOOTHING = np.exp(-0.5 * ((_PIXELS[:, None] - _PIXELS) / 6) ** 2)


def warp(images: Array, rng: np.random.Generator, alike: int = _SHARING) -> Array:
    """It is quicker to bend many images `alike`."""
    warped = np.empty_like(images)
    y, x = grid = np.indices((SIDE, SIDE))
    for rows in blocks(len(images), alike):
        bends = _SMOOTHING @ rng.normal(size=grid.shape) @ _SMOOTHING
        turn = rng.normal(0, _TURN) * np.array([x - MIDDLE, MIDDLE - y])
        places = (grid + 1 + turn + bends * (_BEND / bends.std())).astype(np.float32)
        (row, column), (down, across) = between_pixels(places)
        padded = with_rim(images[rows])
        upper, lower = (
            blend(padded[:, line, column], padded[:, line, column + 1], across)
            for line in (row, row + 1)
        )
        warped[rows] = blend(upper, lower, down)
    return warped
