"""A patch: some ink of a picture, cropped, and its place."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from rbf_desktop.ink.pictures.frame import stroke_width
from rbf_desktop.ink.pieces import Box, enclose
from rbf_desktop.runtime.arrays import Array

_WIDE = 1.3  # width over height
_TIP = 0.08  # of the height
_UNBROKEN = 0.97  # of a line's length


@dataclass(frozen=True, eq=False)
class Patch:
    top: int
    left: int
    ink: Array  # uint8

    @cached_property
    def box(self) -> Box:
        height, width = self.ink.shape
        return Box(self.left, self.top, self.left + width, self.top + height)

    @property
    def extent(self) -> int:
        return int(max(self.ink.shape))

    @cached_property
    def strength(self) -> int:
        return int(self.ink.max())

    @cached_property
    def pen(self) -> float:
        return stroke_width(self.ink > self.strength * 0.4)

    @cached_property
    def outline(self) -> Array:
        """(points, 2), around it and around its holes."""
        contours = cv2.findContours(self.ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        return np.add(np.concatenate(contours)[:, 0], [self.left + 0.5, self.top + 0.5])

    @property
    def length(self) -> float:
        """Of its strokes, laid end to end."""
        return len(self.outline) / 2


def cropped(ink: Array, top: int = 0, left: int = 0) -> Patch:
    """`ink` must not be blank."""
    x, y, width, height = cv2.boundingRect(ink)
    return Patch(top + y, left + x, np.ascontiguousarray(ink[y : y + height, x : x + width]))


def merged(patches: Sequence[Patch]) -> Patch:
    if len(patches) == 1:
        return patches[0]
    left, top, right, bottom = map(int, enclose(patch.box for patch in patches))
    ink = np.zeros((bottom - top, right - left), np.uint8)
    for patch in patches:
        height, width = patch.ink.shape
        place = ink[patch.top - top :, patch.left - left :][:height, :width]
        np.maximum(place, patch.ink, out=place)
    return Patch(top, left, ink)


def line_through(patch: Patch) -> Box | None:
    """Where one straight line joins several symbols, and sticks out at both ends."""
    height, width = patch.ink.shape
    if width < _WIDE * height or patch.length < width + 2 * height:
        return None
    tip = max(round(_TIP * height), 2)
    ends = [np.flatnonzero(end.any(axis=1)) for end in (patch.ink[:, :tip], patch.ink[:, -tip:])]
    if any(np.ptp(end) > patch.pen + tip for end in ends):
        return None
    left, right = (float(end.mean()) for end in ends)
    path = np.linspace(left, right, width).round().astype(int), np.arange(width)
    slack = np.ones((round(patch.pen) | 1, 1), np.uint8)
    if np.mean(cv2.dilate(patch.ink, slack)[path] > 0) < _UNBROKEN:
        return None
    top, bottom = sorted([patch.top + left, patch.top + right])
    return patch.box._replace(top=top, bottom=bottom + 1)


def connected(ink: Array) -> tuple[int, Array, Array]:
    """How many parts there are with the paper, each pixel's part, and their boxes and areas."""
    # On a page, this algorithm takes a third of the default one's time.
    count, labels, stats, _ = cv2.connectedComponentsWithStatsWithAlgorithm(
        ink, 8, cv2.CV_32S, cv2.CCL_GRANA
    )
    return count, labels, stats


def components(ink: Array, core: Array, smallest: int, most: int) -> list[Patch]:
    """The connected parts of at least `smallest` pixels that hold a pixel of `core`.

    Of very many, the largest.
    """
    count, labels, stats = connected(ink)
    is_strong = np.bincount(labels[core > 0], minlength=count) > 0
    chosen = np.flatnonzero(is_strong & (stats[:, 4] >= smallest))
    chosen = chosen[np.argsort(-stats[chosen, 4], kind="stable")[:most]]
    patches = []
    for label, (left, top, width, height, _) in zip(
        chosen.tolist(), stats[chosen].tolist(), strict=True
    ):
        window = slice(top, top + height), slice(left, left + width)
        patches.append(Patch(top, left, ink[window] * (labels[window] == label)))
    return patches
