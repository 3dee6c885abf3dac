"""CSV tables with a label and the pixels of a square image in each row."""

import csv
import io
import math
import re
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rbf_desktop import limits
from rbf_desktop.errors import RBFError
from rbf_desktop.ink.image import gray_levels
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.runtime.progress import Progress, Steps
from rbf_desktop.storage.datasets.columns import (
    FEWEST_PIXELS,
    Columns,
    is_header,
    is_number,
    named_columns,
    unnamed_columns,
)
from rbf_desktop.storage.datasets.dataset import Labels, read_labels
from rbf_desktop.storage.files import as_text, unpacked

_SEPARATORS = ";\t|, "  # a comma may be a decimal mark beside the first three
_LONGEST_ROW = 2**16
_TITLE_ROWS = 50
_CHUNK = 256
_LABEL_TYPE = "U64"
_QUOTED_DECIMAL = re.compile(r'(?<!")"([0-9]+),([0-9]+)"(?!")')


class _Row(NamedTuple):
    number: int
    text: str


def read_table(path: Path) -> Steps[tuple[Array, Labels]]:
    with unpacked(path) as (file, raw), as_text(file) as text:
        size = path.stat().st_size
        limits.check(size, limits.TABLE_BYTES, "bytes")
        separator, columns, rows = _find_table(_rows(text))
        pixels = _Pixels()
        numbers: list[int] = []
        labels = []
        while chunk := list(islice(rows, _CHUNK)):
            texts, values = _parse(chunk, separator, columns)
            numbers += [row.number for row in chunk]
            pixels.add(values, numbers[-len(chunk) :])
            labels.append(texts.astype(f"U{np.strings.str_len(texts).max() or 1}"))
            done = min(raw.tell() / size, 1.0)
            _check_count(len(numbers), done)
            yield Progress(done)
        if not labels:
            raise RBFError("the table has a header but no rows")
        return _assemble(np.concatenate(labels), pixels, np.array(numbers))


def _check_count(count: int, done: float) -> None:
    limits.check(count, limits.SAMPLES, "samples")
    if count > 8 * _CHUNK and count / done > 1.05 * limits.SAMPLES:  # no need to read on
        limits.check(int(round(count / done, -4)), limits.SAMPLES, "samples (estimated)")


def _rows(text: io.TextIOBase) -> Iterator[_Row]:
    """Those that hold anything. A quoted cell may run over several lines."""
    unpacked_size = 0
    lines = iter(lambda: text.readline(_LONGEST_ROW), "")
    for number, line in enumerate(lines, start=1):
        while line.count('"') % 2 and len(line) < _LONGEST_ROW and (more := next(lines, "")):
            line += more
        unpacked_size += len(line)
        if len(line) >= _LONGEST_ROW or unpacked_size > limits.TABLE_BYTES:
            raise RBFError(f"row {number}: too long for a row of pixels, or a quote is not closed")
        if number > 3 * limits.SAMPLES:
            limits.check(number, limits.SAMPLES, "rows")
        if line.strip(_SEPARATORS + '"\n'):
            yield _Row(number, line.rstrip("\n").strip(" "))


