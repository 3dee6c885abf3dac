"""Whether a line between two rows of writing is a fraction's bar, or only a rule."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rbf_desktop.ink.pieces import Box, enclose
from rbf_desktop.ink.symbols import COLUMN_SIGNS, SIGNS, UNKNOWN
from rbf_desktop.model.reading import Row
from rbf_desktop.runtime.arrays import Array

# In heights of the digits.
_AT_THE_BAR = 0.8
_NEXT_TERM, _SIGN_REACH = 1.3, 2.0
_UNEVEN = 0.3  # how much wider one gap of a list may be than another
_OVERHANG = 0.8  # of a bar, at either end
_OFF_CENTER = 0.6


def as_fraction_bar(symbols: Row) -> Row:
    """It is no minus, and the rows around it are no two numbers."""
    return tuple(s if s.taught else replace(s, symbol=UNKNOWN, confidence=0.0) for s in symbols)


class Surroundings:
    """What has been read above and below a page's lines. Symbols go by their places in a list."""

    def __init__(self, rows: Sequence[Row]) -> None:
        symbols = [one for row in rows for one in row]
        self._signs = [one.box for one in symbols if one.symbol in COLUMN_SIGNS]
        self._symbols = [one for one in symbols if one.symbol not in SIGNS]
        boxes = np.array([one.box for one in self._symbols], float).reshape(-1, 4)
        left, self._tops, right, self._bottoms = boxes.T
        self._middles, self._heights = (left + right) / 2, self._bottoms - self._tops

    def ends_a_sum(self, line: Box) -> bool:
        """Whether it is under a column of numbers, the last of which has a sign."""
        if not (upper := self._above(line, _AT_THE_BAR)):
            return False
        last = self._around(upper)
        has_sign = any(
            last.top < sign.middle_y < last.bottom
            and last.left - sign.middle_x > 0
            and min(last.left, line.left) - sign.middle_x < _SIGN_REACH * last.height
            for sign in self._signs
        )
        return has_sign and bool(self._above(last, _NEXT_TERM))

    def fraction_bars(self, lines: Sequence[Box]) -> list[Box]:
        """Among a page's many lines: those just as long as one number above or one below them."""
        uppers = [self._above(line, _AT_THE_BAR) for line in lines]
        lowers = [self._below(line, _AT_THE_BAR) for line in lines]
        over_a_line, under_a_line = set[int]().union(*uppers), set[int]().union(*lowers)

        def is_fraction(line: Box, upper: set[int], lower: set[int]) -> bool:
            is_in_table = upper & under_a_line or lower & over_a_line
            is_heading = all(self._symbols[index].symbol == UNKNOWN for index in upper)
            if not lower or is_heading or is_in_table:
                return False
            first, second = self._around(upper), self._around(lower)
            reach = (second.top - first.bottom) / first.height + _UNEVEN
            before, after = self._above(first, reach), self._below(second, reach)
            is_in_list = before - under_a_line or after - over_a_line
            return not is_in_list and _fits(line, first, second)

        return [
            line
            for line, upper, lower in zip(lines, uppers, lowers, strict=True)
            if is_fraction(line, upper, lower)
        ]

    def _above(self, box: Box, reach: float) -> set[int]:
        return self._within(box, box.top - self._bottoms, reach)

    def _below(self, box: Box, reach: float) -> set[int]:
        return self._within(box, self._tops - box.bottom, reach)

    def _within(self, box: Box, gaps: Array, reach: float) -> set[int]:
        is_near = (-box.height / 2 < gaps) & (gaps < reach * self._heights)
        is_spanned = (box.left < self._middles) & (self._middles < box.right)
        return set(np.flatnonzero(is_near & is_spanned).tolist())

    def _around(self, symbols: set[int]) -> Box:
        return enclose(self._symbols[index].box for index in symbols)


def _fits(bar: Box, numerator: Box, denominator: Box) -> bool:
    height = max(numerator.height, denominator.height)
    overhang = (bar.width - max(numerator.width, denominator.width)) / 2
    off_center = max(abs(part.middle_x - bar.middle_x) for part in (numerator, denominator))
    return overhang < _OVERHANG * height and off_center < _OFF_CENTER * height
