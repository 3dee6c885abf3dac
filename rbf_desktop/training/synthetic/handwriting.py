"""Training images drawn from the style templates, each in a slightly different hand."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rbf_desktop.ink.image import SMALLEST_FULL_SIZE
from rbf_desktop.ink.strokes.render import render_packed
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.training.synthetic.templates import Template

_PENS = (1.1, 2.6)  # the range of stroke widths
_SIZE_SPREAD = 0.22  # of a symbol's log size within its row
_LEAN = {"/": 0.3, "+": 0.6, "×": 0.6, ",": 0.6}  # leaning more, these would be other symbols
_CARE = {"(": 0.45, ")": 0.45, "/": 0.5}  # one quick sweep of the hand hardly wobbles


@dataclass(frozen=True, eq=False)
class Sketches:
    """Many drawings with the same number of strokes and points."""

    points: Array  # (drawings, points, 2)
    stroke_sizes: Array


def render_sketches(batches: Sequence[Sketches], rng: np.random.Generator) -> Array:
    counts = [len(batch.points) for batch in batches]
    return render_packed(
        np.concatenate([batch.points.reshape(-1, 2) for batch in batches]),
        np.concatenate([np.tile(batch.stroke_sizes, len(batch.points)) for batch in batches]),
        np.repeat([len(batch.stroke_sizes) for batch in batches], counts),
        rng.uniform(*_PENS, sum(counts)),
        SMALLEST_FULL_SIZE * np.exp(rng.normal(0, _SIZE_SPREAD, sum(counts))),
    )


def write(template: Template, count: int, rng: np.random.Generator) -> Sketches:
    """The template as `count` different people would write it."""
    blend = rng.uniform(-0.15, 1.15, (count, 1, 1))
    knots = template.shapes[0] + blend * (template.shapes[-1] - template.shapes[0])
    size = min(float(np.ptp(template.shapes.mean(axis=0), axis=0).max()), 1.0)
    sloppiness = size * _CARE.get(template.symbol, 1.0) * rng.uniform(0.4, 1.6, (count, 1, 1))
    knots += sloppiness * rng.normal(0, 0.032, knots.shape)
    stroke_shifts = rng.normal(0, 0.04, (count, len(template.stroke_sizes), 2))
    knots += sloppiness * stroke_shifts[:, template.knot_strokes]

    # A mouse makes corners where a pen makes curves, and it wobbles.
    mouse = rng.random((count, 1, 1)) < 0.2
    angular = mouse * rng.random((count, 1, 1))
    points = (1 - angular) * (template.curve @ knots) + angular * (template.polygon @ knots)
    wobble = rng.normal(0, 0.008 * size, (count, points.shape[1] + 1, 2))
    points += mouse * (wobble[:, 1:] + wobble[:, :-1])

    _vary_ends(points, template.stroke_sizes, rng)
    middle = points.mean(axis=1, keepdims=True)
    points = _lean(bend(points - middle, sloppiness, rng), _LEAN.get(template.symbol, 1.0), rng)
    return Sketches(points + middle, template.stroke_sizes)


def _vary_ends(points: Array, stroke_sizes: Array, rng: np.random.Generator) -> None:
    """Strokes stop short, overshoot, or end in the hook of a pen that lands or lifts."""
    count = len(points)
    for last, size in zip(np.cumsum(stroke_sizes) - 1, stroke_sizes, strict=True):
        length = np.ptp(points[:, last - size + 1 : last + 1], axis=1).max(axis=1, keepdims=True)
        length = np.sqrt(length.clip(0, 1))
        for end, inward in ((last - size + 1, 1), (last, -1)):
            reach = points[:, end] - points[:, end + 2 * inward]
            overshoot = rng.uniform(-0.45, 0.6, (count, 1)) * reach
            hooked = rng.random((count, 1)) < 0.25
            points[:, end + inward] += overshoot * np.where(hooked, 1, 0.5) + hooked * reach / 2
            points[:, end] += overshoot + hooked * rng.normal(0, 0.07, (count, 2)) * length


def bend(points: Array, strength: Array, rng: np.random.Generator) -> Array:
    """Bend the page with long waves, so that some parts of a digit grow and others shrink."""
    count = len(points)
    waves = rng.normal(0, 3.0, (count, 2, 3))
    phases = rng.uniform(0, 2 * np.pi, (count, 1, 3))
    swings = strength * rng.normal(0, 0.03, (count, 3, 2))
    return np.asarray(points + np.sin((points @ waves + phases).astype(np.float32)) @ swings)


def _lean(points: Array, freedom: float, rng: np.random.Generator) -> Array:
    count = len(points)
    width = np.exp(rng.normal(0.05, 0.2, count))
    slant = freedom * rng.normal(0.1, 0.24, count)
    tilt = rng.normal(-0.02, 0.11, count)
    x, y = points[..., 0] * width[:, None], points[..., 1]
    return np.stack([x - slant[:, None] * y, y + tilt[:, None] * x], axis=-1)
