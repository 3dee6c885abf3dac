"""Which long lines of a page are rules, and not the strokes of its symbols."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from rbf_desktop.ink.pages.combs import teeth
from rbf_desktop.ink.pages.grids import crossings
from rbf_desktop.ink.pages.paper import Strength
from rbf_desktop.ink.pages.rules import Lines, Rule, level_lines, only, upright_lines, with_upright
from rbf_desktop.ink.pages.sizes import Writing, is_fine_print
from rbf_desktop.ink.pictures.patches import Patch
from rbf_desktop.runtime.arrays import Array

# In heights of the writing's taller symbols.
_SHORTEST = 2.6
_SHORTEST_ALONE = 4.5  # of an upright one that crosses no other
_OF_THE_PICTURE = 0.07
_EDGE_TO_EDGE = 0.95  # of the picture
_STRIP = 3.5
_LONGEST_WORD = 7
_BESIDE = np.array([-0.45, -0.3, 0.3, 0.45])
_IN_A_GRID = 3  # rules that cross a line
_AS_DARK = 0.5
_GAPS = 0.4  # in each height of the writing
_COVERED = 0.8  # of a line's length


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
    drawn = [rule for rule in level.rules if not _is_row_of_print(rule, strength, writing)]
    level = level if len(drawn) == len(level.rules) else only(level, drawn, False)
    upright = upright_lines(strength, length, _thickest(writing))
    crossed = crossings(level.rules, upright.rules, writing.height)
    kept = [
        rule
        for rule, crosses in zip(upright.rules, crossed.sum(axis=0), strict=True)
        if crosses or rule.length > _SHORTEST_ALONE * writing.tall
    ]
    upright = upright if len(kept) == len(upright.rules) else only(upright, kept, True)
    free = compress(level.rules, crossed.sum(axis=1) < _IN_A_GRID)
    walls = [wall for rule in free for wall in teeth(rule, strength.levels, writing.height)]
    return Ruling(level, with_upright(upright, walls))


def pen_lines(ruling: Ruling, strength: Strength, writing: Writing) -> list[Patch]:
    """Level rules that are as dark as the writing and end on the page, as a fraction's bar does."""
    lines, levels = [], strength.levels
    crossed = crossings(ruling.level.rules, ruling.upright.rules, writing.height)
    for rule in compress(ruling.level.rules, crossed.sum(axis=1) == 0):
        left, right = round(rule.along[0]), round(rule.along[-1])
        top, bottom = rule.across.min() - rule.thickness / 2, rule.across.max() + rule.thickness / 2
        top = max(int(top), 0)
        if rule.strength > _AS_DARK * writing.level and left > 0 and right < levels.shape[1]:
            lines.append(Patch(top, left, levels[top : round(bottom) + 1, left:right]))
    return lines


def _is_row_of_print(rule: Rule, strength: Strength, writing: Writing) -> bool:
    """Feet and bars in close print line up too, but with gaps, and with ink all along them."""
    levels = strength.levels
    x = np.arange(rule.along[0], min(rule.along[-1], levels.shape[1])).astype(int)

    def inked(offsets: Array, darkness: float) -> Array:
        y = (rule.at(x) + offsets[:, None]).astype(int).clip(0, len(levels) - 1)
        return np.asarray(levels[y, x].max(axis=0) > _AS_DARK * darkness)

    gaps = np.count_nonzero(np.diff(inked(np.arange(-1, 2), rule.strength))) / 2
    is_print = is_fine_print(strength, writing)  # some of which may be gray
    beside = inked(writing.height * _BESIDE, writing.level * (_AS_DARK if is_print else 1))
    covered = np.mean(np.convolve(beside, np.ones(round(writing.height)), "same") > 0)
    is_one_word = is_print and len(x) < _LONGEST_WORD * writing.height
    most_gaps = 1 if is_one_word else _GAPS * len(x) / writing.height
    return bool(covered > _COVERED and gaps > most_gaps)
