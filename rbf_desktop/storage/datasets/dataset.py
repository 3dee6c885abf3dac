"""Labelled symbols, as every reader returns them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from rbf_desktop.errors import RBFError
from rbf_desktop.ink.pieces import Strokes
from rbf_desktop.ink.symbols import DIGITS
from rbf_desktop.model.alphabet import Alphabet, cell_name, completed
from rbf_desktop.model.lessons import Lesson
from rbf_desktop.runtime.arrays import Array

Part = Literal["train", "test"]


@dataclass(frozen=True, eq=False)
class Images:
    name: str
    images: Array  # (samples, 28, 28) uint8, framed as MNIST's are
    labels: Array  # (samples,): places in the alphabet, or -1 for none
    alphabet: Alphabet = DIGITS
    # For each sample, where known. They are empty for one that has none.
    strokes: Sequence[Strokes] = ()
    writers: Sequence[str] = ()
    is_synthetic: bool = False

    def counts(self) -> Array:
        return np.bincount(self.labels[self.labels >= 0], minlength=len(self.alphabet))


@dataclass(frozen=True, eq=False)
class Drawings:
    name: str
    strokes: list[Strokes]
    texts: list[Sequence[str]]  # the names of each drawing's symbols
    writers: list[str] = field(default_factory=list)
    frames: list[float] = field(default_factory=list)  # from which size each would fill its image

    @cached_property
    def alphabet(self) -> Alphabet:
        return completed(name for text in self.texts for name in text)

    def counts(self) -> Array:
        counts = Counter(name for text in self.texts for name in text)
        return np.array([counts[name] for name in self.alphabet])


DataSet = Images | Drawings
Labels = tuple[Array, Alphabet]


def read_labels(values: Array, rows: Array | None = None) -> Labels:
    """From numbers or texts. `rows` gives the row that each came from, if not 1, 2, 3 and so on."""
    distinct, firsts, inverse = np.unique(values, return_index=True, return_inverse=True)
    names = [""] * len(distinct)
    for index in np.argsort(firsts):
        value = distinct[index].item()
        try:
            names[index] = cell_name(
                value.decode(errors="replace") if isinstance(value, bytes) else value
            )
        except RBFError as error:
            row = firsts[index] + 1 if rows is None else rows[firsts[index]]
            raise RBFError(f"row {row}: {error}") from error
    labels, alphabet = named_labels(unpadded(names))
    return labels[inverse], alphabet


def unpadded(names: list[str]) -> list[str]:
    """Where all are 00 to 09, they are digits. Among other codes, they stay codes."""
    are_digits = all(re.fullmatch("0*[0-9]", name) for name in names)
    return [name[-1] for name in names] if are_digits else names


def named_labels(names: Sequence[str]) -> Labels:
    alphabet = completed(names)
    places = {name: place for place, name in enumerate(alphabet)}
    return np.array([places[name] for name in names], np.int16), alphabet


def lesson_images(name: str, lessons: Sequence[Lesson]) -> Images:
    return Images(
        name,
        np.array([lesson.image for lesson in lessons]),
        *named_labels([lesson.label for lesson in lessons]),
        [lesson.strokes for lesson in lessons],
        [lesson.writer for lesson in lessons],
    )
