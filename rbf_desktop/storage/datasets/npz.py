"""NumPy's .npz, with `images` and `labels` or with Keras's names."""

import math
from pathlib import Path

import numpy as np

from rbf_desktop import limits
from rbf_desktop.errors import RBFError
from rbf_desktop.ink.image import gray_levels
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.storage.archive import open_archive
from rbf_desktop.storage.datasets.dataset import Labels, Part, read_labels


def read_npz(path: Path, part: Part) -> tuple[Array, Labels]:
    """Images of shape (samples, height, width) or with colors last, and labels."""
    with open_archive(path, "an .npz file", limits.DATA_BYTES) as archive:
        names = {name.lower().removesuffix(".npy"): name for name in archive.names}
        other = "test" if part == "train" else "train"
        pairs = [(f"x_{part}", f"y_{part}"), ("images", "labels"), (f"x_{other}", f"y_{other}")]
        found = [(names[x], names[y]) for x, y in pairs if x in names and y in names]
        if not found:
            raise RBFError(
                f"it needs the arrays images and labels, or x_{part} and y_{part}, "
                f"but has {', '.join(list(names)[:10]) or 'none'}"
            )
        shape = archive.shape(found[0][0])
        if len(shape) < 2 or not math.prod(shape):
            raise RBFError("the file holds no images")
        limits.check(shape[0], limits.SAMPLES, "samples")
        limits.check(math.prod(shape[1:3]), limits.PICTURE_PIXELS, "pixels in an image")
        labels = _labels(archive.array(found[0][1]), shape[0])
        return gray_levels(_images(archive.array(found[0][0]))), labels


def _labels(values: Array, count: int) -> Labels:
    one_hot = (
        values.ndim == 2 and values.size > len(values) == count and values.dtype.kind in "biuf"
    )
    if one_hot and ((values == 1).sum(axis=1) == 1).all():
        values = values.argmax(axis=1)
    if values.size != count:
        raise RBFError(f"there are {count:,} images but {values.size:,} labels")
    return read_labels(values.ravel())


def _images(values: Array) -> Array:
    side = math.isqrt(values.shape[1])
    if values.ndim == 2 and side > 1 and side * side == values.shape[1]:
        return values.reshape(-1, side, side)
    if values.ndim == 4 and values.shape[1] in (1, 3) and values.shape[3] > 4:
        values = np.moveaxis(values, 1, -1)  # PyTorch has the colors first
    if values.ndim == 4 and values.shape[3] == 1:
        return values[..., 0]
    if values.ndim == 3 or (values.ndim == 4 and values.shape[3] in (3, 4)):
        return values
    raise RBFError(f"an array of shape {values.shape} is not a stack of images")
