"""Solving positive definite systems tile by tile, so that no single call is long."""

from functools import partial

import numpy as np

from rbf_desktop.runtime.arrays import Array, blocks
from rbf_desktop.runtime.parallel import run_tasks
from rbf_desktop.runtime.progress import Steps, within

TILE = 256


def solve(matrix: Array, diagonal: Array, right: Array) -> Steps[Array]:
    """Solve (matrix + diag(diagonal)) · x = right. Only the lower triangle is read.

    Raises LinAlgError if that sum is not positive definite.
    """
    size = len(matrix)
    factor = np.zeros((size, size))
    tiles = blocks(size, TILE)
    inverses = []

    def remainder(column: slice, rows: slice) -> Array:
        earlier = slice(0, column.start)
        return np.asarray(matrix[rows, column] - factor[rows, earlier] @ factor[column, earlier].T)

    def eliminate(column: slice, inverse: Array, rows: slice) -> None:
        factor[rows, column] = remainder(column, rows) @ inverse.T

    for index, column in enumerate(tiles):
        corner = remainder(column, column) + np.diag(diagonal[column])
        inverses.append(np.linalg.inv(np.linalg.cholesky(corner)))
        below = run_tasks(partial(eliminate, column, inverses[-1]), tiles[index + 1 :])
        yield from within(below, column.start / size, column.stop / size)

    solution = right.astype(np.float64)
    for tile, inverse in zip(tiles, inverses, strict=True):
        solution[tile] = inverse @ solution[tile]
        solution[tile.stop :] -= factor[tile.stop :, tile] @ solution[tile]
    for tile, inverse in zip(reversed(tiles), reversed(inverses), strict=True):
        solution[tile] = inverse.T @ solution[tile]
        solution[: tile.start] -= factor[tile, : tile.start].T @ solution[tile]
    return solution
