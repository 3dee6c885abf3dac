"""What an own alphabet's symbols are not: two of them, a part of one, or another script's.

Without these, a network takes any ink for the symbol that is least unlike it.
"""

import numpy as np

from rbf_desktop.engine.network import squared_distances
from rbf_desktop.ink.features.recipes import DIRECTIONS_PLAIN
from rbf_desktop.ink.image import MIDDLE, SIDE
from rbf_desktop.ink.pictures.plain import extents, reframed
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.runtime.parallel import map_rows
from rbf_desktop.runtime.progress import Steps, within
from rbf_desktop.training.synthetic.samples import draw_scribbles, printed

_PAIRS, _PARTS = 0.2, 0.06  # for each sample
_MOST_SAMPLES = 30_000  # that count toward those
_PRINTED, _SCRIBBLES = 400, 150
_STRANGE_HALVES = 0.12  # of the pairs' halves, which are printed characters
_STACKED = 0.5  # of the pairs
_GAPS, _ROW_GAPS = (0, 10), (3, 22)  # pixels
_COMPARED = 1500
_UNLIKE = 2.5  # times the usual squared distance from a sample to the nearest other


def counterexamples(images: Array, rng: np.random.Generator) -> Steps[Array]:
    """For the symbols in `images`. A part or a stranger that looks like one is left out."""
    count = min(len(images), _MOST_SAMPLES)
    scribbles = yield from within(draw_scribbles(_SCRIBBLES, rng), 0, 0.2)
    others = np.concatenate([_parts(images, round(_PARTS * count), rng), printed(_PRINTED, rng)[0]])
    some = images[rng.permutation(len(images))[:_COMPARED]]
    compared = np.concatenate([others, some])
    measuring = map_rows(lambda rows: DIRECTIONS_PLAIN(compared[rows]), len(compared), 256)
    features = yield from within(measuring, 0.2, 1)
    known = len(compared) - len(some) * 4 // 5  # the first fifth of `some` show what is close
    gaps = squared_distances(features[:known], features[known:]).min(axis=1)
    is_unlike = gaps[: len(others)] > _UNLIKE * np.median(gaps[len(others) :])
    strangers = np.concatenate([others[is_unlike], scribbles])
    first, second = images[rng.integers(len(images), size=(2, round(_PAIRS * count)))]
    for side in (first, second):
        swapped = rng.random(len(side)) < _STRANGE_HALVES
        side[swapped] = rng.choice(others[-_PRINTED:], swapped.sum())
    return np.concatenate([_pairs(first, second, rng), strangers])


def _parts(images: Array, count: int, rng: np.random.Generator) -> Array:
    """The left or the right of a symbol, its middle, its top or its bottom."""
    chosen = images[rng.integers(len(images), size=count)]
    y, x = np.indices((SIDE, SIDE)) - MIDDLE
    places = np.stack([x, -x, x, -x, 2 * np.abs(x) - 8, y, -y])[rng.integers(7, size=count)]
    parts = chosen * (places < rng.uniform(-5, 1, (count, 1, 1)))
    return reframed(parts[parts.max(axis=(1, 2)) > 127])


def _pairs(first: Array, second: Array, rng: np.random.Generator) -> Array:
    """Two symbols side by side, or one above the other, framed as if they were one."""
    count = len(first)
    is_stacked = (rng.random(count) < _STACKED)[:, None, None]
    first, second = (np.where(is_stacked, one.swapaxes(1, 2), one) for one in (first, second))
    columns = np.arange(2 * SIDE + _ROW_GAPS[1])
    gaps = np.where(
        is_stacked.ravel(), rng.integers(*_ROW_GAPS, count), rng.integers(*_GAPS, count)
    )
    shifts = extents(first)[1][1] + gaps - extents(second)[1][0]
    wide = np.take_along_axis(second, (columns - shifts[:, None, None]).clip(0, SIDE - 1), axis=2)
    wide[..., :SIDE] = np.maximum(wide[..., :SIDE], first)
    # The pen is as wide in every image, however much ink is in it.
    wide[:, 1:] = np.maximum(wide[:, 1:], wide[:, :-1])
    wide[..., 1:] = np.maximum(wide[..., 1:], wide[..., :-1])
    framed = reframed(wide)
    return np.where(is_stacked, framed.swapaxes(1, 2), framed)
