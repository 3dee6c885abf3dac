"""Framing many small images at once, where they are nothing but ink on even paper."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rbf_desktop.ink.image import BOX, MIDDLE, SIDE
from rbf_desktop.runtime.arrays import Array, blocks

_BARE = 12  # levels above the darkest, up to which a pixel is paper
_BARE_SHARE = 0.25
_INK = 0.25  # of an image's strongest level
_WIDEST_BREAK = 3  # blank rows or columns within a digit; a wider break leads to a speck
_SPECK = 0.05  # of an image's ink, at most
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


def are_on_even_paper(images: Array) -> Array:
    peaks = images.max(axis=(1, 2), initial=0)
    return np.asarray(((images <= _BARE).mean(axis=(1, 2)) > _BARE_SHARE) & (peaks > 4 * _BARE))


def are_of_one_piece(images: Array) -> Array:
    """As a digit is. Ink from rim to rim is a box or a rule."""
    whole = np.ones(len(images), bool)
    for inked in _inked_lines(images):
        first, stop = ends(inked)
        whole &= (stop - first - inked.sum(axis=1) <= _WIDEST_BREAK) & ~inked.all(axis=1)
    return whole


def without_specks(images: Array) -> Array:
    """Blank the lines beyond a wide break, where they hold next to none of the ink."""
    for axis, inked in zip((2, 1), _inked_lines(images), strict=True):
        masses = images.sum(axis=axis) * inked
        # A run of lines starts at ink that has a wide break before it.
        earlier = np.pad(inked, ((0, 0), (_WIDEST_BREAK + 1, 0)))[:, :-1]
        starts = inked & ~sliding_window_view(earlier, _WIDEST_BREAK + 1, axis=1).any(axis=2)
        runs = starts.cumsum(axis=1).clip(1)
        run_masses = np.vecdot(runs[:, :, None] == runs[:, None, :], masses[:, None, :])
        is_kept = run_masses > _SPECK * masses.sum(axis=1, keepdims=True)
        images = images * np.expand_dims(is_kept, axis)
    return images


def _inked_lines(images: Array) -> tuple[Array, Array]:
    """Which rows, and which columns."""
    pixels = np.ascontiguousarray(images.transpose(1, 2, 0))  # long runs are quicker to reduce
    rows, columns = pixels.max(axis=1).T, pixels.max(axis=0).T
    faintest = _INK * rows.max(axis=1, keepdims=True)
    return rows > faintest, columns > faintest


def ends(inked: Array) -> tuple[Array, Array]:
    """Of each row of flags: the first that is set, and the one after the last."""
    return inked.argmax(axis=1), inked.shape[1] - inked[:, ::-1].argmax(axis=1)


def extents(images: Array) -> tuple[tuple[Array, Array], tuple[Array, Array]]:
    """Where each image's ink starts and stops, down and across."""
    rows, columns = _inked_lines(images)
    return ends(rows), ends(columns)


def reframed(images: Array) -> Array:
    """Light on dark, of any one size, to 28×28 as MNIST frames it."""
    framed = np.empty((len(images), SIDE, SIDE), np.uint8)
    for rows in blocks(len(images), _BATCH):
        (top, bottom), (left, right) = extents(images[rows])
        step = (np.maximum(bottom - top, right - left) / BOX).astype(np.float32)
        pixels = (images[rows].clip(_BARE, 255) - _BARE).astype(np.float32)
        down = _resampling(np.einsum("nyx->ny", pixels), step)
        across = _resampling(np.einsum("nyx->nx", pixels), step)
        small = down @ pixels @ across.swapaxes(1, 2)
        small *= 255 / small.max(axis=(1, 2), keepdims=True).clip(1)
        framed[rows] = np.add(small, 0.5, out=small)
    return framed


def _resampling(masses: Array, step: Array) -> Array:
    """(images, 28, lines): the share of each old line in each new one, with the mass centered."""
    lines = np.arange(masses.shape[1], dtype=np.float32)
    # A whole number of pixels leaves an image sharp that needs no scaling.
    center = (masses @ lines / masses.sum(axis=1).clip(1)).round()
    # Most images share their center and step with others.
    _, firsts, kinds = np.unique(center + 1j * step, return_index=True, return_inverse=True)
    center, step = center[firsts, None], step[firsts, None]
    places = center + step * (np.arange(SIDE, dtype=np.float32) - MIDDLE)
    reach = step.clip(1)
    distances = np.abs((places / reach)[..., None] - (lines / reach)[:, None])
    return np.asarray((1 - distances).clip(0)[kinds])
