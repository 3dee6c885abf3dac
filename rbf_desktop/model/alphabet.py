"""The names of symbols. Every reader of labels asks here."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np

from rbf_desktop import limits
from rbf_desktop.errors import RBFError
from rbf_desktop.ink.symbols import DIGITS, SIGNS, UNKNOWN
from rbf_desktop.runtime.arrays import Array

Alphabet = tuple[str, ...]

_PLACES = {name: place for place, name in enumerate((*DIGITS, *SIGNS))}
_TYPESET = str.maketrans("−\xa0", "- ")
_STAND_INS = {"*": "×", "x": "×", "%": "÷"}
_NUMBER = re.compile(r"[-+]?[0-9]+([.,][0-9]+)?([eE][-+]?[0-9]{1,2})?|[0-9]+\.")
_MISSING = re.compile(r"-?inf(inity)?|nan|null|n/a|#.{2,}[!?]|#n/a", re.IGNORECASE)


def symbol_name(label: object) -> str:
    """A text stays as it is, but for a typesetter's minus and space. A number must be whole."""
    if not isinstance(label, str):
        return cell_name(label)
    name = unicodedata.normalize("NFC", label).strip().translate(_TYPESET)
    if not name:
        raise RBFError("the label is missing")
    limits.check(len(name), limits.NAME_CHARACTERS, "characters in a symbol's name")
    if "\ufffd" in name or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise RBFError(f"the label {name!r} is not UTF-8 text, or holds control characters")
    return name


def cell_name(label: object) -> str:
    """From a table's cell, where 7.0 is 7 and "nan" is nothing. A code such as 007 stays."""
    if isinstance(label, list | tuple | dict):
        raise RBFError(f"the label {label!s:.20} is neither a name nor a number")
    name = symbol_name("" if label is None else str(label))
    if _MISSING.fullmatch(name):
        raise RBFError(f"the label is missing ({name})")
    if name.isdecimal() or not _NUMBER.fullmatch(name):
        return name
    number = float(name.replace(",", "."))
    if not number.is_integer():
        raise RBFError(f"the label {name} is not a whole number")
    return str(int(number))


def is_word(name: str) -> bool:
    return len(name) > 1 and len(_characters(name)) > 1


def spoken(name: str) -> str:
    return "no symbol" if name == UNKNOWN else name


def own_symbols(names: Iterable[str]) -> Alphabet:
    """Those that are neither digits nor signs."""
    return tuple(name for name in names if name not in _PLACES and name != UNKNOWN)


def is_own_alphabet(classes: Alphabet) -> bool:
    """Whether these are no digits with their signs, so that what is known of numbers is no use."""
    has_signs = 2 * len(set(SIGNS).intersection(classes)) > len(SIGNS)
    return classes == (UNKNOWN,) or (bool(own_symbols(classes)) and not has_signs)


def typed_names(text: str, alphabet: Alphabet) -> list[str]:
    """One symbol a character, unless a longer name of the alphabet stands there. Spaces stay."""
    longer = sorted((name for name in alphabet if len(name) > 1), key=len, reverse=True)
    parts = re.split(f"({'|'.join(map(re.escape, longer))})", text) if longer else [text]
    return [name for part in parts for name in ([part] if part in longer else _characters(part))]


def symbol_names(label: object) -> tuple[str, ...]:
    """A string is one symbol a character, whatever its spaces. A list gives longer names."""
    if isinstance(label, str) and label.strip():
        label = _characters("".join(label.split()))
    if isinstance(label, list | tuple) and label:
        return tuple(map(symbol_name, label))
    return (symbol_name(label or "" if isinstance(label, list | tuple) else label),)


def typed_symbol(key: str, alphabet: Alphabet) -> str:
    """Few keyboards have × or ÷, so other keys stand for them unless they are symbols too."""
    return key if key in alphabet else _STAND_INS.get(key, key)


def _characters(text: str) -> list[str]:
    """An accent or a vowel sign stays with its letter."""
    characters: list[str] = []
    for character in text:
        if characters and unicodedata.category(character).startswith("M"):
            characters[-1] += character
        else:
            characters.append(character)
    return characters


def in_order(names: Iterable[str]) -> Alphabet:
    """Each once: digits, signs, other names with 2 before 10, and last UNKNOWN."""

    def rank(name: str) -> tuple[bool, int, list[str]]:
        natural = [
            part.zfill(limits.NAME_CHARACTERS) if part.isdecimal() else part
            for part in re.split(r"([0-9]+)", name)
        ]
        return name == UNKNOWN, _PLACES.get(name, len(_PLACES)), natural

    alphabet = tuple(sorted(set(names), key=rank))
    limits.check(len(alphabet) - (UNKNOWN in alphabet), limits.SYMBOLS, "different symbols")
    return alphabet


def completed(names: Iterable[str]) -> Alphabet:
    """In order. Where there are only digits, all ten."""
    alphabet = in_order(names)
    return in_order((*DIGITS, *alphabet)) if set(alphabet) <= {*DIGITS, UNKNOWN} else alphabet


def look_alikes(classes: Alphabet) -> Array:
    """For each class, the class that has its shape. Only its place tells a slash from a 1."""
    same = np.arange(len(classes))
    if "/" in classes and "1" in classes:
        same[classes.index("/")] = classes.index("1")
    return same


def by_shape(outputs: Array, classes: Alphabet) -> Array:
    """The outputs, with each moved to the class that has its shape."""
    merged = outputs.copy()
    same = look_alikes(classes)
    for index in np.flatnonzero(same != np.arange(len(classes))):
        merged[:, same[index]] += merged[:, index]
        merged[:, index] = 0
    return merged
