"""Level lines that are no part of a symbol: under the writing, over it, or through it."""

from collections.abc import Sequence

import numpy as np

from rbf_desktop.ink.layout.boxes import Boxes, pair_blocks
from rbf_desktop.ink.pieces import Box, Group, Mark, enclose
from rbf_desktop.runtime.arrays import Array

_FLAT = 0.4  # height over width

# In heights of the writing.
_DOT = 0.3
_LONG, _UNDER_TWO = 2.2, 1.2  # an underline's length
_CLEAR, _FARTHEST = 0.06, 0.7  # from a bar to what it underlines
_BELOW_THE_ROW = 0.12
_NEIGHBOURS = 3
_OVER = 0.13  # from a digit up to a bar that is not its own
_WHOLE_DIGIT = 0.75
_SHORTEST_OVERLINE = 0.3
_SHORTEST_STRIKE = 1.2  # of what it crosses
_OVERHANG = 1.2
_THROUGH = 0.22  # from the middle

_STRUCK_SHARE = 0.85  # of the crossed marks' width


def is_bar(mark: Mark) -> bool:
    """Flat and fairly straight. A row of joined digits is flat too, but its ink is longer."""
    return mark.box.height <= _FLAT * mark.box.width and mark.length <= 1.7 * mark.box.width


def loose_bars(boxes: Boxes, can_carry: Array) -> tuple[Array, Array]:
    """Which marks are underlines, and which have writing both above and below, as in a fraction."""
    underlines, fraction_bars = np.zeros((2, len(can_carry)), bool)
    bars, writing = np.flatnonzero(boxes.bar), boxes[can_carry]
    middles = (writing.left + writing.right) / 2
    for rows in pair_blocks(len(bars), len(middles)):
        bar = boxes[bars[rows], None]
        level = (bar.top + bar.bottom) / 2
        spanned = (bar.left < middles) & (middles < bar.right) & (bar.width < 40 * writing.height)
        sizeable = spanned & (
            writing.height > _DOT * np.minimum(bar.width, writing.height.max(initial=0))
        )
        drop, rise = (
            (level - writing.bottom) / writing.height,
            (writing.top - level) / writing.height,
        )
        is_long = bar.width > _LONG * writing.height
        above = sizeable & (drop > np.where(is_long, -0.08, _CLEAR)) & (drop < _FARTHEST)
        below = sizeable & (rise > _CLEAR) & (rise < _FARTHEST)
        # The foot of a 1 or a 2 is under one digit alone, and no lower than its neighbours.
        lefts, rights = (
            np.where(above, writing.left, -np.inf),
            np.where(above, writing.right, np.inf),
        )
        is_under_two = lefts.max(axis=1, initial=-np.inf) > rights.min(axis=1, initial=np.inf)
        is_long |= is_under_two[:, None] & (bar.width > _UNDER_TWO * writing.height)
        is_alike = writing.height > 0.6 * (above * writing.height).max(axis=1, initial=0)[:, None]
        across = bar.across(writing) / writing.height
        in_row = is_alike & (across < _NEIGHBOURS) & (drop < _FARTHEST) & (rise < 0)
        is_as_low = in_row & (drop < _BELOW_THE_ROW)
        is_below_row = (in_row & ~above).any(axis=1) & ~is_as_low.any(axis=1)
        # The bar of a 5 or a 7 in tight rows, or a minus, is level with some writing.
        is_level = is_alike & (drop < -0.15) & (rise < 0.03) & (across < 2)
        is_loose = above.any(axis=1) & ~is_level.any(axis=1)
        fraction_bars[bars[rows]] = is_loose & below.any(axis=1)
        underlines[bars[rows]] = is_loose & (is_below_row | (is_long | ~above).all(axis=1))
    return underlines & ~fraction_bars, fraction_bars


def overline(group: Group, height: float, pen: float) -> Box | None:
    """A bar that floats over what is a whole digit without it, as in a recurring decimal."""
    bar, *others = sorted((piece.box for piece in group), key=lambda box: box.top)
    if not others or bar.width < max((bar.height - pen) / _FLAT, _SHORTEST_OVERLINE * height):
        return None
    digit = enclose(others)
    gap = digit.top - bar.bottom + min(pen, _OVER * height / 2)
    return bar if digit.height > _WHOLE_DIGIT * height and gap > _OVER * digit.height else None


def strikes(marks: Sequence[Mark], lines: Array, height: float) -> list[Box]:
    """Those of a row's bars, and of the picture's `lines`, that cross some of its writing out.

    The lines of ruled paper run through writing too, but they go on past it.
    """
    around = enclose(mark.box for mark in marks)
    beside = lines[(lines[:, 1] < around.bottom) & (lines[:, 3] > around.top)]
    found = []
    for line in [*(mark.box for mark in marks if is_bar(mark)), *map(Box._make, beside.tolist())]:
        if line.width < _SHORTEST_STRIKE * height:
            continue
        crossed = [
            mark.box
            for mark in marks
            if mark.box.height > height / 2
            and not is_bar(mark)
            and line.left < mark.box.middle[0] < line.right
            and mark.box.top < line.middle[1] < mark.box.bottom
        ]
        if crossed and _runs_through(line, enclose(crossed)):
            found.append(line)
    return found


def _runs_through(line: Box, writing: Box) -> bool:
    return (
        writing.width > _SHORTEST_STRIKE * writing.height
        and abs(line.middle[1] - writing.middle[1]) < _THROUGH * writing.height
        and min(line.right, writing.right) - max(line.left, writing.left)
        > _STRUCK_SHARE * writing.width
        and max(writing.left - line.left, line.right - writing.right) < _OVERHANG * writing.height
    )
