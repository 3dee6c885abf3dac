"""Whether a row is drawn, in a picture, or print from a screen or a PDF."""

from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from rbf_desktop.ink.layout.bars import is_bar
from rbf_desktop.ink.pieces import Ink, Mark

# In heights of the printed digits.
_AS_TALL = 0.07  # the round ones overshoot a little
_SMALL_LETTER, _BRACKET = 0.87, 1.5
_APART = 0.8

_IN_TYPE = 0.3  # the share of a word's tall marks


class Medium(StrEnum):
    """Each has weights of its own, in a file of this name."""

    DRAWING = "drawings"
    PICTURE = "pictures"
    PRINT = "print"


def medium_of(ink: Ink, marks: Sequence[Mark]) -> Medium:
    if not ink.pen:
        return Medium.DRAWING
    return Medium.PRINT if ink.type_height and _is_print(marks, ink.type_height) else Medium.PICTURE


def _is_print(marks: Sequence[Mark], type_height: float) -> bool:
    """A printed page may have rows in another size, and entries by hand beside printed labels."""
    left, top, right, bottom = np.array(sorted(mark.box for mark in marks)).T / type_height
    heights = bottom - top
    is_type = np.abs(heights - 1) <= _AS_TALL
    if not is_type.any() or heights.max() > _BRACKET:
        return all(map(is_bar, marks))
    is_type &= np.abs(bottom - np.quantile(bottom[is_type], 0.5, method="lower")) <= _AS_TALL
    words = np.append(0, left[1:] - np.maximum.accumulate(right)[:-1] > _APART).cumsum()
    in_type, tall = (np.bincount(words, flags) for flags in (is_type, heights > _SMALL_LETTER))
    return bool((in_type >= _IN_TYPE * tall).all())
