"""Sliding maxima and minima by doubling.

On bytes this is ten to thirty times faster than scipy.ndimage, which works in doubles; that is
what lets a 12-megapixel photo be read in half a second.
"""

import numpy as np

from rbf_desktop.runtime.arrays import Array


def slide(pick: np.ufunc, image: Array, size: int, axis: int) -> Array:
    """`pick` over every run of `size` pixels. The result is `size - 1` shorter along `axis`."""
    covered = 1
    image = image.swapaxes(0, axis)
    while covered < size:
        step = min(covered, size - covered)
        image = pick(image[:-step], image[step:])
        covered += step
    return image.swapaxes(0, axis)


def slide_square(pick: np.ufunc, image: Array, size: int) -> Array:
    return slide(pick, slide(pick, image, size, 0), size, 1)


def padded(image: Array, rows: int, columns: int) -> Array:
    """With a rim of zeros; numpy.pad takes longer than all else on a small image."""
    height, width = image.shape
    result = np.zeros((height + 2 * rows, width + 2 * columns), image.dtype)
    result[rows : rows + height, columns : columns + width] = image
    return result


def mirrored(image: Array, rim: int) -> Array:
    """With a mirrored rim, which may be no wider than the image."""
    image = np.concatenate([image[:rim][::-1], image, image[::-1][:rim]])
    return np.concatenate([image[:, :rim][:, ::-1], image, image[:, ::-1][:, :rim]], axis=1)


def grow(image: Array, size: int) -> Array:
    """Dilate by a square. The result is `size - 1` larger."""
    return slide_square(np.maximum, padded(image, size - 1, size - 1), size)


def valleys(image: Array, size: int) -> Array:
    """How far each pixel lies below its surroundings, where it is narrower than `size`."""
    size = min(size, min(image.shape) + 1)
    filled = slide_square(
        np.minimum, slide_square(np.maximum, mirrored(image, size - 1), size), size
    )
    depth: Array = filled - image
    return depth


def stroke_width(mask: Array) -> float:
    """Of the strokes in a boolean image, from their area and the length of their outline."""
    area = int(np.count_nonzero(mask))
    across = area - int(np.count_nonzero(mask[:, 1:] & mask[:, :-1]))
    down = area - int(np.count_nonzero(mask[1:] & mask[:-1]))
    return 1.2 * area / max(across + down, 1)
