"""Cuts through touching digits: wrong ones, and right ones with their scars."""

import numpy as np

from rbf_desktop.ink.image import MIDDLE, SIDE
from rbf_desktop.runtime.arrays import Array

# The other parts are symbols in their own right: the right of an 8 is a 3, and of a 4 a 1.
_LEFT_PARTS, _RIGHT_PARTS = (0, 2, 3, 5, 8), (0, 2, 5, 6)
_SCAR = (-1.8, 2.0)  # pixels by which a right cut misses a digit's edge, outward
_WALL = 3.0  # pixels that a zero loses where it shares a side with its neighbour
_APART = 12  # pixels between the middles of two touching digits


def fragments(images: Array, digits: Array, count: int, rng: np.random.Generator) -> Array:
    """From 28×28 `images` of the `digits` 0 to 9."""
    y, x = np.indices((SIDE, SIDE), np.int8) - np.int8(MIDDLE)

    def some(among: tuple[int, ...] | range) -> Array:
        return np.asarray(images[rng.choice(np.flatnonzero(np.isin(digits, among)), count // 5)])

    def left_of(low: float, high: float) -> Array:
        place, lean = (
            rng.uniform(low, high, (count // 5, 1, 1)),
            rng.normal(0.1, 0.15, (count // 5, 1, 1)),
        )
        return np.asarray(x + lean * y < place)

    def pair() -> Array:
        first, second = some(range(10)), some((0, 0, *range(2, 10)))
        return np.maximum(
            np.roll(first, -_APART // 2, axis=2), np.roll(second, _APART // 2, axis=2)
        )

    return np.concatenate(
        [
            some(_LEFT_PARTS) * left_of(-2, 1),
            some(_RIGHT_PARTS) * ~left_of(-1, 2),
            pair() * left_of(5, 8),
            pair() * ~left_of(-8, -5),
            pair() * (left_of(5, 8) & ~left_of(-8, -5)),
        ]
    )


def cut_out(
    images: Array, digits: Array, count: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Digits that have lost a sliver to a neighbour, or kept one of it. Zeros touch most often."""
    odds = np.select([digits == 0, digits == 1], [5.0, 0.3], 1.0)
    chosen, neighbours = rng.choice(len(digits), (2, count), p=odds / odds.sum())
    own, columns, has_walls = images[chosen], np.arange(SIDE), digits[chosen] == 0
    for _ in range(2):  # the right side, and then mirrored the left
        others = images[rng.permutation(neighbours)]
        edge = SIDE - 1 - (own.max(axis=1) > 127)[:, ::-1].argmax(axis=1)
        shift = edge - (others.max(axis=1) > 127).argmax(axis=1)
        moved = np.take_along_axis(others, (columns - shift[:, None, None]).clip(0, SIDE - 1), 2)
        reach = np.where(
            digits[chosen] == 1, rng.uniform(0, 1.5, count), rng.uniform(*_SCAR, count)
        )
        reach -= _WALL * (has_walls & (rng.random(count) < 0.5))
        has_walls &= reach > _SCAR[0]
        kept = (1 + (edge + reach)[:, None, None] - columns).clip(0, 1)
        touches = rng.random((count, 1, 1)) < 0.7
        own = np.where(touches, np.maximum(own, moved) * kept, own).astype(np.uint8)[..., ::-1]
    return own, digits[chosen]
