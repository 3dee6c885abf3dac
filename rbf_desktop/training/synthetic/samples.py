"""The made-up part of the bundled training data: handwriting, print, and ink that is no symbol."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rbf_desktop import resources
from rbf_desktop.ink.symbols import DIGITS, SIGNS, UNKNOWN
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.runtime.parallel import run_tasks
from rbf_desktop.runtime.progress import Steps
from rbf_desktop.training.synthetic import strays
from rbf_desktop.training.synthetic.handwriting import Sketches, render_sketches, write
from rbf_desktop.training.synthetic.templates import templates
from rbf_desktop.training.warp import warp

CLASSES = (*DIGITS, *SIGNS, UNKNOWN)
NO_CLASS = -1  # two symbols taken as one: no output should answer

# For each handwritten digit, how many there are of the other kinds.
_SIGNS, _LETTERS, _SCRIBBLES, _PAIRS, _PRINTED = 0.3, 0.17, 0.08, 0.12, 0.22
_CROSSED_OUT = 0.04
_ORDERS_PER_TASK = 6


class _Order(NamedTuple):
    label: int
    drawings: int
    draw: Callable[[int, np.random.Generator], Sketches]


def draw_samples(digits: int, rng: np.random.Generator) -> Steps[tuple[Array, Array]]:
    """About so many handwritten digits with their share of all else; labels index CLASSES."""
    orders = [
        *_from_templates(resources.STYLES, digits),
        *_from_templates(resources.SIGNS, _SIGNS * digits, even=True),
        *_from_templates(resources.LETTERS, _LETTERS * digits),
        *_scribbles(_SCRIBBLES * digits),
        *[_Order(CLASSES.index(UNKNOWN), 5, strays.crossed_out)] * round(_CROSSED_OUT * digits / 5),
        *[_Order(NO_CLASS, 15, strays.neighbours)] * round(_PAIRS * digits / 15),
    ]
    drawn = yield from _draw(orders, rng)
    glyphs = printed(round(_PRINTED * digits), rng)
    images, labels = map(np.concatenate, zip(drawn, glyphs, strict=True))
    return images, labels


def draw_scribbles(count: int, rng: np.random.Generator) -> Steps[Array]:
    return (yield from _draw(_scribbles(count), rng))[0]


def _scribbles(count: float) -> list[_Order]:
    return [_Order(CLASSES.index(UNKNOWN), 25, strays.scribbles)] * round(count / 25)


def _from_templates(file: Path, count: float, even: bool = False) -> list[_Order]:
    """The same number for every template, or, if `even`, for every symbol."""
    library = templates(file)
    styles = Counter(template.symbol for template in library)
    return [
        _Order(
            CLASSES.index(template.symbol if template.symbol in CLASSES else UNKNOWN),
            max(
                round(count / (len(styles) * styles[template.symbol] if even else len(library))), 1
            ),
            partial(write, template),
        )
        for template in library
    ]


def _draw(orders: list[_Order], rng: np.random.Generator) -> Steps[tuple[Array, Array]]:
    def draw(task: tuple[int, np.random.Generator]) -> Array:
        first, own_rng = task
        batch = orders[first : first + _ORDERS_PER_TASK]
        return render_sketches([order.draw(order.drawings, own_rng) for order in batch], own_rng)

    firsts = range(0, len(orders), _ORDERS_PER_TASK)
    parts = yield from run_tasks(draw, list(zip(firsts, rng.spawn(len(firsts)), strict=True)))
    labels = np.repeat([order.label for order in orders], [order.drawings for order in orders])
    return np.concatenate(parts), labels.astype(np.int16)


def printed(count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    with np.load(resources.GLYPHS) as glyphs:
        images, symbols = glyphs["images"], glyphs["symbols"]
    chosen = np.resize(rng.permutation(len(symbols)), count)
    # Where there is room for a glyph twice, the second is bent a little.
    images = np.concatenate(
        [images[chosen[: len(symbols)]], warp(images[chosen[len(symbols) :]], rng)]
    )
    return images, np.array([CLASSES.index(name) for name in symbols[chosen]], np.int16)
