"""The one renderer: strokes to 28×28 images, framed as MNIST's digits are."""

from collections.abc import Sequence

import numpy as np

from rbf_desktop.ink.image import BOX, MIDDLE, PEN, SIDE
from rbf_desktop.runtime.arrays import Array, blocks

_STAMP = np.arange(-2, 3, dtype=np.float32)  # enough for a pen of 4 pixels
_STAMP_OFFSETS = (_STAMP[:, None] * SIDE + _STAMP).astype(np.intp).reshape(-1, 1)
_SPACING = 0.6
_MOST_DOTS = 20_000  # in one drawing; by then its image is solid ink
_TOGETHER = 64


def render(drawings: Sequence[Sequence[Array]], least: Array | None = None) -> Array:
    """Each drawing is a sequence of (points, 2) strokes. Returns (drawings, 28, 28) uint8.

    A drawing fills its image only if it is at least as large as its value in `least`.
    """
    images = np.empty((len(drawings), SIDE, SIDE), np.uint8)
    for rows in blocks(len(drawings), _TOGETHER):
        strokes = [stroke for drawing in drawings[rows] for stroke in drawing]
        images[rows] = render_packed(
            np.concatenate(strokes),
            np.array([len(stroke) for stroke in strokes]),
            np.array([len(drawing) for drawing in drawings[rows]]),
            np.full(rows.stop - rows.start, PEN),
            0.0 if least is None else least[rows],
        )
    return images


def render_packed(
    points: Array,
    stroke_sizes: Array,
    drawing_sizes: Array,
    pens: Array,
    least: Array | float = 0.0,
) -> Array:
    """Render drawings whose points lie end to end in one array.

    `stroke_sizes` counts each stroke's points, and `drawing_sizes` each drawing's strokes.
    """
    first_points = np.cumsum(stroke_sizes) - stroke_sizes
    starts = first_points[np.cumsum(drawing_sizes) - drawing_sizes]
    point_counts = np.diff(starts, append=len(points))
    x, y = points.T
    left, top = np.minimum.reduceat(x, starts), np.minimum.reduceat(y, starts)
    extent = np.maximum(np.maximum.reduceat(x, starts) - left, np.maximum.reduceat(y, starts) - top)
    extent = np.maximum(extent, least)
    extent = np.repeat(np.where(extent > 0, extent, 1.0) / (BOX - pens), point_counts)
    x = (x - np.repeat(left, point_counts)) / extent
    y = (y - np.repeat(top, point_counts)) / extent

    stroke_owners = np.repeat(np.arange(len(pens)), drawing_sizes)
    x, y, dot_counts = _dots_along(x, y, first_points, stroke_sizes, stroke_owners)
    owners = np.repeat(stroke_owners, dot_counts)
    return _stamp(_centered(x, owners), _centered(y, owners), owners, pens)


def _dots_along(
    x: Array, y: Array, firsts: Array, sizes: Array, owners: Array
) -> tuple[Array, Array, Array]:
    """Evenly spaced dots on every stroke, and how many each stroke has."""
    gaps = np.sqrt(np.diff(x, prepend=x[0]) ** 2 + np.diff(y, prepend=y[0]) ** 2)
    gaps[firsts] = 1.0
    travelled = np.cumsum(gaps)
    lengths = travelled[firsts + sizes - 1] - travelled[firsts]
    widest = np.maximum(np.bincount(owners, lengths) / _MOST_DOTS, _SPACING)[owners]
    counts = np.ceil(lengths / widest - 1e-6).astype(np.intp) + 1
    ranks = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    spacing = lengths / np.maximum(counts - 1, 1)
    places = np.repeat(travelled[firsts], counts) + ranks * np.repeat(spacing, counts)
    return np.interp(places, travelled, x), np.interp(places, travelled, y), counts


def _centered(values: Array, owners: Array) -> Array:
    """Move each drawing's mass to the middle, as far as it can go with its ink in the image."""
    counts = np.bincount(owners)
    extents = np.maximum.reduceat(values, np.cumsum(counts) - counts)
    shifts = np.clip(MIDDLE - np.bincount(owners, values) / counts, 2.0, SIDE - 3.0 - extents)
    return np.asarray(values + shifts[owners], np.float32)


def _stamp(x: Array, y: Array, owners: Array, pens: Array) -> Array:
    columns, rows = np.rint(x), np.rint(y)
    across = np.square(columns - x + _STAMP[:, None])
    down = np.square(rows - y + _STAMP[:, None])
    distances = np.sqrt(down[:, None] + across).reshape(len(_STAMP_OFFSETS), -1)
    coverage = ((pens / 2 + 0.5).astype(np.float32)[owners] - distances).clip(0.0, 1.0)
    pixels = owners * SIDE**2 + (rows * SIDE + columns).astype(np.intp) + _STAMP_OFFSETS
    images = np.zeros(len(pens) * SIDE**2, np.uint8)
    np.maximum.at(images, pixels.ravel(), (coverage * 255 + 0.5).astype(np.uint8).ravel())
    return images.reshape(-1, SIDE, SIDE)
