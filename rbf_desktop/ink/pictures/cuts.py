"""Slicing a wide blot where two touching digits might meet. The network picks among the slices."""

import numpy as np

from rbf_desktop.ink.pictures.blots import Blot, cropped
from rbf_desktop.runtime.arrays import Array

_WIDE = 0.85
_ROWS = 24
_SIDESTEP = 0.12
_NARROWEST = 0.2  # of the height


def slices(blot: Blot) -> list[Blot]:
    height, width = blot.ink.shape
    if not _WIDE * height < width < 40 * height or height < 4 * blot.stroke:
        return [blot]
    rows = np.linspace(0, height - 1, _ROWS).round().astype(int)
    columns = np.linspace(0, width - 1, round(_ROWS * width / height)).round().astype(int)
    cost = (blot.ink[rows][:, columns] > 0).astype(float)
    paths, totals = _seams(cost)

    spacing = _NARROWEST * _ROWS
    middles = paths.mean(axis=0)
    # Both sides must be tall enough for a digit, and neighbours do not share much ink.
    firsts = cost.argmax(axis=1)[:, None]
    lasts = len(columns) - 1 - cost[:, ::-1].argmax(axis=1)[:, None]
    rows_inked = np.minimum((firsts < paths).sum(axis=0), (lasts > paths).sum(axis=0))
    sensible = (rows_inked >= 0.55 * _ROWS) & (totals < 0.5 * _ROWS)
    chosen: list[int] = []
    for seam in np.argsort(totals, kind="stable").tolist():
        if sensible[seam] and all(
            abs(middles[seam] - middles[other]) > spacing for other in chosen
        ):
            chosen.append(seam)
    sides = np.zeros(blot.ink.shape, np.int16)
    for seam in chosen:
        sides += (
            np.arange(width) > np.interp(np.arange(height), rows, columns[paths[:, seam]])[:, None]
        )
    parts = (blot.ink * (sides == side) for side in range(len(chosen) + 1))
    return [cropped(part, blot.top, blot.left) for part in parts if part.any()]


def _seams(cost: Array) -> tuple[Array, Array]:
    """Through each column of the middle row, the top-to-bottom path that crosses the least ink."""
    middle = len(cost) // 2
    upper, upper_totals = _paths_to_last_row(cost[: middle + 1])
    lower, lower_totals = _paths_to_last_row(cost[middle:][::-1])
    return np.vstack([upper, lower[-2::-1]]), upper_totals + lower_totals - cost[middle]


def _paths_to_last_row(cost: Array) -> tuple[Array, Array]:
    width = cost.shape[1]
    options = (np.arange(width) + np.array([[0], [-1], [1]])).clip(0, width - 1)
    sidesteps = np.array([[0], [_SIDESTEP], [_SIDESTEP]])
    totals, origins = cost[0].copy(), []
    totals[[0, -1]] = np.inf  # a path along the outside cuts nothing
    for row in cost[1:]:
        arriving = totals[options] + sidesteps
        origins.append(options[arriving.argmin(axis=0), options[0]])
        totals = arriving.min(axis=0) + row
    paths = [options[0]]
    for origin in reversed(origins):
        paths.append(origin[paths[-1]])
    return np.array(paths[::-1]), totals
