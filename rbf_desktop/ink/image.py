"""How a symbol sits in the image that the network is given. These are MNIST's conventions."""

import numpy as np

from rbf_desktop.errors import RBFError
from rbf_desktop.runtime.arrays import Array, blocks

SIDE = 28
BOX = 20  # a digit's longer side
MIDDLE = 14.0  # where its center of mass lies
PEN = 1.6  # the width of a stroke, in pixels of the image
# Of its row's height. A smaller mark stays small in its image, which tells a comma from a 1.
SMALLEST_FULL_SIZE = 0.7

_DIMMEST_BYTES = 64  # images that never reach it are on a smaller scale, such as 0–1 or 0–16


def gray_levels(values: Array) -> Array:
    """Pixels on any one scale (0–1, 0–16, 0–255, 16 bits, standardized) as uint8."""
    if values.dtype.kind not in "biuf":
        raise RBFError("the images are not numbers")
    low, high = min(float(values.min()), 0.0), float(values.max())
    if not np.isfinite(high - low):
        raise RBFError("the images hold values that are not finite")
    are_bytes = low == 0 and _DIMMEST_BYTES <= high <= 255
    if are_bytes and values.dtype == np.uint8:
        return values
    scale = 1.0 if are_bytes else 255 / ((high - low) or 1.0)
    levels = np.empty(values.shape, np.uint8)
    for rows in blocks(len(values), 4096):
        levels[rows] = (values[rows] - low) * scale + 0.5
    return levels
