"""Taking long lines out of the ink, and keeping them: they are the table, or the paper's ruling."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from rbf_desktop.ink.pages.paper import Strength
from rbf_desktop.ink.pictures.patches import connected
from rbf_desktop.runtime.arrays import Array

_STEEPEST = 0.12
_TAPS = 24  # of the kernel that finds a line; longer lines are looked for in a narrowed copy
_FAINTEST = 3
_DARKEST = 1.2  # times its usual strength, a line may be in places


@dataclass(frozen=True, eq=False)
class Rule:
    """A line that may bend. For an upright one, `along` is y and `across` is x."""

    along: Array
    across: Array
    strength: float
    thickness: float = 1.0

    @property
    def length(self) -> float:
        return float(self.along[-1] - self.along[0])

    def misses(self, places: Array) -> Array:
        """How far each place along it is from where it has ink."""
        after = np.searchsorted(self.along, places).clip(1, len(self.along) - 1)
        return np.asarray(
            np.minimum(np.abs(self.along[after] - places), np.abs(self.along[after - 1] - places))
        )

    def at(self, places: Array | float) -> Array:
        """Past its ends, it runs straight on."""
        slope = (self.across[-1] - self.across[0]) / max(self.length, 1)
        beyond = places - np.clip(places, self.along[0], self.along[-1])
        return np.asarray(np.interp(places, self.along, self.across) + slope * beyond)


class Lines(NamedTuple):
    """Those of one direction."""

    rules: list[Rule]
    levels: Array  # what they may explain of each pixel's strength
    thickness: float


def level_lines(strength: Strength, length: float, thickest: float) -> Lines:
    """Those at least `length` long, and thinner than `thickest`."""
    levels = strength.levels
    height, width = levels.shape
    step = max(round(length / _TAPS), 1)
    if width < length or width < 2 * step:
        return Lines([], np.zeros_like(levels), 0)
    columns = width // step
    # The slack lets a line bend a little, and have small gaps.
    slack = np.ones((3 if step < 12 else 5, 2 if step < 3 else 1), np.uint8)
    loose = cv2.resize(cv2.dilate(levels, slack), (columns, height), interpolation=cv2.INTER_AREA)
    taps = min(round(length / step), columns - 1) | 1
    lowest = np.zeros_like(loose)
    for rise in range(0, round(_STEEPEST * length) + 1, max(3, round(length / 60))):
        for kernel in _kernels(taps, rise):
            lowest = cv2.max(
                lowest, cv2.morphologyEx(loose, cv2.MORPH_OPEN, kernel, borderValue=(0,))
            )
    # A row of blurred writing is long too, but it is not thin.
    lowest = cv2.morphologyEx(
        lowest, cv2.MORPH_TOPHAT, np.ones((round(thickest) + len(slack) | 1, 1), np.uint8)
    )
    faintest = max(_FAINTEST, strength.floor // 5)
    crest = cv2.dilate(lowest, np.ones((round(thickest) + 6 | 1, 1), np.uint8))
    ridges = ((lowest >= faintest) & (lowest > crest // 2)).view(np.uint8)
    rules = [
        rule
        for rule in _trace(ridges, lowest, loose, width / columns, length)
        if _stands_out(rule, loose, width / columns)
    ]
    if not rules:
        return Lines([], np.zeros_like(levels), 0)
    thickness = float(np.median([rule.thickness for rule in rules]))
    explained = cv2.resize(cv2.dilate(lowest, np.ones((3, 3), np.uint8)), (width, height))
    # A line is darker on the whole than where it is weakest.
    usual = _drawn(Lines(rules, explained, thickness), False, step, 1)
    return Lines(
        rules,
        cv2.convertScaleAbs(
            cv2.max(
                cv2.copyTo(explained, _drawn(Lines(rules, explained, thickness), False, step, 5)),
                usual,
            ),
            alpha=_DARKEST,
        ),
        thickness,
    )


def _path(rule: Rule, upright: bool, beyond: float) -> Array:
    along = np.array([rule.along[0] - beyond, *rule.along[::4], rule.along[-1] + beyond])
    return np.column_stack([along, rule.at(along)][:: -1 if upright else 1]).astype(np.int32)


def _stands_out(rule: Rule, loose: Array, step: float) -> bool:
    """A rule is darker than its sides nearly all along. A column of blurred digits is not."""
    columns = np.linspace(
        rule.along[0] / step + 0.5, rule.along[-1] / step - 0.5, len(rule.along)
    ).astype(int)
    offset = min(rule.thickness, 12) / 2 + 2.5
    above, on_it, below = (
        loose[(rule.across + shift).astype(int).clip(0, len(loose) - 1), columns].astype(int)
        for shift in (-offset, 0, offset)
    )
    return bool(
        np.percentile(on_it - np.minimum(above, below), 30) > max(1.5, 0.2 * np.median(on_it))
    )


@lru_cache(maxsize=1024)
def _kernels(taps: int, rise: int) -> list[Array]:
    half = (rise + 1) // 2
    kernel = np.zeros((2 * half + 1, taps), np.uint8)
    kernel[np.linspace(0, 2 * half, taps).round().astype(int), np.arange(taps)] = 1
    return [kernel, kernel[::-1].copy()] if rise else [kernel]


def _trace(ridges: Array, lowest: Array, loose: Array, step: float, length: float) -> list[Rule]:
    count, labels, stats = connected(ridges)
    rules = []
    for label, (left, top, width, height, _) in zip(
        range(1, count), stats[1:].tolist(), strict=True
    ):
        if width * step >= 0.8 * length and width > 1:
            window = slice(top, top + height), slice(left, left + width)
            masses = np.where(labels[window] == label, lowest[window], 0).astype(np.float32)
            totals = masses.sum(axis=0)
            middles = top + 0.5 + np.arange(height) @ masses / totals
            along = np.linspace(left, left + width, width) * step
            on_it = loose[middles.astype(int), np.arange(left, left + width)]
            usual = min(np.median(on_it), 2.5 * masses.max())
            thickness = np.median(np.count_nonzero(masses, axis=0))
            rules.append(Rule(along, middles, float(usual), float(thickness)))
    return rules


def upright_lines(strength: Strength, length: float, thickest: float) -> Lines:
    lines = level_lines(strength._replace(levels=cv2.transpose(strength.levels)), length, thickest)
    return lines._replace(levels=cv2.transpose(lines.levels))


def _drawn(lines: Lines, upright: bool, beyond: float, wider: int) -> Array:
    """Each rule at its own strength, a little wider than it is and `beyond` its ends."""
    drawn = np.zeros_like(lines.levels)
    for rule in sorted(lines.rules, key=lambda rule: rule.strength):
        cv2.polylines(
            drawn,
            [_path(rule, upright, beyond)],
            False,
            (rule.strength,),
            round(max(rule.thickness, lines.thickness)) + wider,
        )
    return drawn


def only(lines: Lines, rules: list[Rule], upright: bool) -> Lines:
    """These of the lines, with what they explain and no more."""
    lines = lines._replace(rules=rules)
    return lines._replace(levels=cv2.copyTo(lines.levels, _drawn(lines, upright, 0, 3)))


def with_upright(lines: Lines, rules: list[Rule]) -> Lines:
    """With these too, which were found another way."""
    if not rules:
        return lines
    thickness = max(lines.thickness, *(rule.thickness for rule in rules))
    drawn = _drawn(Lines(rules, lines.levels, 0), True, 0, 1)
    explained = cv2.max(lines.levels, cv2.convertScaleAbs(drawn, alpha=_DARKEST))
    return Lines([*lines.rules, *rules], explained, thickness)


def without_lines(strength: Strength, level: Lines, upright: Lines, pen: float = 0.0) -> Strength:
    """Ink stays where it is darker or thicker than a line, or goes on at both sides of one."""
    if not level.rules and not upright.rules:
        return strength
    levels = strength.levels
    darker, lighter = cv2.max(level.levels, upright.levels), cv2.min(level.levels, upright.levels)
    explained = cv2.addWeighted(darker, 1, lighter, 0.2, 0)
    margin = cv2.convertScaleAbs(explained, beta=strength.floor // 3)
    rest = cv2.bitwise_and(levels, cv2.compare(levels, margin, cv2.CMP_GT))
    widest = round(max(rule.thickness for rule in (*level.rules, *upright.rules))) | 1
    if widest <= pen + 1:
        thick = cv2.morphologyEx(levels, cv2.MORPH_OPEN, np.ones((widest, widest), np.uint8))
        rest = cv2.max(rest, thick)
    # In a grid, a longer bridge would tie digits to the remains of rules.
    slack = 2 if len(upright.rules) > 1 else 4
    for lines, is_level in ((level, True), (upright, False)):
        if lines.rules:
            reach = round(lines.thickness) + slack | 1
            for kernel in _bridges(reach):
                bridged = cv2.morphologyEx(
                    rest, cv2.MORPH_CLOSE, kernel if is_level else kernel.T.copy()
                )
                rest = cv2.max(rest, cv2.min(bridged, levels))
    ruled = cv2.max(
        _drawn(level, False, 4 * level.thickness, 4),
        _drawn(upright, True, 4 * upright.thickness, 4),
    )
    return strength._replace(levels=rest, ruled=cv2.convertScaleAbs(ruled, alpha=2.2))


def _bridges(reach: int) -> list[Array]:
    """Straight across a level line, and slanting both ways."""
    slanting = _kernels(reach, reach - 2)[0].T.copy() if reach > 3 else np.eye(3, dtype=np.uint8)
    return [np.ones((reach, 1), np.uint8), slanting, slanting[::-1].copy()]
