"""A drawing as marks of ink."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from rbf_desktop.ink.pieces import OUTLINE_POINTS, Box, Group, Mark, Piece, Strokes
from rbf_desktop.ink.strokes.ligatures import along, slices
from rbf_desktop.ink.strokes.render import render
from rbf_desktop.runtime.arrays import Array


class StrokeInk:
    pen = type_height = 0.0
    lines: Array = np.empty((0, 4))

    def __init__(self, strokes: Strokes, earlier: "StrokeInk | None" = None) -> None:
        """Strokes that were in an `earlier` ink keep their marks, which need no second reading."""
        known = earlier._by_stroke if earlier else {}
        self._by_stroke: dict[int, Mark] = {id(s): known.get(id(s)) or _mark(s) for s in strokes}
        self.marks: Sequence[Mark] = sorted(self._by_stroke.values(), key=lambda mark: mark.box)

    def strokes(self, group: Group) -> Strokes:
        """A stroke is whole again where the group has all of its slices."""
        counts = Counter(id(piece.whole) for piece in group)
        strokes = (
            piece.whole
            if counts[id(piece.whole)] == len(self._by_stroke[id(piece.whole)].pieces)
            else piece.ink
            for piece in group
        )
        return tuple({id(stroke): stroke for stroke in strokes}.values())

    def images(self, groups: Sequence[Group], least: Array) -> Array:
        return render([self.strokes(group) for group in groups], least)


def _box(points: Array) -> Box:
    return Box(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())


def _mark(stroke: Array) -> Mark:
    box, (outline, length) = _box(stroke), along(stroke, OUTLINE_POINTS)
    parts = slices(stroke, length)
    if len(parts) == 1:
        return Mark(box, length, (Piece(box, stroke, outline, stroke),))
    pieces = (
        Piece(_box(part), part, along(part, OUTLINE_POINTS)[0], stroke, is_link)
        for part, is_link in parts
    )
    return Mark(box, length, tuple(pieces))
