"""Stacks of stored images, of any size and polarity, to 28×28."""

from collections.abc import Sequence

import numpy as np

from rbf_desktop.engine.arrays import Array, blocks
from rbf_desktop.engine.progress import Progress, Steps
from rbf_desktop.ink.render import BOX, MIDDLE, SIDE
from rbf_desktop.ink.rows import Box
from rbf_desktop.ink.strokes import Strokes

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


def frame_stack(images: Array) -> Steps[Array]:
    """`images` is uint8, of shape (samples, height, width) or with colors last."""
    small = images.shape[1:] == (SIDE, SIDE)
    in_place = small and images.flags.c_contiguous and images.flags.writeable
    result = images if in_place else np.empty((len(images), SIDE, SIDE), np.uint8)
    for rows in blocks(len(images), 2048):
        pending = np.arange(rows.start, rows.stop)
        if small:
            upright, framed = as_framed(images[rows])
            result[pending[framed]] = upright[framed]
            pending = pending[~framed]
        for index in pending.tolist():
            result[index] = _frame_one(images[index])
            yield Progress(index / len(images))
        yield Progress(rows.stop / len(images))
    return result


def _frame_one(image: Array) -> Array:
    # Imported here because scipy and pillow would slow down every start.
    from PIL import Image

    from rbf_desktop.ink.picture import single_digit

    return single_digit(Image.fromarray(np.ascontiguousarray(image)))
