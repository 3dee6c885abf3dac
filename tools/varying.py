"""Real lines as other hands and pens might have left them.

The templates were made with these writers in view, so the network reads them better than it will
read others. Weights that were fitted to them alone would be too sure of themselves.
"""

from dataclasses import replace

import numpy as np

from rbf_desktop.ink.pieces import Strokes
from rbf_desktop.ink.strokes.ligatures import along
from rbf_desktop.ink.symbols import SIGNS
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.training.synthetic.handwriting import bend
from tools.composing import Line

_TAPS, _SKIPS, _RETRACED = 0.03, 0.04, 0.03  # the chance for each digit or letter
_POINTS = 40  # of a stroke that is broken


def varied(line: Line, rng: np.random.Generator, size_spread: float = 0.08) -> Line:
    height = line.height
    slant, width, slope = rng.normal(0, 0.13), np.exp(rng.normal(0, 0.13)), rng.normal(0, 0.025)
    hand, sloppiness = np.array([[width, slope], [slant, 1]]), rng.uniform(0.5, 1.3)
    airiness, shift, symbols = rng.normal(0.02, 0.05), 0.0, []
    for one in line.symbols:
        size = np.exp(rng.normal(0, size_spread))
        strokes = _reshaped(tuple(stroke / height for stroke in one.strokes), size, sloppiness, rng)
        if one.symbol not in SIGNS:
            strokes = _with_slips(strokes, rng)
        shift += rng.normal(airiness, 0.03)
        place = np.array([shift, rng.normal(0, 0.05)])
        moved = (stroke + place for stroke in strokes)
        symbols.append(replace(one, strokes=tuple(stroke @ hand for stroke in moved)))
    return Line.of(symbols)


def _reshaped(
    strokes: Strokes, scale: float, sloppiness: float, rng: np.random.Generator
) -> Strokes:
    points = np.concatenate(strokes)
    middle, size = points.mean(axis=0), np.ptp(points, axis=0).max() or 1.0
    bent = bend((points - middle)[None] / size, np.array(sloppiness), rng)[0]
    stretch = np.eye(2) * scale + sloppiness * rng.normal(0, 0.06, (2, 2))
    parts = np.split(bent @ stretch, np.cumsum([len(stroke) for stroke in strokes])[:-1])
    return tuple((part + sloppiness * rng.normal(0, 0.025, 2)) * size + middle for part in parts)


def _with_slips(strokes: Strokes, rng: np.random.Generator) -> Strokes:
    """A pen bounces as it lands or lifts, and skips in mid-stroke. A writer goes over a digit."""
    chosen = rng.integers(len(strokes))
    stroke, others = strokes[chosen], (*strokes[:chosen], *strokes[chosen + 1 :])
    if rng.random() < _TAPS:
        tap: Array = stroke[rng.choice([0, -1])] + rng.normal(0, 0.015, (rng.integers(1, 4), 2))
        return (*strokes, tap)
    if rng.random() < _SKIPS:
        points, gap = along(stroke, _POINTS)[0], rng.integers(3, _POINTS - 3)
        return (*others, points[:gap], points[gap + rng.integers(-1, 2) :])
    if rng.random() < _RETRACED:
        return (
            *strokes,
            *(stroke + rng.normal(0, 0.03, 2) for stroke in _reshaped(strokes, 1, 0.7, rng)),
        )
    return strokes
