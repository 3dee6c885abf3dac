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
