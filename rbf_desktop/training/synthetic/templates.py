"""The library of handwriting styles: the pen paths in resources/ as curves."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from rbf_desktop.runtime.arrays import Array

_POINTS_PER_SPAN = 5


@dataclass(frozen=True, eq=False)
class Template:
    symbol: str
    name: str
    shapes: Array  # (1 or 2, knots, 2), on a digit that is 1 high
    knot_strokes: Array  # the stroke that each knot belongs to
    curve: Array  # (points, knots): times the knots, it gives the points of the smooth path
    polygon: Array  # the same for straight lines between the knots
    stroke_sizes: Array  # points in each stroke


@cache
def templates(file: Path) -> tuple[Template, ...]:
    library = tomllib.loads(file.read_text(encoding="utf-8"))
    return tuple(
        _parse(symbol, name, shapes)
        for symbol, styles in library.items()
        for name, shapes in styles.items()
    )


def _parse(symbol: str, name: str, texts: list[str]) -> Template:
    words = [text.replace(";", " ").replace("!", "").split() for text in texts]
    shapes = np.array([[word.split(",") for word in shape] for shape in words], float) / 100
    strokes = [stroke.split() for stroke in texts[0].split(";")]
    knot_strokes = np.repeat(np.arange(len(strokes)), [len(stroke) for stroke in strokes])
    corners = np.array([word.endswith("!") for stroke in strokes for word in stroke])
    sizes = np.array([(len(stroke) - 1) * _POINTS_PER_SPAN + 1 for stroke in strokes])
    curve = _spline(shapes[0], knot_strokes, corners)
    polygon = _spline(shapes[0], knot_strokes, np.ones_like(corners))
    return Template(symbol, name, shapes, knot_strokes, curve, polygon, sizes)


def _spline(knots: Array, strokes: Array, corners: Array) -> Array:
    """Weights of a Catmull-Rom spline whose tangents follow the spacing of the knots."""
    count = len(knots)
    pick = np.eye(count)
    chords = np.linalg.norm(np.diff(knots, axis=0), axis=1)
    lasts = np.diff(strokes, append=-1) != 0
    sharp = corners | lasts | np.roll(lasts, 1)
    t = np.arange(_POINTS_PER_SPAN)[:, None] / _POINTS_PER_SPAN

    def tangent(knot: int, span: int) -> Array:
        if sharp[knot]:
            return np.asarray(pick[span + 1] - pick[span])
        share = chords[span] / (chords[knot - 1] + chords[knot])
        return np.asarray((pick[knot + 1] - pick[knot - 1]) * share)

    rows = [
        pick[[knot]]
        if lasts[knot]
        else pick[knot]
        + (3 * t**2 - 2 * t**3) * (pick[knot + 1] - pick[knot])
        + t * (1 - t) ** 2 * tangent(knot, knot)
        + t**2 * (t - 1) * tangent(knot + 1, knot)
        for knot in range(count)
    ]
    return np.concatenate(rows)
