"""Images that are framed as MNIST's are already."""

from collections.abc import Sequence

import numpy as np

from rbf_desktop.ink.image import BOX, MIDDLE, SIDE
from rbf_desktop.ink.pieces import Box, Strokes
from rbf_desktop.runtime.arrays import Array

_PLACES = np.arange(SIDE, dtype=np.float32)


class FramedInk:
    """One 28×28 digit, to be read as it is."""

    def __init__(self, image: Array) -> None:
        self._image = image
        rows, columns = np.flatnonzero(image.any(axis=1)), np.flatnonzero(image.any(axis=0))
        edges = (columns[0], rows[0], columns[-1] + 1, rows[-1] + 1) if len(rows) else ()
        self.boxes = [Box(*map(int, edges))] if edges else []
        self.origins: Sequence[int] = [0]

    def strokes(self, group: Sequence[int]) -> Strokes:
        return ()

    def images(self, groups: Sequence[Sequence[int]]) -> Array:
        return np.array([self._image] * len(groups))


def as_framed(images: Array) -> tuple[Array, Array]:
    """28×28 images as light on dark, and which of them are framed as MNIST's are.

    Those need no more work. They get none, so MNIST reads the same from any kind of file.
    """
    corners = images[:, :: SIDE - 1, :: SIDE - 1].reshape(len(images), -1)
    images = images ^ np.where(corners.mean(axis=1) > 127, 255, 0).astype(np.uint8)[:, None, None]
    framed = np.ones(len(images), bool)
    extents = []
    for masses in (np.einsum(f"nyx->n{axis}", images, dtype=np.int32) for axis in "yx"):
        inked = masses > 0
        extents.append(SIDE - inked.argmax(axis=1) - inked[:, ::-1].argmax(axis=1))
        center = masses @ _PLACES / np.maximum(masses.sum(axis=1), 1)
        framed &= np.abs(center - MIDDLE) < 0.75
    longer = np.maximum(*extents)
    return images, framed & (longer <= BOX) & (longer >= BOX - 6) & (images.max(axis=(1, 2)) > 200)
