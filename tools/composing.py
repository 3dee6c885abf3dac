"""Lines of handwriting whose every symbol is known, composed from single ones."""

import json
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from rbf_desktop import resources
from rbf_desktop.ink.pieces import Strokes
from rbf_desktop.ink.strokes.ligatures import along
from rbf_desktop.ink.symbols import DIGITS, SIGNS, UNKNOWN
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.training.synthetic import handwriting, strays
from rbf_desktop.training.synthetic.templates import Template, templates
from tools.texts import CROSSED_OUT, POWERS

LIGATURE = ""

_REAL_SIGNS = 0.5  # their share, where there are enough
_ENOUGH_SIGNS = 20
_LONGEST_POINT = 0.36  # of the digits' height
_TAP = 0.12
_WIDEST_SPACE = 2.0  # heights, beyond the usual gap

# Letters that look like a symbol: which, and their top and bottom where digits span 0 to 1.
_LOOK_ALIKES = {
    "o": ("0", 0.42, 1), "O": ("0", 0, 1), "D": ("0", 0, 1), "l": ("1", 0, 1), "I": ("1", 0, 1),
    "s": ("5", 0.42, 1), "S": ("5", 0, 1), "t": ("+", 0.1, 1), "x": ("×", 0.42, 1),
    "g": ("9", 0.42, 1.45), "b": ("6", 0, 1), "z": ("2", 0.42, 1), "c": ("(", 0.42, 1),
    "°": ("0", -0.12, 0.24), "'": (",", -0.1, 0.22), "`": ("/", -0.1, 0.22),
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Written:
    symbol: str  # or LIGATURE
    strokes: Strokes
    spaced: bool = False


@dataclass(frozen=True, eq=False)
class Line:
    symbols: list[Written]
    strokes: Strokes  # those of the symbols, joined where the pen was not lifted

    @classmethod
    def of(cls, symbols: list[Written]) -> "Line":
        return cls(symbols, tuple(stroke for symbol in symbols for stroke in symbol.strokes))

    @property
    def height(self) -> float:
        """Of its digits, or else its size."""
        digits = [np.concatenate(one.strokes) for one in self.symbols if one.symbol in DIGITS]
        height = np.median([np.ptp(points[:, 1]) for points in digits]) if digits else 0
        span = np.ptp(np.concatenate(self.strokes), axis=0)
        return float(max(height or span.max(), 0.3 * span[1], 1e-9))

    @property
    def text(self) -> str:
        return "".join(" " * one.spaced + one.symbol for one in self.symbols)


def _as_written(line: Line) -> Line:
    """The labels tell which sign was asked for. Some wrote / or : for ÷, and a comma for ."""

    def name_of(one: Written) -> str:
        width, height = np.ptp(np.concatenate(one.strokes), axis=0)
        if one.symbol == "÷" and len(one.strokes) < 3 and height > width:
            return "/" if len(one.strokes) == 1 else ":"
        return "," if one.symbol == "." and height > _LONGEST_POINT * line.height else one.symbol

    return Line.of([replace(one, symbol=name_of(one)) for one in line.symbols])


def real_lines(path: Path) -> list[tuple[str, Line]]:
    """Each with its writer."""
    lines = []
    for fields in map(json.loads, path.read_text("utf-8").splitlines()):
        strokes = [np.array(stroke, float) for stroke in fields["strokes"]]
        label = fields["label"] if "groups" in fields else [str(fields["label"])]
        groups = fields.get("groups", [range(len(strokes))])
        symbols = [
            Written(name, tuple(strokes[index] for index in group))
            for name, group in zip(label, groups, strict=True)
        ]
        lines.append((fields.get("writer", ""), _as_written(Line.of(symbols))))
    return lines


def _fitted(strokes: Strokes, top: float = 0, bottom: float = 1) -> Strokes:
    points = np.concatenate(strokes)
    scale = (bottom - top) / (np.ptp(points[:, 1]) or 1)
    return tuple((stroke - points.min(axis=0)) * scale + np.array([0, top]) for stroke in strokes)


def _signs_in_place(line: Line) -> Iterator[Written]:
    """Where the digits on both sides would span 0 to 1."""
    for before, sign, after in zip(line.symbols, line.symbols[1:], line.symbols[2:], strict=False):
        if sign.symbol in SIGNS and before.symbol in DIGITS and after.symbol in DIGITS:
            ys = [np.concatenate(digit.strokes)[:, 1] for digit in (before, after)]
            top, bottom = np.mean([(y.min(), y.max()) for y in ys], axis=0)
            moved = ((stroke - np.array([0, top])) / (bottom - top) for stroke in sign.strokes)
            yield Written(sign.symbol, tuple(moved))


def _has_stray_tap(digit: Written) -> bool:
    """Within a number, it would be a point for all that anyone could tell."""
    height = np.ptp(np.concatenate(digit.strokes)[:, 1])
    return any(np.ptp(stroke, axis=0).max() < _TAP * height for stroke in digit.strokes)


def _strokes(sketches: handwriting.Sketches) -> Strokes:
    return tuple(np.split(sketches.points[0], np.cumsum(sketches.stroke_sizes)[:-1]))


class Composer:
    """Digits and some signs come from real writers, and all else from the templates."""

    def __init__(
        self, lines: list[tuple[str, Line]], rng: np.random.Generator, narrowest_space: float
    ) -> None:
        self._rng, self._narrowest_space = rng, narrowest_space
        hands: dict[str, dict[str, list[Strokes]]] = defaultdict(lambda: defaultdict(list))
        for writer, line in lines:
            for one in line.symbols:
                width, height = np.ptp(np.concatenate(one.strokes), axis=0)
                if one.symbol in DIGITS and width < 1.5 * height and not _has_stray_tap(one):
                    hands[writer][one.symbol].append(_fitted(one.strokes))
        self._hands = [hand for hand in hands.values() if len(hand) == len(DIGITS)]
        self._signs: dict[str, list[Strokes]] = defaultdict(list)
        for _, line in lines:
            for sign in _signs_in_place(line):
                self._signs[sign.symbol].append(sign.strokes)
        self._templates: dict[str, list[Template]] = defaultdict(list)
        for file in (resources.STYLES, resources.SIGNS, resources.LETTERS):
            for template in templates(file):
                self._templates[template.symbol].append(template)

    def _from_template(self, symbol: str) -> Strokes:
        styles = self._templates[symbol]
        return _strokes(handwriting.write(styles[self._rng.integers(len(styles))], 1, self._rng))

    def _shape(self, character: str, hand: dict[str, list[Strokes]]) -> Strokes:
        rng = self._rng
        if character in DIGITS:
            return hand[character][rng.integers(len(hand[character]))]
        if character in POWERS:
            top, digit = (
                rng.uniform(-0.45, 0),
                self._shape(str(unicodedata.digit(character)), hand),
            )
            return _fitted(digit, top, top + rng.uniform(0.38, 0.6))
        if character == CROSSED_OUT:
            return _strokes(strays.crossed_out(1, rng))
        if character in _LOOK_ALIKES:
            symbol, top, bottom = _LOOK_ALIKES[character]
            return _fitted(self._from_template(symbol), top, bottom)
        # A slash in a sum may stand upright, since spaces set it off. In a date, that is a 1.
        real = [] if character == "/" else self._signs[character]
        if len(real) >= _ENOUGH_SIGNS and rng.random() < _REAL_SIGNS:
            return real[rng.integers(len(real))]
        strokes = self._from_template(character)
        if character not in SIGNS:
            return strokes
        middle = np.concatenate(strokes).mean(axis=0)
        if character == "." and rng.random() < 0.4:  # a mere touch of the pen
            strokes = (middle[None],)
        size = np.exp(rng.normal(-0.18 if character == "/" else -0.05, 0.14))
        drop = rng.normal(-0.07 if character in ".," else 0, 0.1)
        return tuple((stroke - middle) * size + middle + np.array([0, drop]) for stroke in strokes)

    def lone(self, kind: str) -> Line:
        """A digit, a sign, a letter, or with UNKNOWN a doodle."""
        rng = self._rng
        strokes = (
            _strokes(strays.scribbles(1, rng)) if kind == UNKNOWN else self._from_template(kind)
        )
        return Line.of([Written(kind if kind in (*DIGITS, *SIGNS) else UNKNOWN, strokes)])

    @property
    def letters(self) -> list[str]:
        return [name for name in self._templates if name not in (*DIGITS, *SIGNS)]

    def line(
        self, text: str, joining: float = 0.0, gaps: tuple[float, float] = (0.03, 0.38)
    ) -> Line:
        """`joining` is the chance that the pen stays down between two digits that allow it."""
        rng = self._rng
        hand = self._hands[rng.integers(len(self._hands))]
        usual_gap, slope, narrowing = (
            rng.uniform(*gaps),
            rng.normal(0, 0.04),
            rng.uniform(0.8, 1.05),
        )
        airy, is_cursive = rng.random() < 0.5, rng.random() < 0.4
        symbols: list[Written] = []
        strokes: list[Array] = []
        right, last = 0.0, ""
        for character in text:
            if character != " ":
                size, drop = np.exp(rng.normal(0, 0.08)), rng.normal(0, 0.05)
                shape = [s * [size * narrowing, size] for s in self._shape(character, hand)]
                gap = rng.normal(usual_gap, 0.05 + 0.2 * abs(usual_gap))
                if last == " ":
                    gap = usual_gap + rng.uniform(self._narrowest_space, _WIDEST_SPACE)
                elif character.isalpha() and last.isalpha():
                    gap = rng.normal(0.4 * usual_gap, 0.05)
                elif airy and {last, character} & set("+-×÷="):
                    gap += rng.uniform(0.1, 0.5)
                left = min(stroke[:, 0].min() for stroke in shape)
                shift = np.array([right + gap - left, drop + (1 - size) / 2 + slope * right])
                shape = [stroke + shift for stroke in shape]
                name = character if character in (*DIGITS, *SIGNS) else UNKNOWN
                own = list(shape)
                in_word = is_cursive and character.islower() and last.isalpha()
                if in_word or (
                    last
                    and last in "02568"
                    and character in "0" + "5689" * (last == "2")
                    and rng.random() < joining
                ):
                    link = along(np.array([strokes[-1][-1], own[0][0]]), 8)[0]
                    symbols.append(Written(LIGATURE, (link,)))
                    own[0] = np.concatenate([strokes.pop(), link, own[0]])
                symbols.append(Written(name, tuple(shape), last == " "))
                strokes += own
                right = max(stroke[:, 0].max() for stroke in shape)
            last = character
        return Line(symbols, tuple(strokes))


def as_unknown(line: Line) -> Line:
    return Line([replace(symbol, symbol=UNKNOWN) for symbol in line.symbols], line.strokes)
