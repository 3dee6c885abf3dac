"""What strokes and pictures both become: pieces of ink, each in its box."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from rbf_desktop.runtime.arrays import Array

Strokes = tuple[Array, ...]  # each of shape (points, 2); y points down


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def distance(self, other: "Box") -> float:
        across = max(self.left - other.right, other.left - self.right, 0)
        return math.hypot(across, max(self.top - other.bottom, other.top - self.bottom, 0))


def enclose(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


class Ink(Protocol):
    """Writing in pieces: strokes, or the blots of a picture."""

    boxes: list[Box]
    origins: Sequence[int]  # pieces with the same origin were cut from one blot

    def images(self, groups: Sequence[Sequence[int]]) -> Array: ...

    def strokes(self, group: Sequence[int]) -> Strokes: ...
