"""Which columns of a table are the label and the pixels, as far as its header tells."""

import math
import re
from collections import Counter
from dataclasses import dataclass

from rbf_desktop.errors import RBFError

FEWEST_PIXELS = 64

_LABEL_NAMES = {"label", "labels", "class", "target", "digit", "y"}
_INDEX_NAMES = {"", "id", "index", "unnamed: #"}
_ACROSS = re.compile(r"(?<![a-z])(x|c|col|column)[^a-z\d]*\d")
_DOWN = re.compile(r"(?<![a-z])(y|r|row)[^a-z\d]*\d")


@dataclass(frozen=True)
class Columns:
    count: int
    pixels: list[int]  # row by row
    # Where the label has no name, it is at one end, and the other end is a pixel too.
    labels: tuple[int] | tuple[int, int]


def is_number(cell: str) -> bool:
    return re.fullmatch(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?", cell) is not None


def _is_image(pixels: int) -> bool:
    return pixels >= FEWEST_PIXELS and math.isqrt(pixels) ** 2 == pixels


def is_header(cells: list[str]) -> bool:
    """pandas numbers the columns that have no name, which no row of pixels looks like."""
    middle = cells[len(cells) // 4 : -len(cells) // 4]
    if not all(cell.isdecimal() and len(cell) < 9 for cell in middle):
        return sum(map(is_number, cells)) < len(cells) / 2
    numbers = list(map(int, middle))
    return numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def unnamed_columns(count: int, used: list[int]) -> Columns:
    if not _is_image(len(used) - 1):
        hint = "; a table without labels cannot be used" if _is_image(len(used)) else ""
        raise RBFError(f"{count} values, not a label and a square image, such as 784 pixels{hint}")
    return Columns(count, used[1:-1], (used[0], used[-1]))


def named_columns(header: list[str]) -> Columns:
    """The pixels are the columns that are named alike."""
    names = [name.lower().lstrip("# ") for name in header]
    shapes = [re.sub("[0-9]+", "#", name) for name in names]
    usual = Counter(shapes).most_common(1)[0][0]
    used = [index for index, shape in enumerate(shapes) if shape not in _INDEX_NAMES]
    pixels = [index for index in used if shapes[index] == usual]
    others = [index for index in used if shapes[index] != usual]
    labels = [index for index in others if names[index] in _LABEL_NAMES] or others
    if _is_image(len(pixels)) and len(labels) == 1:
        return Columns(len(names), _row_by_row(pixels, names), (labels[0],))
    if _is_image(len(pixels)) and labels:
        listed = ", ".join(repr(header[index][:20]) for index in labels[:5])
        raise RBFError(f'the label could be any of {listed}; name only one of them "label"')
    if len(labels) == 1 and _is_image(len(used) - 1):  # the pixels' names follow no pattern
        return Columns(len(names), [index for index in used if index != labels[0]], (labels[0],))
    in_order = used if others else _row_by_row(pixels, names)
    return unnamed_columns(len(names), in_order)


def _row_by_row(pixels: list[int], names: list[str]) -> list[int]:
    """By the numbers in their names. Of two numbers, the letters tell which is the row; without
    such letters it is the one that changes more slowly along the header.
    """
    numbers = {
        index: [number.zfill(9) for number in re.findall("[0-9]+", names[index])]
        for index in pixels
    }
    if len(pixels) > 1 and len(numbers[pixels[0]]) > 1:
        across, down = _ACROSS.search(names[pixels[0]]), _DOWN.search(names[pixels[0]])
        if across and down:
            column_first = across.start() < down.start()
        else:
            first, second = numbers[pixels[0]], numbers[pixels[1]]
            column_first = first[-1] == second[-1]
        if column_first:
            return sorted(pixels, key=lambda index: numbers[index][::-1])
    return sorted(pixels, key=numbers.__getitem__)
