"""Moment normalization: a digit centered, upright and of one size."""

import numpy as np

from rbf_desktop.ink.image import SIDE
from rbf_desktop.runtime.arrays import Array

_SPAN = 4.3  # standard deviations of ink that the result covers
_MIDDLE = SIDE // 2
_PIXELS = np.arange(SIDE, dtype=np.float32) - _MIDDLE
_Y, _X = np.repeat(_PIXELS, SIDE), np.tile(_PIXELS, SIDE)
_POWERS = np.stack([_X**0, _X, _Y, _X**2, _Y**2, _X * _Y], axis=1)


def moments(images: Array) -> tuple[Array, Array, Array, Array, Array]:
    """The center of each image's ink, its variances across and down, and their covariance."""
    sums = (images.reshape(len(images), SIDE**2).astype(np.float32) @ _POWERS).T
    x, y, xx, yy, xy = sums[1:] / np.maximum(sums[0], 1.0)
    return x, y, xx - x * x + 0.25, yy - y * y + 0.25, xy - x * y


def normalize(images: Array, size: int) -> Array:
    """(images, 28, 28) to (size + 2, size + 2, images) float32; the rim is for taking gradients.

    With the images last, every later step works on long contiguous runs.
    """
    count = len(images)
    x, y, across, down, slant = moments(images)
    shear = (slant / down).clip(-1.0, 1.0)
    width, height = np.sqrt(across - 2 * shear * slant + shear * shear * down), np.sqrt(down)
    # The shorter side is stretched only part of the way, so that a 1 stays thin.
    ratio = np.minimum(width, height) / np.maximum(width, height)
    filled = np.sqrt(np.sin(np.float32(np.pi / 2) * ratio))
    width, height = np.where(width < height, (width / filled, height), (width, height / filled))

    padded = with_rim(images)
    side = padded.shape[1]
    steps = (np.arange(size + 2, dtype=np.float32) - (size + 1) / 2)[:, None] * (_SPAN / size)
    offsets = steps * height
    row, share = between_pixels(offsets + (y + _MIDDLE + 1))
    row += np.arange(count) * side
    lines = padded.reshape(-1, side)
    flat = blend(lines.take(row, axis=0), lines.take(row + 1, axis=0), share[..., None]).ravel()
    column, share = between_pixels((offsets * shear + (x + _MIDDLE + 1))[:, None] + steps * width)
    column += (np.arange(row.size) * side).reshape(-1, 1, count)
    return blend(flat.take(column, mode="clip"), flat[1:].take(column, mode="clip"), share)


def with_rim(images: Array) -> Array:
    """As floats, moved by one pixel into a blank rim for what is sampled outside."""
    padded = np.zeros((len(images), SIDE + 3, SIDE + 3), np.float32)
    padded[:, 1:-2, 1:-2] = images
    return padded


def between_pixels(places: Array) -> tuple[Array, Array]:
    """For places in an image with a rim: the pixel before each, and the way on to the next."""
    places.clip(0.0, SIDE + 1.0, out=places)
    whole = np.floor(places)
    places -= whole
    return whole.astype(np.intp), places


def blend(first: Array, second: Array, share: Array) -> Array:
    second -= first
    second *= share
    second += first
    return second
