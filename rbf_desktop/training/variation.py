"""Making the most of few examples: varied copies of each."""

import numpy as np

from rbf_desktop.ink.image import BOX
from rbf_desktop.ink.pictures.plain import extents
from rbf_desktop.ink.pieces import Strokes
from rbf_desktop.ink.strokes.ligatures import along
from rbf_desktop.ink.strokes.render import render_packed
from rbf_desktop.runtime.arrays import Array, blocks
from rbf_desktop.runtime.parallel import run_tasks
from rbf_desktop.runtime.progress import Steps
from rbf_desktop.storage.datasets.dataset import Images
from rbf_desktop.training.synthetic.handwriting import bend
from rbf_desktop.training.warp import warp

_ENOUGH, _FEWEST = 300, 60  # samples of a symbol; the second where there are very many symbols
_ALL_SYMBOLS = 30_000
_MOST_COPIES = 80
_POINTS_PER_SIDE, _MOST_POINTS = 25, 400
_STROKE_SHIFT, _BEND, _STRETCH = 0.025, 2.2, 0.1
_PENS = (1.3, 2.3)
_SMALLEST = 0.65  # of a symbol's size
_SMALLER = 0.15  # the share of copies that are, as beside taller symbols
_TOGETHER = 16


def copy_counts(data: Images) -> Array:
    """For each sample, how many varied copies its symbol needs."""
    counts = data.counts()
    wanted = np.clip(_ALL_SYMBOLS // np.count_nonzero(counts), _FEWEST, _ENOUGH)
    return np.asarray((wanted // counts.clip(1) - 1).clip(0, _MOST_COPIES)[data.labels])


def varied(data: Images, counts: Array, rng: np.random.Generator) -> Steps[Array]:
    """So many copies of each sample, in their order. Strokes vary more freely than an image."""
    wanted = np.flatnonzero(counts)

    def vary(task: tuple[slice, np.random.Generator]) -> Array:
        chosen, own_rng = wanted[task[0]], task[1]
        if data.strokes and all(data.strokes[index] for index in chosen):
            own = ((data.strokes[i], data.images[i], counts[i]) for i in chosen)
            return np.concatenate([_redrawn(*sample, own_rng) for sample in own])
        return warp(np.repeat(data.images[chosen], counts[chosen], axis=0), own_rng, alike=1)

    parts = blocks(len(wanted), _TOGETHER)
    tasks = list(zip(parts, rng.spawn(len(parts)), strict=True))
    return np.concatenate([data.images[:0], *(yield from run_tasks(vary, tasks))])


def _redrawn(strokes: Strokes, image: Array, count: int, rng: np.random.Generator) -> Array:
    """As other hands might draw it. A symbol that is small in its image stays so."""
    points = np.concatenate(strokes)
    middle, span = points.mean(axis=0), np.ptp(points, axis=0).max() or 1.0
    scaled = [(stroke - middle) / span for stroke in strokes]
    lengths = np.array([along(stroke, 2)[1] for stroke in scaled])
    sizes = (lengths * min(_POINTS_PER_SIDE, _MOST_POINTS / (lengths.sum() or 1))).astype(int) + 2
    even = np.concatenate([along(s, size)[0] for s, size in zip(scaled, sizes, strict=True)])
    shifts = rng.normal(0, _STROKE_SHIFT, (count, len(strokes), 2))
    paths = bend(even + np.repeat(shifts, sizes, axis=1), np.full((count, 1, 1), _BEND), rng)
    paths = paths @ (np.eye(2) + rng.normal(0, _STRETCH, (count, 2, 2)))
    filled = min(max(float(stop[0] - start[0]) for start, stop in extents(image[None])) / BOX, 1)
    shrunk = np.where(rng.random(count) < _SMALLER, rng.uniform(_SMALLEST, 1, count), 1)
    least = np.ptp(paths, axis=1).max(axis=1) / (filled * shrunk)
    strokes_each, pens = np.full(count, len(strokes)), rng.uniform(*_PENS, count)
    return render_packed(paths.reshape(-1, 2), np.tile(sizes, count), strokes_each, pens, least)
