"""Images that are framed as MNIST's are already."""

from collections.abc import Sequence

import numpy as np

from rbf_desktop.ink.image import BOX, MIDDLE, SIDE
from rbf_desktop.ink.pictures.plain import ends
from rbf_desktop.ink.pieces import OUTLINE_POINTS, Box, Group, Mark, Piece, Strokes
from rbf_desktop.runtime.arrays import Array

_PLACES = np.arange(SIDE, dtype=np.float32)


class FramedInk:
    """One 28×28 symbol, to be read as it is."""

    pen = type_height = 0.0
    lines: Array = np.empty((0, 4))

    def __init__(self, image: Array) -> None:
        self.image = image
        self.marks: Sequence[Mark] = ()
        rows, columns = np.flatnonzero(image.any(axis=1)), np.flatnonzero(image.any(axis=0))
        if len(rows):
            box = Box(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)
            outline = np.linspace(box[:2], box[2:], OUTLINE_POINTS)
            self.marks = [Mark(box, BOX, (Piece(box, image, outline, image),))]

    def strokes(self, group: Group) -> Strokes:
        return ()

    def images(self, groups: Sequence[Group], least: Array) -> Array:
        return np.array([self.image] * len(groups))


def as_framed(images: Array) -> tuple[Array, Array]:
    """28×28 images as light on dark, and which of them are framed as MNIST's are.

    Those need no more work. They get none, so MNIST reads the same from any kind of file.
    """
    corners = images[:, :: SIDE - 1, :: SIDE - 1].reshape(len(images), -1)
    images = images ^ np.where(corners.mean(axis=1) > 127, 255, 0).astype(np.uint8)[:, None, None]
    framed = np.ones(len(images), bool)
    extents = []
    for masses in (np.einsum(f"nyx->n{axis}", images, dtype=np.int32) for axis in "yx"):
        first, stop = ends(masses > 0)
        extents.append(stop - first)
        center = masses @ _PLACES / np.maximum(masses.sum(axis=1), 1)
        framed &= np.abs(center - MIDDLE) < 0.75
    longer = np.maximum(*extents)
    return images, framed & (longer <= BOX) & (longer >= BOX - 6) & (images.max(axis=(1, 2)) > 200)
