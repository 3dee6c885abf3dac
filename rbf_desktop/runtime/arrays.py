"""Array types and small helpers."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Rows(Protocol):
    """A table of samples that need not be in memory as floats all at once."""

    def __len__(self) -> int: ...

    def __getitem__(self, rows: Any, /) -> Array: ...


def blocks(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def sigmoid(values: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(values / 2))
