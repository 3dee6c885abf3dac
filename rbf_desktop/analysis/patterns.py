"""What the playground learns: two classes of points in the plane, or a curve."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rbf_desktop.runtime.arrays import Array

REACH = 1.5  # the plane is shown from -REACH to REACH
_CLASS_POINTS, _CURVE_POINTS = 160, 24
_CORNERS = np.array([[-0.7, -0.7], [-0.7, 0.7], [0.7, 0.7], [0.7, -0.7]])


class Points(NamedTuple):
    inputs: Array  # (points, 2) in the plane; (points, 1) for a curve
    values: Array  # classes 0 or 1; for a curve, heights

    @property
    def is_curve(self) -> bool:
        return bool(self.inputs.shape[1] == 1)

    @property
    def places(self) -> Array:
        """(points, 2), as they are drawn."""
        return np.column_stack([self.inputs, self.values]) if self.is_curve else self.inputs

    @property
    def can_be_learned(self) -> bool:
        return len(np.unique(self.inputs if self.is_curve else self.values)) > 1

    def joined(self, other: "Points") -> "Points":
        return Points(*map(np.concatenate, zip(self, other, strict=True)))


# From how far along the pattern each point lies, 0 to 1, and its class.
Shape = Callable[[Array, Array], Array]


def _polar(radius: Array | float, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _xor(along: Array, labels: Array) -> Array:
    return np.asarray(_CORNERS[labels + 2 * (along >= 0.5)])


def _circles(along: Array, labels: Array) -> Array:
    return _polar(1.05 - 0.6 * labels, 2 * np.pi * along)


def _moons(along: Array, labels: Array) -> Array:
    return np.asarray((_polar(0.8, np.pi * along) - [0.4, 0.2]) * (1 - 2 * labels[:, None]))


def _spirals(along: Array, labels: Array) -> Array:
    turned = np.sqrt(0.02 + 0.98 * along)
    return _polar(1.3 * turned, np.pi * (3 * turned + labels))


class Pattern(NamedTuple):
    units: int  # a number that suits it
    shape: Shape | None = None
    curve: Callable[[Array], Array] | None = None
    is_curve: bool = False

    def points(self, noise: float, test: bool = False) -> Points:
        """The same every time. Test points lie between the others, with noise of their own."""
        rng = np.random.default_rng(int(test))
        count = _CURVE_POINTS if self.curve else _CLASS_POINTS if self.shape else 0
        if self.shape is _xor and not noise:  # the textbook's four points
            count = 0 if test else len(_CORNERS)
        along, labels = (np.arange(count) + 0.5 * test) / max(count, 1), np.arange(count) % 2
        if self.is_curve:
            x = 0.9 * REACH * (2 * along - 1)
            heights = self.curve(x) if self.curve else x
            return Points(x[:, None], heights + rng.normal(0, noise, count))
        exact = self.shape(along, labels) if self.shape else np.empty((0, 2))
        return Points(exact + rng.normal(0, noise, exact.shape), labels)


PATTERNS = {
    "XOR": Pattern(2, _xor),
    "Circles": Pattern(12, _circles),
    "Moons": Pattern(10, _moons),
    "Spirals": Pattern(40, _spirals),
    "Your own points": Pattern(1),
    "Curve: a wave": Pattern(6, curve=lambda x: 0.8 * np.sin(3.2 * x), is_curve=True),
    "Curve: a step": Pattern(10, curve=lambda x: np.where(x > 0, 0.6, -0.6), is_curve=True),
    "Curve: your own": Pattern(1, is_curve=True),
}
