"""Stacks of stored images, of any size and polarity, to 28×28."""

import numpy as np

from rbf_desktop.ink.image import BOX, SIDE
from rbf_desktop.ink.pictures.framed import as_framed
from rbf_desktop.ink.pictures.plain import (
    are_of_one_piece,
    are_on_even_paper,
    light_on_dark,
    reframed,
    rim_levels,
    without_specks,
)
from rbf_desktop.model.alphabet import Alphabet, own_symbols
from rbf_desktop.runtime.arrays import Array, blocks
from rbf_desktop.runtime.parallel import run_tasks
from rbf_desktop.runtime.progress import Progress, Steps, within

_BLOCK = 2048
_SURVEYED = 500
_SMALL = 64  # pixels a side. Such an image may be cropped to its strokes


def frame_stack(images: Array, alphabet: Alphabet) -> Steps[Array]:
    """`images` is uint8, of shape (samples, height, width) or with colors last."""
    are_digits = not own_symbols(alphabet)
    is_of_size = images.shape[1:] == (SIDE, SIDE)
    can_be_plain = is_of_size or (not are_digits and BOX <= max(images.shape[1:3]) <= _SMALL)
    in_place = is_of_size and images.flags.c_contiguous and images.flags.writeable
    result = images if in_place else np.empty((len(images), SIDE, SIDE), np.uint8)
    usual_rim = float(np.median(rim_levels(_gray(images[:: len(images) // _SURVEYED + 1]))))

    def frame_together(rows: slice) -> Array:
        """Returns the images that need a closer look."""
        pending = np.arange(rows.start, rows.stop)
        if is_of_size:
            upright, framed = as_framed(images[rows])
            result[pending[framed]] = upright[framed]
            pending = pending[~framed]
        if can_be_plain and len(pending):
            upright = light_on_dark(_gray(images[pending]), usual_rim)
            plain = are_on_even_paper(upright)
            if are_digits:  # in another script, a dot may be part of the symbol
                broken = np.flatnonzero(plain & ~are_of_one_piece(upright))
                upright[broken] = without_specks(upright[broken])
                plain[broken] = are_of_one_piece(upright[broken])
            result[pending[plain]] = reframed(upright[plain])
            pending = pending[~plain]
        return pending

    parts = yield from within(run_tasks(frame_together, blocks(len(images), _BLOCK)), 0, 0.3)
    pending = np.concatenate(parts).tolist()
    for done, index in enumerate(pending, start=1):
        result[index] = _frame_one(images[index], are_digits)
        yield Progress(0.3 + 0.7 * done / len(pending))
    return result


def _gray(images: Array) -> Array:
    return images if images.ndim == 3 else np.asarray(images[..., :3].mean(axis=3), np.uint8)


def _frame_one(image: Array, is_digit: bool) -> Array:
    # Imported here because OpenCV and Pillow would slow down every start.
    from PIL import Image

    from rbf_desktop.ink.pages.single import single_symbol

    return single_symbol(Image.fromarray(np.ascontiguousarray(image)), is_digit)
