"""Data sets in each format."""

import gzip
import json
import struct

import numpy as np

from tests.writing import write

PIXELS = [f"pixel{i}" for i in range(784)]


def write_idx(folder, images, labels, name="train-{}-idx{}-ubyte"):
    folder.mkdir(parents=True, exist_ok=True)
    for kind, array in (("labels", labels.astype(np.uint8)), ("images", images)):
        content = (
            struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape) + array.tobytes()
        )
        path = folder / name.format(kind, array.ndim)
        path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
    return path


def table(images, labels, header=None, separator=",", last=False, cell=str, label=str):
    lines = [header] if header else []
    for image, digit in zip(images, labels, strict=True):
        pixels = [cell(value) for value in image.ravel().tolist()]
        lines.append([*pixels, label(digit)] if last else [label(digit), *pixels])
    return "".join(separator.join(line) + "\n" for line in lines)


def drawings(*texts):
    lines = (
        {"label": text, "strokes": [np.round(s).tolist() for s in write(text)]} for text in texts
    )
    return "".join(json.dumps(line) + "\n" for line in lines)
