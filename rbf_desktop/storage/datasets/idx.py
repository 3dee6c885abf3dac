"""IDX, the format of MNIST and EMNIST."""

import math
import struct
from pathlib import Path

import numpy as np

from rbf_desktop import limits
from rbf_desktop.errors import RBFError
from rbf_desktop.ink.image import gray_levels
from rbf_desktop.runtime.arrays import Array, blocks
from rbf_desktop.runtime.progress import Progress, Steps, drain
from rbf_desktop.storage.datasets.dataset import Labels, read_labels
from rbf_desktop.storage.files import FileError, file_errors, unpacked
from rbf_desktop.storage.names import idx_name

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
_CHUNK = 2**21


def read_idx(path: Path) -> Steps[tuple[Array, Labels]]:
    """Images and labels, given either file of the pair."""
    name, holds_images = idx_name(path) or ("", False)
    with file_errors(path):
        path.stat()
        # Kaggle's copy has each file in a folder of the same name.
        home = path.parent.parent if idx_name(path.parent) else path.parent
        nearby = [file for pattern in ("*", "*/*") for file in sorted(home.glob(pattern))]
    partners = [f for f in nearby if idx_name(f) == (name, not holds_images) and f.is_file()]
    if not partners:
        missing = "labels (idx1)" if holds_images else "images (idx3)"
        raise FileError(path, f"the file with its {missing} is not beside it")
    images_path, labels_path = (path, partners[0]) if holds_images else (partners[0], path)
    with file_errors(labels_path):
        labels = read_labels(drain(_read_array(labels_path, 1)))
    images = yield from _read_array(images_path, 3)
    with file_errors(images_path):
        if len(images) != len(labels[0]):
            raise RBFError(f"{len(images):,} images, but {labels_path.name} has {len(labels[0]):,}")
        return gray_levels(images), labels


def _read_array(path: Path, dimensions: int) -> Steps[Array]:
    with unpacked(path) as (file, _):
        header = file.read(4 + 4 * dimensions)
        if len(header) < 4 + 4 * dimensions:
            raise EOFError
        zero, kind, stated, *shape = struct.unpack(f">HBB{dimensions}I", header)
        if zero or kind not in _TYPES or stated != dimensions:
            raise RBFError(f"this is not an IDX file of {'images' if dimensions > 1 else 'labels'}")
        row_bytes = math.prod(shape[1:]) * np.dtype(_TYPES[kind]).itemsize
        limits.check(shape[0], limits.SAMPLES, "samples")
        limits.check(math.prod(shape[1:]), limits.PICTURE_PIXELS, "pixels in an image")
        limits.check(shape[0] * row_bytes, limits.DATA_BYTES, "unpacked bytes")
        if not shape[0] * row_bytes:
            raise RBFError("the file holds no samples")
        data = np.empty(shape[0] * row_bytes, np.uint8)
        for chunk in blocks(len(data), _CHUNK):
            end = chunk.start + file.readinto(data[chunk].data)
            if end < chunk.stop:
                row = end // row_bytes + 1
                raise RBFError(f"row {row}: the file is cut off; it promises {shape[0]:,} rows")
            yield Progress(end / len(data))
        if file.read(1):  # reading to the end also checks gzip's checksum
            raise RBFError(f"the file is longer than the {shape[0]:,} rows that its header states")
        return data.view(_TYPES[kind]).reshape(shape)
