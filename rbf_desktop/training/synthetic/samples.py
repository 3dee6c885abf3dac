"""The drawn part of the bundled training data: styles, and ink that is no digit."""

from collections.abc import Callable
from functools import partial

import numpy as np

from rbf_desktop.ink.image import SIDE
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.runtime.parallel import run_tasks
from rbf_desktop.runtime.progress import Steps
from rbf_desktop.training.synthetic import nondigits
from rbf_desktop.training.synthetic.handwriting import Sketches, render_sketches, write
from rbf_desktop.training.synthetic.templates import templates

NO_DIGIT = -1

# A label, how many drawings, and what draws them.
_Order = tuple[int, int, Callable[[int, np.random.Generator], Sketches]]
_ORDERS_PER_TASK = 4


def draw_samples(
    digits: int, non_digits: int, rng: np.random.Generator
) -> Steps[tuple[Array, Array]]:
    """About so many images of each, and their labels."""
    orders: list[_Order] = []
    if digits:
        each = digits // len(templates())
        orders += [(style.digit, each, partial(write, style)) for style in templates()]
    for kind, share, each in (
        (nondigits.scribbles, 0.5, 25),
        (nondigits.neighbours, 0.45, 15),
        (nondigits.dashes, 0.05, 20),
    ):
        orders += [(NO_DIGIT, each, kind)] * round(non_digits * share / each)

    def draw(task: tuple[int, np.random.Generator]) -> Array:
        first, own_rng = task
        batch = orders[first : first + _ORDERS_PER_TASK]
        return render_sketches([maker(count, own_rng) for _, count, maker in batch], own_rng)

    firsts = range(0, len(orders), _ORDERS_PER_TASK)
    parts = yield from run_tasks(draw, list(zip(firsts, rng.spawn(len(firsts)), strict=True)))
    labels = np.array([label for label, count, _ in orders for _ in range(count)], np.int8)
    return np.concatenate([np.empty((0, SIDE, SIDE), np.uint8), *parts]), labels
