"""What a label may be. Every reader of labels asks here."""

import re

from rbf_desktop.errors import RBFError

DIGITS = 10

_NAMES = {str(digit): digit for digit in range(DIGITS)}


def digit_of(label: object) -> int:
    """From a number or its text. Spreadsheets write 7 as 7.0."""
    name = f"{label:g}" if isinstance(label, float) else str(label).strip()
    if number := re.fullmatch(r"[0-9]+([.,][0-9]*)?([eE][-+]?[0-9]+)?", name):
        name = f"{float(number[0].replace(',', '.')):g}"
    if name not in _NAMES:
        raise RBFError(f"the label {name:.20} is not a digit from 0 to 9" if name else "no label")
    return _NAMES[name]


def digits_of(label: object) -> list[int]:
    """A string is one digit a character, whatever its spaces."""
    if isinstance(label, str) and label.strip():
        return [digit_of(character) for character in "".join(label.split())]
    return [digit_of(label)]
