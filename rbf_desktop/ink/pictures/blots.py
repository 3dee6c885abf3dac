"""A blot: some ink of a picture, cropped, and its place."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rbf_desktop.ink.pictures.morphology import stroke_width
from rbf_desktop.ink.pieces import Box, enclose
from rbf_desktop.runtime.arrays import Array

_SHORTEST = 9  # pixels: less is no digit


@dataclass(frozen=True, eq=False)
class Blot:
    top: int
    left: int
    ink: Array  # uint8, cropped to the blot

    @cached_property
    def box(self) -> Box:
        height, width = self.ink.shape
        return Box(self.left, self.top, self.left + width, self.top + height)

    @property
    def extent(self) -> int:
        return int(max(self.ink.shape))

    @cached_property
    def stroke(self) -> float:
        return stroke_width(self.ink > self.ink.max() * 0.4)

    @property
    def is_stroke(self) -> bool:
        return self.extent >= max(_SHORTEST, 3.2 * self.stroke) and self.length > 0.6 * self.extent

    @property
    def length(self) -> float:
        """Of its strokes, laid end to end."""
        return np.count_nonzero(self.ink) / self.stroke


def cropped(ink: Array, top: int = 0, left: int = 0) -> Blot:
    """`ink` must not be blank."""
    rows, columns = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
    inner = ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return Blot(top + int(rows[0]), left + int(columns[0]), inner)


def merged(blots: list[Blot]) -> Blot:
    if len(blots) == 1:
        return blots[0]
    left, top, right, bottom = map(int, enclose(blot.box for blot in blots))
    ink = np.zeros((bottom - top, right - left), np.uint8)
    for blot in blots:
        place = ink[blot.top - top :, blot.left - left :][: len(blot.ink), : blot.ink.shape[1]]
        np.maximum(place, blot.ink, out=place)
    return Blot(top, left, ink)