def _cells(row: _Row, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([row.text], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise RBFError(f"row {row.number}: a quote stands in the middle of a cell") from error
    return [cell.strip(" '") for cell in cells]


def _filled(row: _Row, separator: str) -> list[str]:
    """Without the empty cells that a spreadsheet adds at the end."""
    return _cells(_Row(row.number, row.text.rstrip(separator + " \t")), separator)


def _find_table(rows: Iterator[_Row]) -> tuple[str, Columns, Iterator[_Row]]:
    """Skip any title. Returns the separator, the columns, and the rows of data."""
    for row in islice(rows, _TITLE_ROWS):
        for separator in _SEPARATORS:
            cells = _filled(row, separator)
            try:
                if len(cells) >= FEWEST_PIXELS and max(map(len, cells[2:-2])) < 40:
                    return separator, *_find_columns(row, separator, rows)
                if len(cells) > 8 and all(map(is_number, cells)):
                    raise RBFError(f"{len(cells)} values are too few for a label and an image")
            except RBFError as error:
                raise RBFError(f"row {row.number}: {error}") from error
    raise RBFError("found no rows of a label and pixels")


def _find_columns(
    top: _Row, separator: str, rows: Iterator[_Row]
) -> tuple[Columns, Iterator[_Row]]:
    cells, ahead = _filled(top, separator), list(islice(rows, 20))
    if is_header([cell for cell in cells if cell]):
        # R writes no name at all above its row names.
        if ahead and len(_filled(ahead[0], separator)) == len(cells) + 1 and cells[0]:
            cells = ["", *cells]
        return named_columns(cells), chain(ahead, rows)
    preview = zip_longest(*(_cells(row, separator) for row in (top, *ahead)))
    used = [index for index, column in enumerate(islice(preview, len(cells))) if any(column)]
    has_spare_column = math.isqrt(len(used)) ** 2 == len(used) - 2
    if has_spare_column and len({_cells(row, separator)[0] for row in (top, *ahead)}) > len(ahead):
        used = used[1:]  # an index
    return unnamed_columns(len(cells), used), chain([top], ahead, rows)


def _parse(chunk: list[_Row], separator: str, columns: Columns) -> tuple[Array, Array]:
    """The text in each row's label columns, and its pixels."""
    texts = [row.text for row in chunk]
    if separator != ",":
        texts = [text.replace(",", ".") for text in texts]
    else:
        texts = [_QUOTED_DECIMAL.sub(r"\1.\2", text) if '"' in text else text for text in texts]
    delimiter = None if separator == " " else separator
    wanted = [*columns.labels, *columns.pixels]
    # Naming the columns hides a row that is too long, so those are looked for first.
    if any(text.rstrip(_SEPARATORS).count(separator) != columns.count - 1 for text in texts):
        _check_cells(chunk, separator, columns, numbers=False)
    for number_type in (np.uint32, np.float32):  # whole numbers parse twice as fast
        fields = [
            ("labels", _LABEL_TYPE, (len(columns.labels),)),
            ("pixels", number_type, (len(columns.pixels),)),
        ]
        try:
            rows = np.loadtxt(
                texts, fields, None, delimiter, usecols=wanted, quotechar='"', ndmin=1
            )
        except ValueError:
            continue
        labels = np.strings.strip(rows["labels"], " '")
        # A name may hold a comma, which the numbers' decimal marks have taken along.
        for line in np.flatnonzero((np.strings.find(labels, ".") >= 0).any(axis=1)):
            if separator != "," and not all(map(is_number, labels[line].tolist())):
                cells = _cells(chunk[line], separator)
                labels[line] = [cells[index] for index in columns.labels]
        return labels, rows["pixels"]
    _check_cells(chunk, separator, columns, numbers=True)
    raise RBFError(f"rows {chunk[0].number} to {chunk[-1].number} are not all numbers")


def _check_cells(chunk: list[_Row], separator: str, columns: Columns, numbers: bool) -> None:
    needed = max(*columns.pixels, *columns.labels) + 1
    for row in chunk:
        cells = _cells(row, separator)
        if len(cells) < needed or any(cells[columns.count :]):
            raise RBFError(
                f"row {row.number}: {len(cells)} values, where {columns.count} are expected"
            )
        if numbers and (bad := [cells[i] for i in columns.pixels if not is_number(cells[i])]):
            raise RBFError(f"row {row.number}: {bad[0][:20]!r} is not a number")


class _Pixels:
    """Kept as bytes while they come, though only the last tells whether all are from 0 to 1."""

    def __init__(self) -> None:
        self._chunks: list[tuple[Array, bool]] = []

    def add(self, values: Array, rows: list[int]) -> None:
        _check_range(values, rows)
        fractions = bool(values.max() < 1.01)
        self._chunks.append((_as_bytes(values, fractions), fractions))

    @property
    def fractions(self) -> bool:
        return all(fractions for _, fractions in self._chunks)

    def column(self, index: int) -> Array:
        """On the scale of the file."""
        parts = [levels[:, index] / (255 if small else 1) for levels, small in self._chunks]
        return np.concatenate(parts)

    def move_to(self, table: Array) -> None:
        stop, fractions = len(table), self.fractions
        while self._chunks:
            levels, small = self._chunks.pop()
            table[stop - len(levels) : stop] = levels // 255 if small and not fractions else levels
            stop -= len(levels)

    @property
    def width(self) -> int:
        return int(self._chunks[0][0].shape[1])


def _check_range(values: Array, rows: list[int] | Array) -> None:
    if not (values.min() >= 0 and values.max() <= 255):
        row, column = np.argwhere(~((values >= 0) & (values <= 255)))[0]
        raise RBFError(f"row {rows[row]}: the pixel {values[row, column]:g} is not 0–255")


def _as_bytes(values: Array, fractions: bool) -> Array:
    levels = values.clip(0, 1) * np.float32(255) if fractions else values
    return np.asarray(levels if levels.dtype.kind == "u" else levels + 0.5).astype(np.uint8)


def _assemble(texts: Array, pixels: _Pixels, rows: Array) -> tuple[Array, Labels]:
    side = math.isqrt(pixels.width + texts.shape[1] - 1)
    table = np.empty((len(texts), side * side), np.uint8)
    label, inner = 0, slice(None)
    if texts.shape[1] == 2:
        label = _label_end(texts, pixels)
        corner = _as_numbers(texts[:, 1 - label])[:, None]
        if len(bad := np.flatnonzero(np.isnan(corner))):
            raise RBFError(
                f"row {rows[bad[0]]}: {texts[bad[0], 1 - label].item()[:20]!r} is not a number"
            )
        _check_range(corner, rows)
        place, inner = (0, slice(1, None)) if label else (-1, slice(-1))
        table[:, place] = _as_bytes(corner, pixels.fractions)[:, 0]
    pixels.move_to(table[:, inner])
    return gray_levels(table.reshape(-1, side, side)), read_labels(texts[:, label], rows)


def _as_numbers(texts: Array) -> Array:
    """NaN for what is none."""
    distinct, inverse = np.unique(texts, return_inverse=True)
    numbers = [text.replace(",", ".") if is_number(text) else "nan" for text in distinct.tolist()]
    return np.asarray(np.array(numbers, float)[inverse])


def _label_end(ends: Array, pixels: _Pixels) -> int:
    """0 if the label is first, and 1 if last. A corner pixel is like the pixel beside it."""
    differs, are_digits = [], []
    for end, neighbour in ((0, pixels.column(0)), (1, pixels.column(-1))):
        values = _as_numbers(ends[:, end])
        if np.isnan(values).mean() > 0.5:
            return end
        is_whole = values % 1 == 0
        differs.append(np.mean(np.abs(values - neighbour) >= 0.5) > 0.25 and is_whole.mean() > 0.5)
        are_digits.append(np.mean(is_whole & (values < 10)) > 0.5)
    if not all(differs):
        return int(differs[1])
    if are_digits[0] == are_digits[1]:
        raise RBFError(
            "the first and the last column both look like labels; "
            'add a header row that names the label column "label"'
        )
    return int(are_digits[1])
