"""Many boxes at once, to compare each with every other."""

from dataclasses import dataclass

import numpy as np

from rbf_desktop.runtime.arrays import Array, blocks

_PAIRS_TOGETHER = 2**20


@dataclass(frozen=True, eq=False)
class Boxes:
    """Edges as arrays. Those of a few marks, as columns, broadcast against those of all."""

    left: Array
    top: Array
    right: Array
    bottom: Array
    bar: Array

    def __getitem__(self, chosen: int | Array | slice | tuple[Array | slice, None]) -> "Boxes":
        return Boxes(*(values[chosen] for values in vars(self).values()))

    @property
    def height(self) -> Array:
        return np.asarray(self.bottom - self.top)

    @property
    def width(self) -> Array:
        return np.asarray(self.right - self.left)

    def across(self, other: "Boxes") -> Array:
        """The gap between them; negative where they overlap."""
        return np.asarray(np.maximum(self.left - other.right, other.left - self.right))

    def down(self, other: "Boxes") -> Array:
        return np.asarray(np.maximum(self.top - other.bottom, other.top - self.bottom))


def pair_blocks(count: int, others: int) -> list[slice]:
    return blocks(count, max(_PAIRS_TOGETHER // max(others, 1), 1))
