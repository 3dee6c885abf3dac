"""Whether a line between two rows of writing is a fraction's bar, or only a rule."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rbf_desktop.ink.pieces import Box, enclose
from rbf_desktop.ink.symbols import COLUMN_SIGNS, SIGNS, UNKNOWN
from rbf_desktop.model.reading import SymbolReading

Row = tuple[SymbolReading, ...]

# In heights of the symbols.
_NEXT = 0.8  # from one row or line to the next
_OVERHANG = 0.8  # of a bar, at either end
_OFF_CENTER = 0.6


def as_fraction_bar(symbols: Sequence[SymbolReading]) -> Row:
    """It is no minus, and the rows around it are no two numbers."""
    return tuple(s if s.taught else replace(s, symbol=UNKNOWN, confidence=0.0) for s in symbols)


def ends_a_sum(rows: Sequence[Row], line: Box) -> bool:
    """Whether it is under a column of numbers, the last of which has a sign."""
    above = [row for row in rows if row[0].box.middle[1] < line.top]
    return len(above) > 1 and above[-1][0].symbol in COLUMN_SIGNS


def fraction_bars(rows: Sequence[Row], lines: Sequence[Box]) -> list[Box]:
    """Among a page's many lines: those just as long as one number above or one below them."""
    boxes = [one.box for row in rows for one in row if one.symbol not in SIGNS]
    left, top, right, bottom = edges = np.array(boxes, float).reshape(-1, 4).T
    middles, heights = (left + right) / 2, bottom - top

    def beside(box: Box, is_above: bool) -> set[int]:
        gaps = (box.middle[1] - bottom if is_above else top - box.middle[1]) - box.height / 2
        is_next = (-box.height / 2 < gaps) & (gaps < _NEXT * heights)
        return set(np.flatnonzero(is_next & (box.left < middles) & (middles < box.right)).tolist())

    def around(symbols: set[int]) -> Box:
        return enclose(map(Box._make, edges.T[list(symbols)].tolist()))

    sides = {line: (beside(line, True), beside(line, False)) for line in lines}
    numerators, denominators = (set[int]().union(*(s[i] for s in sides.values())) for i in (0, 1))

    def is_fraction(line: Box, upper: set[int], lower: set[int]) -> bool:
        # In a list, more rows follow. In a table, each row has a line on both sides.
        if not (upper and lower) or upper & denominators or lower & numerators:
            return False
        parts = around(upper), around(lower)
        is_in_list = beside(parts[0], True) - denominators or beside(parts[1], False) - numerators
        height = max(part.height for part in parts)
        return (
            not is_in_list
            and line.width - max(part.width for part in parts) < 2 * _OVERHANG * height
            and all(abs(part.middle[0] - line.middle[0]) < _OFF_CENTER * height for part in parts)
        )

    return [line for line, (upper, lower) in sides.items() if is_fraction(line, upper, lower)]
