"""The lattices of some rows, with the network's answer to every edge."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from rbf_desktop.ink.layout.cues import Band, cues
from rbf_desktop.ink.layout.lattice import Lattice
from rbf_desktop.ink.layout.rows import Rows, find_rows
from rbf_desktop.ink.layout.scores import Classes
from rbf_desktop.ink.layout.weights import Weights, fitted, without_grammar
from rbf_desktop.ink.pieces import Group, Ink, Mark, enclose
from rbf_desktop.ink.symbols import UNKNOWN
from rbf_desktop.recognition.judge import Judge
from rbf_desktop.recognition.rows.wholeness import bound
from rbf_desktop.runtime.arrays import Array

_MOST_MARKS_IN_ONE = 40
_CLEAR_WHOLE = 0.55  # an output
_CLOSE_ROWS = 0.35  # of the taller one's height
_DOTS = 0.3  # of their joint height

# For a group at some size: its image, its outputs, and the lesson that it repeats.
Seen = dict[tuple[Group, float], tuple[Array, Array, int]]


@dataclass(frozen=True, eq=False)
class Candidates:
    ink: Ink
    lattice: Lattice
    images: Sequence[Array]
    outputs: Array  # (edges, classes)
    lessons: Array
    classes: Classes = field(repr=False)
    weights: Weights = field(repr=False)

    @cached_property
    def cues(self) -> tuple[Array, Band]:
        return cues(self.lattice, self.classes.by_kind(self.outputs))


def candidates(judge: Judge, rows: Sequence[tuple[Ink, Lattice]], seen: Seen) -> list[Candidates]:
    """With one pass of the network over all that is not in `seen`, which gains it."""
    keys = [list(zip(lattice.groups, lattice.least_sizes, strict=True)) for _, lattice in rows]
    wanted: dict[Ink, list[tuple[Group, float]]] = {}
    for (ink, _), own in zip(rows, keys, strict=True):
        wanted.setdefault(ink, []).extend(key for key in own if key not in seen)
    _look_at(judge, wanted, seen)
    found = []
    for (ink, lattice), own in zip(rows, keys, strict=True):
        images, outputs, lessons = zip(*(seen[key] for key in own), strict=True)
        weights = (without_grammar if judge.is_own_alphabet else fitted)(lattice.medium)
        verdicts = np.array(outputs), np.array(lessons)
        found.append(Candidates(ink, lattice, images, *verdicts, judge.readable, weights))
    return found


def _look_at(judge: Judge, wanted: dict[Ink, list[tuple[Group, float]]], seen: Seen) -> None:
    drawn = [
        ink.images([group for group, _ in keys], np.array([least for _, least in keys]))
        for ink, keys in wanted.items()
        if keys
    ]
    if drawn:
        images = np.concatenate(drawn)
        outputs, lessons = judge.for_reading(images)
        keys = (key for own in wanted.values() for key in own)
        seen.update(zip(keys, zip(images, outputs, lessons.tolist(), strict=True), strict=True))


def rows_of(judge: Judge, ink: Ink, marks: Sequence[Mark], seen: Seen) -> Rows:
    """Marks above one another are one row if together they make a symbol: a colon, or an 8."""

    def outputs_of(wholes: list[Mark]) -> Array:
        keys = [(mark.pieces, 0.0) for mark in wholes]
        _look_at(judge, {ink: [key for key in keys if key not in seen]}, seen)
        return np.array([seen[key][1] for key in keys])

    if marks and judge.own.any():
        marks = bound(judge, marks, outputs_of)
    found = find_rows(marks, ink.pen)
    if judge.is_own_alphabet:  # it has no fractions, and a bar is more often a part of a symbol
        found = found._replace(fraction_bars=[])
    if len(found.rows) + len(found.underlines) < 2 or len(marks) > _MOST_MARKS_IN_ONE:
        return found
    might_be_one = _are_close(found.rows) and not found.underlines
    if might_be_one or judge.lessons:
        key = whole(marks), 0.0
        _look_at(judge, {ink: [] if key in seen else [key]}, seen)
        _, outputs, lesson = seen[key]
        best = np.delete(outputs, judge.readable.names.index(UNKNOWN)).max(initial=0)
        if lesson >= 0 or (might_be_one and best > _CLEAR_WHOLE):
            return Rows([list(marks)], [], [])
    return found


def whole(marks: Sequence[Mark]) -> Group:
    return tuple(piece for mark in marks for piece in mark.pieces)


def _are_close(rows: list[list[Mark]]) -> bool:
    boxes = [enclose(mark.box for mark in row) for row in rows]
    around = enclose(boxes)
    if max(box.height for box in boxes) < _DOTS * around.height and len(rows) <= 3:
        return True
    return around.width < 1.2 * around.height and all(
        below.top - above.bottom < _CLOSE_ROWS * max(above.height, below.height)
        for above, below in pairwise(boxes)
    )
