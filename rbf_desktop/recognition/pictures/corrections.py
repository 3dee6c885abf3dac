"""What the user types over a reading. It is tied to places, so it outlasts a new reading."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from rbf_desktop.ink.image import SIDE
from rbf_desktop.ink.pieces import Box
from rbf_desktop.model.reading import Cell, Reading, SymbolReading, Table
from rbf_desktop.recognition.judge import Judge
from rbf_desktop.recognition.rows.symbols import symbol_reading

SPACE = " "

_MOSTLY = 0.6
_A_PART = 0.15  # of a symbol's box; a point that stands under a 7 is less

Symbols = tuple[SymbolReading, ...]


@dataclass(frozen=True, eq=False)
class Correction:
    place: Box
    replaced: tuple[Box, ...]  # of symbols; none in an empty cell
    names: tuple[str, ...]  # of symbols, and spaces

    def covers(self, symbol: SymbolReading) -> bool:
        area = _shared(symbol.box, symbol.box)
        return any(
            _shared(symbol.box, box) >= _MOSTLY * area and area >= _A_PART * _shared(box, box)
            for box in self.replaced
        )


def _shared(first: Box, second: Box) -> float:
    width = min(first.right, second.right) - max(first.left, second.left)
    height = min(first.bottom, second.bottom) - max(first.top, second.top)
    return max(width + 1, 0) * max(height + 1, 0)


def lies_in(box: Box, area: Box) -> bool:
    return _shared(box, area) >= _MOSTLY * _shared(box, box)


def corrected(judge: Judge, reading: Reading, corrections: Iterable[Correction]) -> Reading:
    for correction in corrections:
        old = [symbol for symbol in reading.symbols if correction.covers(symbol)]
        new = _typed(judge, correction, old, reading.turn)
        reading = _replaced(reading, old, new) if old else _inserted(reading, correction.place, new)
    return reading


def _typed(
    judge: Judge, correction: Correction, old: Sequence[SymbolReading], turn: int
) -> Symbols:
    """Symbol for symbol where their numbers agree, and otherwise side by side in the place."""
    names = correction.names
    first_spaced = not old or old[0].spaced
    typed = [
        (name, names[index - 1] == SPACE if index else first_spaced)
        for index, name in enumerate(names)
        if name != SPACE
    ]
    if len(typed) == len(old):
        looks = [(one.box, one.image, np.array(one.outputs)) for one in old]
    else:
        blank = np.zeros((SIDE, SIDE), np.uint8), np.zeros(len(judge.alphabet))
        looks = [(box, *blank) for box in _slices(correction.place, len(typed), turn)]
    return tuple(
        symbol_reading(
            judge,
            name,
            outputs,
            confidence=1.0,
            alternative=name,
            box=box,
            image=image,
            strokes=(),
            spaced=spaced,
            corrected=True,
        )
        for (name, spaced), (box, image, outputs) in zip(typed, looks, strict=True)
    )


def _slices(box: Box, count: int, turn: int) -> list[Box]:
    """In the order of reading, in a picture that is read after that turn."""
    first, last = ("top", "bottom") if turn % 180 else ("left", "right")
    edges = np.linspace(getattr(box, first), getattr(box, last), count + 1).tolist()
    boxes = [box._replace(**{first: start, last: end}) for start, end in pairwise(edges)]
    return boxes[::-1] if turn >= 180 else boxes


def _replaced(reading: Reading, old: Sequence[SymbolReading], new: Symbols) -> Reading:
    swaps: dict[int, Symbols] = {id(symbol): () for symbol in old} | {id(old[0]): new}
    if not new and old[0].spaced:  # the space goes to what follows
        row = next(row for row in reading.rows if any(one is old[0] for one in row))
        after = row[list(map(id, row)).index(id(old[0])) :]
        if heir := next((one for one in after if id(one) not in swaps), None):
            swaps[id(heir)] = (replace(heir, spaced=True),)

    def swapped(symbols: Symbols) -> Symbols:
        return tuple(one for symbol in symbols for one in swaps.get(id(symbol), (symbol,)))

    tables = (
        Table(tuple(tuple(Cell(swapped(c.symbols), c.box) for c in row) for row in table.rows))
        for table in reading.tables
    )
    rows = tuple(row for row in map(swapped, reading.rows) if row)
    return replace(reading, rows=rows, tables=tuple(tables))


def _inserted(reading: Reading, place: Box, new: Symbols) -> Reading:
    """Into the empty cell at that place, or else as a row of its own."""
    if not new:
        return reading
    for index, table in enumerate(reading.tables):
        for line, cells in enumerate(table.rows):
            for column, cell in enumerate(cells):
                if not cell.symbols and lies_in(place, cell.box):
                    filled = (*cells[:column], Cell(new, cell.box), *cells[column + 1 :])
                    return _with_line(reading, index, line, filled)
    return replace(reading, rows=(*reading.rows, new))


def _with_line(reading: Reading, index: int, line: int, cells: tuple[Cell, ...]) -> Reading:
    """The rows of text follow a changed line of a table."""
    lines = reading.tables[index].rows
    own = {id(symbol) for cell in lines[line] for symbol in cell.symbols}
    later = {id(symbol) for row in lines[line:] for cell in row for symbol in cell.symbols}
    rows = list(reading.rows)
    at = next((i for i, row in enumerate(rows) if any(id(one) in later for one in row)), len(rows))
    kept = [tuple(one for one in row if id(one) not in own) for row in rows]
    kept.insert(at, tuple(symbol for cell in cells for symbol in cell.symbols))
    tables = list(reading.tables)
    tables[index] = Table((*lines[:line], cells, *lines[line + 1 :]))
    return replace(reading, rows=tuple(row for row in kept if row), tables=tuple(tables))
