"""Which long lines of a page are rules, and not the strokes of its symbols."""

from typing import NamedTuple

import numpy as np

from rbf_desktop.ink.pages.grids import crossings
from rbf_desktop.ink.pages.paper import Strength
from rbf_desktop.ink.pages.rules import Lines, Rule, level_lines, only, upright_lines
from rbf_desktop.ink.pages.sizes import Writing
from rbf_desktop.runtime.arrays import Array

# In heights of the writing's taller symbols.
_SHORTEST = 2.6
_SHORTEST_ALONE = 4.5  # of an upright one that crosses no other
_OF_THE_PICTURE = 0.07
_EDGE_TO_EDGE = 0.95  # of the picture
_STRIP = 3.5
_FEWEST_DIVIDERS = 3


class Ruling(NamedTuple):
    level: Lines
    upright: Lines


def spanning_rules(strength: Strength) -> Ruling:
    """Lines across the picture, or in a mesh. These show without the writing's size."""
    height, width = strength.levels.shape
    thickest = max(min(height, width) / 16, 4)
    level, upright = (
        level_lines(strength, 0.55 * width, thickest),
        upright_lines(strength, 0.55 * height, thickest),
    )
    crossed = crossings(level.rules, upright.rules, thickest)

    def kept(lines: Lines, meetings: Array, side: int) -> list[Rule]:
        return [
            r
            for r, count in zip(lines.rules, meetings, strict=True)
            if count >= 3 or r.length > 0.93 * side
        ]

    across = kept(level, crossed.sum(axis=1), width)
    closing = crossed[[rule in across for rule in level.rules]].sum(axis=0)
    down = kept(upright, 1.5 * closing, height if height > 0.6 * width else 2 * height)
    return Ruling(only(level, across, False), only(upright, down, True))


def rules_across(strength: Strength) -> Ruling:
    """Thin lines from one edge of the picture to the other."""
    height, width = strength.levels.shape
    thickest = max(min(height, width) / 25, 3)
    return Ruling(
        level_lines(strength, _EDGE_TO_EDGE * width, thickest),
        upright_lines(strength, _EDGE_TO_EDGE * max(height, width / 2), thickest),
    )


def _thickest(writing: Writing) -> float:
    return max(0.4 * writing.height, 1.5 * writing.pen, 5)


def rules_of(strength: Strength, writing: Writing) -> Ruling:
    height, width = strength.levels.shape
    length = max(_SHORTEST * writing.tall, _OF_THE_PICTURE * max(height, width))
    # In a strip around one number, joined zeros make lines too. A rule there runs right along it.
    is_strip = height < _STRIP * writing.tall and width > 2 * writing.tall
    level = level_lines(strength, 0.7 * width if is_strip else length, _thickest(writing))
    upright = upright_lines(strength, length, _thickest(writing))
    crossed = crossings(level.rules, upright.rules, writing.height)
    if len(level.rules) >= 2 and not (crossed.sum(axis=0) >= 2).any():
        boxes = _dividers(strength, level.rules, writing)
        if boxes:
            return Ruling(level, boxes)
    kept = [
        rule
        for rule, crosses in zip(upright.rules, crossed.sum(axis=0), strict=True)
        if crosses or rule.length > _SHORTEST_ALONE * writing.tall
    ]
    return Ruling(level, upright if len(kept) == len(upright.rules) else only(upright, kept, True))


def _dividers(strength: Strength, level: list[Rule], writing: Writing) -> Lines | None:
    """The short sides of boxes in a row: they join two rules, all along them."""
    places = np.sort([rule.across.mean() for rule in level])
    spacings = np.diff(places)[np.diff(places) > 0.9 * writing.height]
    if not len(spacings) or len(level) > 12:
        return None
    lines = upright_lines(strength, 0.85 * spacings.min(), _thickest(writing))
    joins = crossings(level, lines.rules, 0.25 * writing.height).sum(axis=0) >= 2
    rules = [rule for rule, joined in zip(lines.rules, joins, strict=True) if joined]
    sides = np.sort([rule.across.mean() for rule in rules])
    longest = max(rule.length for rule in level)
    if len(rules) < _FEWEST_DIVIDERS or sides[-1] - sides[0] < 0.7 * longest:
        return None
    widths = np.diff(sides)[np.diff(sides) > 0.4 * spacings.min()]
    is_regular = len(widths) > 1 and np.ptp(widths) < 0.3 * widths.mean()
    return only(lines, rules, True) if is_regular else None
