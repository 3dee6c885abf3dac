"""CSV tables with a label and 784 pixels in each row."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np

from rbf_desktop import limits
from rbf_desktop.errors import RBFError
from rbf_desktop.ink.image import SIDE
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.runtime.progress import Progress, Steps
from rbf_desktop.storage.datasets.dataset import digit_labels
from rbf_desktop.storage.files import unpacked

_PIXELS = SIDE * SIDE
_SEPARATORS = ";\t|, "  # a comma may be a decimal mark beside the first three
_LABEL_NAMES = {"label", "labels", "class", "target", "digit", "y"}
_INDEX_NAMES = {"", "id", "index", "unnamed: 0"}
_LONGEST_LINE = 2**16
_TITLE_LINES = 50
_CHUNK = 256

_Line = tuple[int, str]  # its number, and its text


@dataclass(frozen=True)
class _Columns:
    separator: str
    count: int
    used: list[int]  # the label's, then the pixels' in order
    named: bool


def read_table(path: Path) -> Steps[tuple[Array, Array]]:
    with unpacked(path) as (file, raw):
        size = path.stat().st_size
        limits.check(size, limits.TABLE_BYTES, "bytes")
        text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace")  # type: ignore[type-var]
        columns, lines = _find_columns(_lines(text))
        images, labels, fractional = bytearray(), [], []
        while chunk := list(islice(lines, _CHUNK)):
            values = _numbers(chunk, columns)
            rows = np.array([number for number, _ in chunk])
            labels.append(digit_labels(values[:, 0], rows))
            pixels = values[:, 1:]
            if not (pixels.min() >= 0 and pixels.max() <= 255):
                row, column = np.argwhere(~((pixels >= 0) & (pixels <= 255)))[0]
                raise RBFError(f"row {rows[row]}: the pixel {pixels[row, column]:g} is not 0–255")
            fractional.append(pixels.max() < 1.01)
            levels = np.rint(pixels.clip(0, 1) * np.float32(255)) if fractional[-1] else pixels
            images += (levels if levels.dtype.kind == "u" else levels + 0.5).astype(np.uint8).data
            count, done = len(images) // _PIXELS, min(raw.tell() / size, 1.0)
            limits.check(count, limits.SAMPLES, "samples")
            if count > 8 * _CHUNK and count / done > 1.05 * limits.SAMPLES:  # no need to read on
                limits.check(int(round(count / done, -4)), limits.SAMPLES, "samples (estimated)")
            yield Progress(done)
        if not labels:
            raise RBFError("the table has a header but no rows")
        stack = np.frombuffer(images, np.uint8).reshape(-1, SIDE, SIDE)
        if not all(fractional):  # then the dark chunks were on the 0–255 scale too
            for index in np.flatnonzero(fractional):
                stack[index * _CHUNK : (index + 1) * _CHUNK] //= 255
        digits = np.concatenate(labels)
        _check_label_side(stack, digits, columns)
        return stack, digits


def _lines(text: io.TextIOBase) -> Iterator[_Line]:
    """The lines that hold anything, without quotes."""
    unpacked_size = 0
    for number, line in enumerate(iter(lambda: text.readline(_LONGEST_LINE), ""), start=1):
        unpacked_size += len(line)
        if len(line) == _LONGEST_LINE or unpacked_size > limits.TABLE_BYTES:
            raise RBFError(f"row {number}: too long for a table of {_PIXELS} pixels a row")
        if number > 3 * limits.SAMPLES:
            limits.check(number, limits.SAMPLES, "rows")
        line = line.replace('"', "").replace("'", "").rstrip(_SEPARATORS + "\n")
        if line:
            yield number, line


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in line.split(None if separator == " " else separator)]


def _is_number(cell: str) -> bool:
    return re.fullmatch(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?", cell) is not None


def _find_columns(lines: Iterator[_Line]) -> tuple[_Columns, Iterator[_Line]]:
    """Skip any title. Returns the layout of the table, and its rows of data."""
    for number, line in islice(lines, _TITLE_LINES):
        separator = next((s for s in _SEPARATORS if line.count(s) >= _PIXELS // 2), None)
        if separator:
            break
        cells = re.split(f"[{_SEPARATORS}]+", line)
        if len(cells) > 8 and all(map(_is_number, cells)):
            raise RBFError(f"row {number}: {len(cells)} values, not a label and {_PIXELS} pixels")
    else:
        raise RBFError(f"found no rows of a label and {_PIXELS} pixels (in UTF-8 text)")

    names = [cell.lower().lstrip("# ") for cell in _cells(line, separator)]
    numbered = "256" in names and "257" in names  # pandas numbers the columns that have no name
    named = numbered or names[0] in _LABEL_NAMES or names[-1] in _LABEL_NAMES
    named = named or sum(map(_is_number, names)) < len(names) / 2
    used = _by_name(names) if named else None
    if used is None and len(names) != _PIXELS + 1:
        hint = "; a table without labels cannot be used" if len(names) == _PIXELS else ""
        raise RBFError(f"row {number}: {len(names)} values, not a label and {_PIXELS} pixels{hint}")
    in_order = list(range(_PIXELS + 1))
    if used is None and names[-1] in _LABEL_NAMES:
        used = [_PIXELS, *in_order[:-1]]
    columns = _Columns(separator, len(names), used or in_order, used is not None)
    return columns, lines if named else chain([(number, line)], lines)


def _by_name(names: list[str]) -> list[int] | None:
    """The pixels are the columns that are named alike, in the order of their numbers."""
    shapes = [re.sub("[0-9]+", "#", name) for name in names]
    usual = Counter(shapes).most_common(1)[0][0]
    pixels = [index for index, shape in enumerate(shapes) if shape == usual]
    pixels.sort(
        key=lambda index: [number.zfill(9) for number in re.findall("[0-9]+", names[index])]
    )
    others = [
        i for i, shape in enumerate(shapes) if shape != usual and names[i] not in _INDEX_NAMES
    ]
    labels = [index for index in others if names[index] in _LABEL_NAMES] or others
    if len(pixels) == _PIXELS + 1 and not others and len(names) > len(pixels):
        return pixels  # numbered columns beside an index
    return [*labels, *pixels] if len(pixels) == _PIXELS and len(labels) == 1 else None


def _numbers(chunk: list[_Line], columns: _Columns) -> Array:
    """The label and the pixels of each row."""
    texts = [text for _, text in chunk]
    if columns.separator != ",":
        texts = [text.replace(",", ".") for text in texts]
    delimiter = None if columns.separator == " " else columns.separator
    # Naming the columns would hide a row that is too long, so it is done only to skip some.
    some = columns.used if columns.count > len(columns.used) else None
    for dtype in (np.uint32, np.float32):  # whole numbers parse twice as fast
        try:
            values = np.loadtxt(texts, dtype, None, delimiter, usecols=some, ndmin=2)
        except ValueError:
            continue
        if values.shape == (len(chunk), len(columns.used)):
            return values if some else values.take(columns.used, axis=1)
    for number, text in chunk:
        cells = _cells(text, columns.separator)
        if len(cells) != columns.count:
            raise RBFError(f"row {number}: {len(cells)} values, where {columns.count} are expected")
        if bad := [cells[index] for index in columns.used if not _is_number(cells[index])]:
            raise RBFError(f"row {number}: {bad[0][:20]!r} is not a number")
    raise RBFError(f"rows {chunk[0][0]} to {chunk[-1][0]} are not all numbers")


def _check_label_side(images: Array, labels: Array, columns: _Columns) -> None:
    last = images[:, -1, -1]
    varies = len(np.unique(last)) > 1 and (last.max() <= 9 or set(last.tolist()) <= {0, 255})
    if not columns.named and not labels.any() and varies:
        raise RBFError(
            "every first value is 0 and the last ones look like labels; "
            'add a header row that names the label column "label"'
        )
