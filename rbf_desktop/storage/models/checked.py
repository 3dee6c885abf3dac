"""Values from a model file, checked before they are trusted. They serve every format version."""

import base64
import re
from typing import Any

import numpy as np

from rbf_desktop.errors import RBFError
from rbf_desktop.ink.image import SIDE
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.runtime.progress import CurvePoint
from rbf_desktop.storage.archive import Archive

# What reading JSON of the wrong shape raises.
MALFORMED = (KeyError, TypeError, ValueError, OverflowError, RecursionError)

_LARGEST = 1e12  # no output can overflow with values below it


def array(archive: Archive, name: str, dtype: type[np.generic], *shape: int) -> Array:
    if archive.shape(f"{name}.npy") != shape:
        raise RBFError(f"the file is damaged: {name} has the wrong shape")
    values = archive.array(f"{name}.npy")
    if values.dtype != dtype or (values.dtype.kind == "f" and not (abs(values) < _LARGEST).all()):
        raise RBFError(f"the file is damaged: {name} holds impossible values")
    return values


def curve(rows: Any) -> tuple[CurvePoint, ...]:
    points = tuple(CurvePoint(float(done), float(loss), float(error)) for done, loss, error in rows)
    if not points or not np.isfinite(points).all():
        raise ValueError("the training curve is empty or not finite")
    return points


def image(text: Any) -> Array:
    return np.frombuffer(base64.b64decode(text), np.uint8).reshape(SIDE, SIDE)


def identifier(text: Any) -> str:
    """It becomes a file name in the journal."""
    if not re.fullmatch(r"[\w-]{1,64}", text):
        raise ValueError("an id is not a plain word")
    return str(text)
