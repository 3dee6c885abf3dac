"""Taking the lines of ruled and squared paper out of an ink map."""

from functools import reduce

import numpy as np

from rbf_desktop.ink.pictures.morphology import padded, slide
from rbf_desktop.runtime.arrays import Array

_STEEPEST = 0.2
_STRIPS = 16
_MANY = 4  # lines: so many are ruling even on a sheet that does not fill the picture
_SMALLEST = 48  # a smaller picture is one cropped digit, whose strokes span it too


def without_ruling(strength: Array, floor: int) -> Array:
    """`floor` is the strength that the paper's grain does not reach."""
    bold = np.count_nonzero(strength > strength.max() // 2) > 0.35 * strength.size
    if bold or min(strength.shape) < _SMALLEST:
        return strength
    across = _lines(strength, floor)
    down = _lines(np.ascontiguousarray(strength.T), floor)
    if across is None and (down is None or _are_stems(strength, down.T)):
        return strength
    found = (across, None if down is None else down.T)
    lines = reduce(np.maximum, [one for one in found if one is not None])
    rest: Array = strength - lines
    # Where a photo bends the lines away, what is left of them is still fainter than the ink.
    level = np.percentile(lines[lines > floor], 98) if lines.max() > floor else 0
    return rest * (strength > 1.1 * level) if level < 0.75 * rest.max() else rest


def _are_stems(strength: Array, lines: Array) -> bool:
    """In a tightly cropped picture, a 1 and the stem of a 4 run from edge to edge too."""
    dark = strength.max() * 0.6
    if lines.max() < dark:
        return False
    rest = (strength - lines > dark).any(axis=1).mean()
    few = _count_lines(dark < lines.T) < _MANY
    return bool(rest > 0.6 or (few and (rest < 0.05 or lines.shape[1] < lines.shape[0])))


def _count_lines(inked: Array) -> int:
    return int(np.count_nonzero(np.diff(inked[:, inked.shape[1] // 2], prepend=False))) // 2


def _lines(strength: Array, floor: int) -> Array | None:
    """The strength of thin lines that run across the page, if there are any."""
    height, width = strength.shape
    marked = strength > floor
    reach = marked.any(axis=0).mean()
    if reach < 0.5 or (reach < 0.9 and _count_lines(marked) < _MANY):
        return None
    slope = _slope(marked)
    shifts = np.rint(slope * (np.arange(width) - width / 2)).astype(int)
    rim = int(np.abs(shifts).max())
    level = _shear(padded(strength, rim, 0), shifts)

    # The slack lets a line bend or converge a little, as it does in a photo.
    slack = max(1, width // 400)
    loose = slide(np.maximum, padded(level, slack, 0), 2 * slack + 1, 0)
    length = width * 2 // 5
    bridged = slide(np.maximum, padded(loose, 0, 1), 3, 1)
    runs = slide(np.minimum, bridged, length, 1)
    lines = slide(np.maximum, padded(runs * (runs > floor), 0, length - 1), length, 1)
    near = slide(np.maximum, padded(lines, 3 * slack, 0), 6 * slack + 1, 0)
    inside = _shear(padded(np.ones_like(marked), rim, 0), shifts)
    spans = np.count_nonzero(near * inside, axis=1) / np.maximum(inside.sum(axis=1), 1)
    many = _count_lines(lines > 0) >= _MANY
    lines *= (spans >= (0.7 * spans[rim : rim + height].max() if many else 0.9))[:, None]
    if not lines.any():
        return None
    thickness = _typical_run(lines[:, width // 2] > 0)
    if thickness - 2 * slack > max(0.04 * height, 3) or (not many and _is_a_bar(strength, lines)):
        return None
    if many:  # a stroke that runs along a line is darker than the other lines
        lines = np.minimum(lines, np.uint8(np.percentile(lines[lines > 0], 75)))
    # Where ink lies both above and below a line, a stroke crosses it.
    darkest = (lines.astype(np.uint16) * 3 // 2 + floor // 2) * (lines > 0)
    rest = level - np.minimum(darkest, level).astype(np.uint8)
    size = thickness + 2
    crossing = slide(np.minimum, slide(np.maximum, padded(rest, size - 1, 0), size, 0), size, 0)
    return _shear(level - np.minimum(crossing, level), -shifts)[rim : rim + height]


def _is_a_bar(strength: Array, lines: Array) -> bool:
    """The bar of a tightly cropped 7 spans its picture too, but the rest of it spans the height."""
    dark = strength.max() // 2
    return bool(
        lines.max() > dark
        and (strength > dark).any(axis=1).mean() > 0.8
        and strength.shape[1] < 1.2 * len(strength)
    )


def _typical_run(flags: Array) -> int:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return int(np.median(edges[1::2] - edges[::2])) if len(edges) else 1


def _slope(marked: Array) -> float:
    """The tilt at which the marks pile up in the fewest rows."""
    height, width = marked.shape
    strip = width // _STRIPS
    counts = marked[:, : strip * _STRIPS].reshape(height, _STRIPS, strip).sum(axis=2)
    places = (np.arange(_STRIPS) + 0.5) * strip - width / 2
    reach = int(_STEEPEST * width)
    slopes = np.array(sorted(range(-reach, reach + 1, 1 + width // 600), key=abs)) / width
    rim = reach // 2 + 2
    strips = np.lib.stride_tricks.sliding_window_view(padded(counts, rim, 0).T, height, axis=1)
    shifts = np.rint(slopes[:, None] * places).astype(int) + rim
    profiles = sum(strips[index, shifts[:, index]] for index in range(_STRIPS))
    return float(slopes[np.square(profiles).sum(axis=1).argmax()])


def _shear(image: Array, shifts: Array) -> Array:
    """Move each column up by its shift, wrapping around."""
    starts = [0, *(np.flatnonzero(np.diff(shifts)) + 1)]
    parts = np.split(image, starts[1:], axis=1)
    return np.hstack([np.roll(p, -shifts[s], axis=0) for s, p in zip(starts, parts, strict=True)])
