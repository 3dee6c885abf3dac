"""Labelled digits, as every reader returns them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from rbf_desktop.errors import RBFError
from rbf_desktop.ink.pieces import Strokes
from rbf_desktop.model.alphabet import DIGITS, digit_of
from rbf_desktop.runtime.arrays import Array

Part = Literal["train", "test"]


@dataclass(frozen=True, eq=False)
class Images:
    name: str
    images: Array  # (samples, 28, 28) uint8, framed as MNIST's are
    labels: Array  # (samples,) int8; -1 is "no digit"

    def counts(self) -> Array:
        return np.bincount(self.labels[self.labels >= 0], minlength=DIGITS)


@dataclass(frozen=True, eq=False)
class Drawings:
    name: str
    strokes: list[Strokes]
    texts: list[str]

    def counts(self) -> Array:
        return np.bincount([int(digit) for text in self.texts for digit in text], minlength=DIGITS)


DataSet = Images | Drawings


def digit_labels(values: Array, rows: Array | None = None) -> Array:
    """Checked labels. `rows` gives the row that each came from, if not 1, 2, 3 and so on."""
    distinct, firsts, inverse = np.unique(values, return_index=True, return_inverse=True)
    digits = np.empty(len(distinct), np.int8)
    for index in np.argsort(firsts):
        value = distinct[index].item()
        try:
            digits[index] = digit_of(value.decode("latin-1") if isinstance(value, bytes) else value)
        except RBFError as error:
            row = firsts[index] + 1 if rows is None else rows[firsts[index]]
            raise RBFError(f"row {row}: {error}") from error
    return np.asarray(digits[inverse])


def gray_levels(values: Array) -> Array:
    """Pixels on any one scale (0–1, 0–255, 16 bits, standardized) as uint8."""
    if values.dtype.kind not in "biuf":
        raise RBFError("the images are not numbers")
    low, high = float(values.min()), float(values.max())
    if not np.isfinite(high - low):
        raise RBFError("the images hold values that are not finite")
    if values.dtype == np.uint8 and high > 1:
        return values
    low = min(low, 0.0)
    scale = 1.0 if low == 0 and 2 < high <= 255 else 255 / ((high - low) or 1.0)
    levels = np.empty(values.shape, np.uint8)
    for start in range(0, len(values), 4096):
        levels[start : start + 4096] = (values[start : start + 4096] - low) * scale + 0.5
    return levels
