"""Ink that is no symbol: scribbles, crossed-out digits, and two symbols side by side."""

import numpy as np

from rbf_desktop import resources
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.training.synthetic.handwriting import Sketches, write
from rbf_desktop.training.synthetic.templates import templates

_PAIRS_WITH_A_SIGN = 0.25
# From end to end, where the digit's box spans -1 to 1.
_SLASH, _BACKSLASH = [[1.3, -1], [-1.3, 1]], [[-1.3, -1], [1.3, 1]]
_STRIKE = [[-1.6, 0.1], [1.6, -0.1]]
_CROSSINGS = ([_SLASH], [_SLASH], [_BACKSLASH], [_STRIKE], [_SLASH, _BACKSLASH])
_CROSSED_OUT = "2345689"  # a 0 may have a slash and a 7 a bar, and a crossed 1 is a sign
_POINTS_IN_A_LINE = 8


def scribbles(count: int, rng: np.random.Generator) -> Sketches:
    """One kind of aimless ink, chosen at random."""
    kind = (_wandering, _wandering, _zigzag, _zigzag, _loops, _hatching)[rng.integers(6)]
    strokes = rng.choice([1, 1, 1, 2, 3])
    paths = []
    for _ in range(strokes):
        path = kind(count, strokes, rng)
        path -= path.mean(axis=1, keepdims=True)
        path /= np.abs(path).max(axis=(1, 2), keepdims=True)
        paths.append(path + rng.normal(0, 0.3, (count, 1, 2)))
    return Sketches(np.concatenate(paths, axis=1), np.array([path.shape[1] for path in paths]))


def _walk(headings: Array) -> Array:
    return np.cumsum(np.stack([np.cos(headings), np.sin(headings)], axis=-1), axis=1)


def _wandering(count: int, strokes: int, rng: np.random.Generator) -> Array:
    steps = rng.integers(40, 90) // strokes
    turns = rng.normal(0, rng.uniform(0.6, 1.6), (count, steps))
    return _walk(np.cumsum(turns, axis=1) + rng.uniform(0, 7, (count, 1)))


def _zigzag(count: int, strokes: int, rng: np.random.Generator) -> Array:
    return rng.random((count, rng.integers(6, 15) // strokes + 1, 2))


def _loops(count: int, strokes: int, rng: np.random.Generator) -> Array:
    time = np.linspace(0, rng.uniform(10, 20) / strokes, 50)[:, None, None]
    rates = rng.uniform(0.3, 1.6, (count, 1, 2, 3))
    phases = rng.uniform(0, 7, rates.shape)
    return np.asarray((np.sin(time * rates + phases) * rng.random(rates.shape)).sum(axis=-1))


def _hatching(count: int, strokes: int, rng: np.random.Generator) -> Array:
    turns = rng.integers(7, 20)
    path = np.stack([np.linspace(0, 1, turns), np.arange(turns) % 2], axis=-1)
    angle = rng.uniform(0, np.pi, count)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    stretched = (path + rng.normal(0, 0.08, (count, turns, 2))) * rng.uniform(0.4, 1, (count, 1, 2))
    return np.asarray(stretched @ turn.transpose(2, 0, 1))


def crossed_out(count: int, rng: np.random.Generator) -> Sketches:
    styles = [style for style in templates(resources.STYLES) if style.symbol in _CROSSED_OUT]
    digits = write(styles[rng.integers(len(styles))], count, rng)
    lines = np.array(_CROSSINGS[rng.integers(len(_CROSSINGS))])
    ends = lines + rng.normal(0, 0.15, (count, *lines.shape))
    paths = np.linspace(ends[:, :, 0], ends[:, :, 1], _POINTS_IN_A_LINE, axis=2)
    low, high = digits.points.min(axis=1, keepdims=True), digits.points.max(axis=1, keepdims=True)
    placed = (low + high + paths.reshape(count, -1, 2) * (high - low)) / 2
    return Sketches(
        np.concatenate([digits.points, placed], axis=1),
        np.append(digits.stroke_sizes, [_POINTS_IN_A_LINE] * len(lines)),
    )


def neighbours(count: int, rng: np.random.Generator) -> Sketches:
    """Narrow pairs pass for one symbol most easily, so 1 is common."""
    digits, signs = templates(resources.STYLES), templates(resources.SIGNS)
    odds = np.array([3.0 if template.symbol == "1" else 1.0 for template in digits])
    pair = [digits[index] for index in rng.choice(len(digits), 2, p=odds / odds.sum())]
    if rng.random() < _PAIRS_WITH_A_SIGN:
        tall = [sign for sign in signs if sign.symbol in "+×/()="]
        pair[rng.integers(2)] = tall[rng.integers(len(tall))]
    left, right = (write(template, count, rng) for template in pair)
    second = right.points * rng.uniform(0.85, 1.15, (count, 1, 1))
    gap = left.points[..., 0].max(axis=1) - second[..., 0].min(axis=1)
    second[..., 0] += (gap + rng.uniform(-0.06, 0.3, count))[:, None]
    second[..., 1] += rng.normal(0, 0.06, (count, 1))
    return Sketches(
        np.concatenate([left.points, second], axis=1),
        np.concatenate([left.stroke_sizes, right.stroke_sizes]),
    )
