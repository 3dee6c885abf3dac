"""Stacks of stored images, of any size and polarity, to 28×28."""

import numpy as np

from rbf_desktop.ink.image import SIDE
from rbf_desktop.ink.pictures.framed import as_framed
from rbf_desktop.runtime.arrays import Array, blocks
from rbf_desktop.runtime.progress import Progress, Steps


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
    # Imported here because OpenCV and Pillow would slow down every start.
    from PIL import Image

    from rbf_desktop.ink.pages.single import single_symbol

    return single_symbol(Image.fromarray(np.ascontiguousarray(image)))
