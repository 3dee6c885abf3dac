"""Level lines that are no part of a symbol: under the writing, over it, or through it."""

from collections.abc import Sequence

import numpy as np

from rbf_desktop.ink.layout.boxes import Boxes, pair_blocks
from rbf_desktop.ink.pieces import Box, Group, Mark, enclose
from rbf_desktop.runtime.arrays import Array

_FLAT = 0.4  # height over width
_STRAIGHT = 1.7  # length over width

# In heights of the writing.
_LONGEST = 40
_LONG, _UNDER_TWO = 2.2, 1.2  # an underline's length
_GRAZING, _CLEAR, _FARTHEST = -0.08, 0.06, 0.7  # from the writing down to a bar
_LEVEL, _LEVEL_REACH = (-0.15, 0.03), 2  # from the bottom and the top of what a bar is level with
_BELOW_THE_ROW, _ROW_REACH = 0.12, 3
_SPECK, _ALIKE = 0.3, 0.6
_OVER = 0.13  # from a digit up to a bar that is not its own
_WHOLE_DIGIT = 0.75
_SHORTEST_OVERLINE = 0.3
_TWO_DIGITS = 1.2  # the least that a strike crosses
_OVERHANG = 1.2
_THROUGH = 0.22  # from the middle

_STRUCK_SHARE = 0.85  # of the crossed marks' width


def is_bar(mark: Mark) -> bool:
    """Flat and fairly straight. A row of joined digits is flat too, but its ink is longer."""
    box = mark.box
    return box.height <= _FLAT * box.width and mark.length <= _STRAIGHT * box.width


def loose_bars(boxes: Boxes, can_carry: Array) -> tuple[Array, Array]:
    """Which marks are underlines, and which have writing both above and below, as in a fraction."""
    underlines, fraction_bars = np.zeros((2, len(can_carry)), bool)
    bars, writing = np.flatnonzero(boxes.bar), boxes[can_carry]
    for rows in pair_blocks(len(bars), len(writing.left)):
        pairs = _Pairs(boxes[bars[rows], None], writing)
        is_loose = pairs.above.any(axis=1) & ~pairs.is_level()
        fraction_bars[bars[rows]] = is_loose & pairs.below.any(axis=1)
        underlines[bars[rows]] = is_loose & (pairs.is_too_long_for_a_foot() | pairs.is_below_row())
    return underlines & ~fraction_bars, fraction_bars


class _Pairs:
    """Each bar against each mark of the writing, in heights of that mark."""

    def __init__(self, bar: Boxes, writing: Boxes) -> None:
        self._writing, heights = writing, writing.height
        level, middles = (bar.top + bar.bottom) / 2, (writing.left + writing.right) / 2
        self._length, self._across = bar.width / heights, bar.across(writing) / heights
        self._drop, self._rise = (level - writing.bottom) / heights, (writing.top - level) / heights
        is_spanned = (bar.left < middles) & (middles < bar.right) & (self._length < _LONGEST)
        is_spanned &= heights > _SPECK * np.minimum(bar.width, heights.max(initial=0))
        closest = np.where(self._length > _LONG, _GRAZING, _CLEAR)
        self.above = is_spanned & (self._drop > closest) & (self._drop < _FARTHEST)
        self.below = is_spanned & (self._rise > _CLEAR) & (self._rise < _FARTHEST)
        self._is_alike = heights > _ALIKE * (self.above * heights).max(axis=1, initial=0)[:, None]

    def is_level(self) -> Array:
        """With some writing, as a minus is, or the bar of a 5 or a 7 in tight rows."""
        is_beside = self._is_alike & (self._across < _LEVEL_REACH)
        is_between = (self._drop < _LEVEL[0]) & (self._rise < _LEVEL[1])
        return np.asarray((is_beside & is_between).any(axis=1))

    def is_too_long_for_a_foot(self) -> Array:
        """That of a 1 or a 2 is under one digit alone."""
        last_left = np.where(self.above, self._writing.left, -np.inf).max(axis=1, initial=-np.inf)
        first_right = np.where(self.above, self._writing.right, np.inf).min(axis=1, initial=np.inf)
        needed = np.where(last_left > first_right, _UNDER_TWO, _LONG)
        return np.asarray(((self._length > needed[:, None]) | ~self.above).all(axis=1))

    def is_below_row(self) -> Array:
        """A foot is no lower than its digit's neighbours."""
        in_row = self._is_alike & (self._across < _ROW_REACH)
        in_row &= (self._drop < _FARTHEST) & (self._rise < 0)
        has_neighbours = (in_row & ~self.above).any(axis=1)
        return np.asarray(has_neighbours & ~(in_row & (self._drop < _BELOW_THE_ROW)).any(axis=1))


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
    _, tops, _, bottoms = lines.T
    beside = lines[(tops < around.bottom) & (bottoms > around.top)]
    found = []
    for line in [*(mark.box for mark in marks if is_bar(mark)), *map(Box._make, beside.tolist())]:
        if line.width < _TWO_DIGITS * height:
            continue
        crossed = [
            mark.box
            for mark in marks
            if mark.box.height > height / 2
            and not is_bar(mark)
            and line.left < mark.box.middle_x < line.right
            and mark.box.top < line.middle_y < mark.box.bottom
        ]
        if crossed and _runs_through(line, enclose(crossed)):
            found.append(line)
    return found


def _runs_through(line: Box, writing: Box) -> bool:
    return (
        writing.width > _TWO_DIGITS * writing.height
        and abs(line.middle_y - writing.middle_y) < _THROUGH * writing.height
        and min(line.right, writing.right) - max(line.left, writing.left)
        > _STRUCK_SHARE * writing.width
        and max(writing.left - line.left, line.right - writing.right) < _OVERHANG * writing.height
    )
