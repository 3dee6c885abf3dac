"""Slicing a patch where two touching symbols might meet. The lattice picks among the slices."""

import cv2
import numpy as np

from rbf_desktop.ink.pictures.patches import Patch, cropped
from rbf_desktop.runtime.arrays import Array

_WIDE = 0.8  # of the height
_BAR_LENGTH = 1.15  # of the width
_ROWS = 24
_SIDESTEP = 0.1
_LOOP = 3.0  # the cost of crossing one, where ink costs 1
_NARROWEST = 0.15  # of the height
_MOST_INK = 0.7  # of the height: what a cut may cross
_TALL_SIDE, _WIDE_SIDE = 0.45, 0.4  # each side of a cut is one or the other
_SIDE_IN_PRINT = 0.15  # where a hyphen or a point may touch its neighbour


def slices(patch: Patch, is_print: bool = False) -> list[tuple[Patch, float]]:
    """From left to right, each with the length of ink that was cut to part it from the last."""
    height, width = patch.ink.shape
    if not _WIDE * height < width < 40 * height or _is_bar(patch):
        return [(patch, 0.0)]
    columns = round(_ROWS * width / height)
    solid = cv2.threshold(patch.ink, 0.4 * patch.strength, 255, cv2.THRESH_BINARY)[1]
    cost = cv2.resize(solid, (columns, _ROWS), interpolation=cv2.INTER_AREA) / 255
    paths, totals = _seams(cost)
    walls = _walls(solid, columns)
    paths, totals = np.hstack([walls, paths]), np.append(np.zeros(walls.shape[1]), totals)

    inked = cost > 0.1
    firsts = np.where(inked.any(axis=1), inked.argmax(axis=1), columns)[:, None]
    lasts = np.where(inked.any(axis=1), columns - 1 - inked[:, ::-1].argmax(axis=1), -1)[:, None]
    sensible = totals < _MOST_INK * _ROWS
    for side in (paths - firsts, lasts - paths):
        is_tall = (side > 1).sum(axis=0) >= _TALL_SIDE * _ROWS
        reach = side.max(axis=0) / _ROWS
        is_wide = (reach >= _WIDE_SIDE) & (width > 1.15 * height)
        sensible &= is_tall | is_wide | (is_print & (reach >= _SIDE_IN_PRINT))
    middles = paths.mean(axis=0).tolist()
    chosen: list[int] = []
    for seam in np.flatnonzero(sensible)[np.argsort(totals[sensible], kind="stable")].tolist():
        if all(abs(middles[seam] - middles[other]) > _NARROWEST * _ROWS for other in chosen):
            chosen.append(seam)
    if not chosen:
        return [(patch, 0.0)]
    chosen.sort(key=middles.__getitem__)
    scale = height / _ROWS
    sides = np.zeros(patch.ink.shape, np.uint8)
    for seam in chosen:
        across = np.interp(
            np.arange(height), (np.arange(_ROWS) + 0.5) * scale, (paths[:, seam] + 0.5) * scale
        )
        sides += np.arange(width) > across[:, None]
    severed = [0.0, *(cost[np.arange(_ROWS), paths[:, seam]].sum() * scale for seam in chosen)]
    parts = ((patch.ink * (sides == side), cut) for side, cut in enumerate(severed))
    return [(cropped(part, patch.top, patch.left), cut) for part, cut in parts if part.any()]


def _is_bar(patch: Patch) -> bool:
    """One stroke across, though it may slope or sag."""
    return patch.box.height < 3.5 * patch.pen or patch.length < _BAR_LENGTH * patch.box.width


def _walls(solid: Array, columns: int) -> Array:
    """Paths down the middle of the ink between two loops. The least ink would go round it."""
    outside = np.pad(solid, 1)
    cv2.floodFill(outside, None, (0, 0), (255,))
    holes = cv2.resize(~outside[1:-1, 1:-1], (columns, _ROWS), interpolation=cv2.INTER_AREA) / 255
    counts = (holes > 0.5).cumsum(axis=1)
    if counts[:, -1].max() < 2 * _NARROWEST * _ROWS:
        return np.empty((_ROWS, 0), int)
    depth = cv2.resize(cv2.distanceTransform(np.pad(solid, 1), cv2.DIST_L2, 3), (columns, _ROWS))
    paths, totals = _seams(_LOOP * holes + (depth > 0.3) * (1 - 0.7 * depth / max(depth.max(), 1)))
    before = np.take_along_axis(counts, paths, axis=1)
    is_between = (np.minimum(before, counts[:, -1:] - before) >= 2).sum(axis=0) >= _ROWS / 5
    avoids_loops = np.take_along_axis(holes, paths, axis=1).sum(axis=0) < 1
    chosen = np.flatnonzero(is_between & avoids_loops)
    return paths[:, chosen[np.argsort(totals[chosen], kind="stable")]]


def parted_rows(patch: Patch, height: float) -> list[Patch]:
    """Symbols of neighbouring rows that touch, each `height` tall; or else the patch."""
    tall, width = patch.ink.shape
    count = round(tall / height / 1.1)
    if count < 2 or patch.length < 1.5 * tall or width > 12 * height or patch.pen > height / 4:
        return [patch]
    cost = cv2.resize(
        (patch.ink > 0).astype(np.float32), (_ROWS // 2, tall), interpolation=cv2.INTER_AREA
    ).T
    paths, totals = _seams(cost)
    sides = np.zeros(patch.ink.shape, np.uint8)
    for index in range(1, count):
        strays = np.abs(paths - index * tall / count).mean(axis=0) / height
        seam = paths[:, (totals + 8 * strays).argmin()]
        down = np.interp(np.arange(width), np.linspace(0, width - 1, len(seam)), seam)
        sides += np.arange(tall)[:, None] > down
    parts = (patch.ink * (sides == side) for side in range(count))
    return [cropped(part, patch.top, patch.left) for part in parts if part.any()]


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
