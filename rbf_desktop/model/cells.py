"""A reading as rows of cells, as a spreadsheet wants it."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from rbf_desktop.ink.pieces import enclose
from rbf_desktop.ink.symbols import SIGNS, UNKNOWN
from rbf_desktop.model.numbers import counted
from rbf_desktop.model.reading import Cell, Reading, SymbolReading

Cells = Sequence[Sequence[Cell]]


class Entry(NamedTuple):
    text: str
    sure: bool = True


def words(row: Sequence[SymbolReading]) -> list[Cell]:
    starts = [index for index, symbol in enumerate(row) if symbol.spaced or not index]
    parts = (tuple(row[start:stop]) for start, stop in pairwise([*starts, len(row)]))
    return [Cell(part, enclose(symbol.box for symbol in part)) for part in parts]


def split_at_spaces(rows: Iterable[Sequence[SymbolReading]]) -> list[list[Cell]]:
    return [words(row) for row in rows]


def outside_tables(reading: Reading) -> list[list[Cell]]:
    """Its other rows. Beside a table, those of nothing but words and signs are left out."""
    if not reading.tables:
        return split_at_spaces(reading.rows)
    inside = {id(symbol) for table in reading.tables for symbol in table.symbols}
    rows = ([symbol for symbol in row if id(symbol) not in inside] for row in reading.rows)
    return split_at_spaces(
        row for row in rows if any(symbol.symbol not in (*SIGNS, UNKNOWN) for symbol in row)
    )


def entries(cells: Cells) -> list[list[Entry]]:
    return [[Entry(cell.text, cell.sure) for cell in row] for row in cells]


def spreadsheet(pages: Sequence[tuple[str, Reading]]) -> tuple[list[list[Entry]], int]:
    """From titled pages: the rows, and how many rows of text beside a lone table are not in them.

    One page with at most one table gives just its cells. Otherwise each row starts with its source.
    """
    if len(pages) == 1 and len((reading := pages[0][1]).tables) <= 1:
        text = outside_tables(reading)
        return (
            (entries(reading.tables[0].rows), len(text)) if reading.tables else (entries(text), 0)
        )
    rows = []
    for title, reading in pages:
        numbered = enumerate(reading.tables, start=1)
        blocks: dict[str, Cells] = {f"{title}, table {n}": table.rows for n, table in numbered}
        blocks[title] = outside_tables(reading)
        if not reading.rows:
            rows.append([Entry(title)])
        rows += [
            [Entry(source), *row] for source, cells in blocks.items() for row in entries(cells)
        ]
    return rows, 0


def summary(rows: Sequence[Sequence[Entry]], left_out: int = 0) -> str:
    doubts = sum(not entry.sure for row in rows for entry in row)
    note = f"; left out {counted(left_out, 'row')} beside the table" if left_out else ""
    return f"{counted(len(rows), 'row')}, {counted(doubts, 'doubtful cell')}{note}"
