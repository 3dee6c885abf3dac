"""Framing many small images at once, where they are nothing but ink on even paper."""

import numpy as np

from rbf_desktop.ink.image import BOX, MIDDLE, SIDE
from rbf_desktop.runtime.arrays import Array, blocks

_BARE = 12  # levels above the darkest, up to which a pixel is paper
_BARE_SHARE = 0.25
_INK = 0.25  # of an image's strongest level
_WIDEST_BREAK = 3  # blank rows or columns within a digit; a wider break leads to a speck
_CLEAR_RIM = 20  # levels from black or white
_BATCH = 128  # stays in the processor's cache


def rim_levels(images: Array) -> Array:
    sides = images[:, 0], images[:, -1], images[:, :, 0], images[:, :, -1]
    return np.asarray(np.concatenate(sides, axis=1).mean(axis=1))


def light_on_dark(images: Array, usual_rim: float) -> Array:
    """The rim is paper. Where ink reaches into it, an image is as most of its set are."""
    rims = rim_levels(images)
    is_clear = (rims < _CLEAR_RIM) | (rims > 255 - _CLEAR_RIM / 4)
    is_light = np.where(is_clear, rims, usual_rim) > 127
    upright = images ^ (is_light * np.uint8(255))[:, None, None]
    return np.asarray(upright - upright.min(axis=(1, 2), keepdims=True))


def are_plain(images: Array, may_touch_rim: bool) -> Array:
    """A digit is also of one piece, and clear of the rim, where a box or a rule would be."""
    peaks = images.max(axis=(1, 2), initial=0)
    plain = ((images <= _BARE).mean(axis=(1, 2)) > _BARE_SHARE) & (peaks > 4 * _BARE)
    if not may_touch_rim:
        for inked in _inked_lines(images):
            first, stop = _ends(inked)
            plain &= (stop - first - inked.sum(axis=1) <= _WIDEST_BREAK) & ~inked.all(axis=1)
    return np.asarray(plain)


def _inked_lines(images: Array) -> tuple[Array, Array]:
    """Which rows, and which columns."""
    pixels = np.ascontiguousarray(images.transpose(1, 2, 0))  # long runs are quicker to reduce
    rows, columns = pixels.max(axis=1).T, pixels.max(axis=0).T
    faintest = _INK * rows.max(axis=1, keepdims=True)
    return rows > faintest, columns > faintest


def _ends(inked: Array) -> tuple[Array, Array]:
    return inked.argmax(axis=1), inked.shape[1] - inked[:, ::-1].argmax(axis=1)


def extents(images: Array) -> tuple[tuple[Array, Array], tuple[Array, Array]]:
    """Where each image's ink starts and stops, down and across."""
    rows, columns = _inked_lines(images)
    return _ends(rows), _ends(columns)


def reframed(images: Array) -> Array:
    """Light on dark, of any one size, to 28×28 as MNIST frames it."""
    framed = np.empty((len(images), SIDE, SIDE), np.uint8)
    for rows in blocks(len(images), _BATCH):
        (top, bottom), (left, right) = extents(images[rows])
        step = (np.maximum(bottom - top, right - left) / BOX).astype(np.float32)
        pixels = (images[rows] - np.float32(_BARE)).clip(0)
        down = _resampling(np.einsum("nyx->ny", pixels), step)
        across = _resampling(np.einsum("nyx->nx", pixels), step)
        small = down @ pixels @ across.swapaxes(1, 2)
        framed[rows] = small * (255 / small.max(axis=(1, 2), keepdims=True).clip(1)) + 0.5
    return framed


def _resampling(masses: Array, step: Array) -> Array:
    """(images, 28, lines): the share of each old line in each new one, with the mass centered."""
    lines = np.arange(masses.shape[1], dtype=np.float32)
    center = masses @ lines / masses.sum(axis=1).clip(1)
    # A whole number of pixels leaves an image sharp that needs no scaling.
    places = center.round()[:, None] + step[:, None] * (np.arange(SIDE, dtype=np.float32) - MIDDLE)
    reach = step.clip(1)[:, None]
    weights = np.abs((places / reach)[..., None] - (lines / reach)[:, None])
    return np.asarray(np.subtract(1, weights, out=weights).clip(0, out=weights))
