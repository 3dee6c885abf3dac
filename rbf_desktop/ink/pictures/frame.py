"""The one way from a picture's ink to 28×28."""

import numpy as np
from PIL import Image

from rbf_desktop.ink.image import BOX, MIDDLE, PEN, SIDE
from rbf_desktop.ink.pictures.blots import cropped
from rbf_desktop.ink.pictures.morphology import grow, stroke_width
from rbf_desktop.runtime.arrays import Array

_FINE = 3 * BOX  # strokes are thickened at no less than this size, to do it in small steps
_HAZE = 0.2  # of the ink's strength: the blur around coarse strokes


def frame(ink: Array) -> Array:
    """Cropped uint8 ink as MNIST frames it: full strength, in a 20-pixel box, centered by mass."""
    inked = ink[ink > ink.max() * 0.3]
    full = max(int(np.partition(inked, len(inked) * 6 // 10)[len(inked) * 6 // 10]), 1)
    ink = np.minimum(np.arange(256) * (255 / full), 255).astype(np.uint8)[ink]
    width = stroke_width(ink > 110)
    if width < 0.9 * PEN * max(ink.shape) / BOX:
        if max(ink.shape) < _FINE:
            width *= _FINE / max(ink.shape)
            ink = _resized(ink, _FINE)
        ink = grow(ink, 1 + max(round(0.85 * (PEN * max(ink.shape) / BOX - width)), 0))
    small = _resized(ink, BOX)
    gain = 255 / max(int(small.max()), 1)
    image = np.zeros((SIDE, SIDE), np.uint8)
    top, left = _offset(small.sum(axis=1)), _offset(small.sum(axis=0))
    image[top : top + small.shape[0], left : left + small.shape[1]] = small * gain
    return image


def frame_whole(gray: Array) -> Array:
    """All that differs from the paper, for an image too coarse or too faint to find strokes in."""
    paper = np.median(gray[[0, 0, -1, -1], [0, -1, 0, -1]])
    ink = gray - paper if gray.mean() >= paper else paper - gray
    if ink.max() <= 0:
        return np.zeros((SIDE, SIDE), np.uint8)
    fine = _resized(
        np.pad(ink.clip(0) * (255 / ink.max()), 1).astype(np.uint8), max(_FINE, max(ink.shape) + 2)
    )
    haze = np.uint8(_HAZE * fine.max())
    return frame(cropped(np.maximum(fine, haze) - haze).ink)


def _resized(ink: Array, longer_side: int) -> Array:
    height, width = (max(round(side * longer_side / max(ink.shape)), 1) for side in ink.shape)
    shrinking = longer_side < max(ink.shape) / 1.5
    method = Image.Resampling.HAMMING if shrinking else Image.Resampling.BILINEAR
    return np.asarray(Image.fromarray(ink).resize((width, height), method))


def _offset(masses: Array) -> int:
    center = float(np.arange(len(masses)) @ masses) / max(float(masses.sum()), 1.0)
    return min(max(round(MIDDLE - center), 0), SIDE - len(masses))
