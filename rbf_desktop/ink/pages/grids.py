"""From rules that cross to the grids of tables."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from rbf_desktop.ink.layout.sets import Sets
from rbf_desktop.ink.pages.rules import Rule
from rbf_desktop.ink.pieces import Box
from rbf_desktop.runtime.arrays import Array

# In heights of the writing.
_REACH = 0.6  # by which a rule may fall short of one that it meets
_DOUBLE = 0.5  # closer rules are one
_BREAK = 1.2  # a longer gap parts two rules, unless the grid goes on around it

_CROSSED = 0.45  # of a grid's other rules, at least
_BORDER_CROSSED = 0.6
_OPEN_END = 0.8  # of a cell: by so much must rules go on to make a cell without a border
_REGULAR = 0.18
_FEWEST_REGULAR = 4  # rows and columns
_WHOLE, _OVERLONG = 0.85, 1.3  # of the usual rule's length


@dataclass(frozen=True, eq=False)
class Grid:
    level: list[Rule]  # from top to bottom
    upright: list[Rule]
    open_sides: int = 0  # at which its rules run on past the last that crosses them

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.level) - 1, len(self.upright) - 1

    def cells_of(self, points: Array) -> Array:
        """The row and column of each point, or -1 for one outside."""
        x, y = points.T
        rows = np.sum([y > rule.at(x) for rule in self.level], axis=0) - 1
        columns = np.sum([x > rule.at(y) for rule in self.upright], axis=0) - 1
        places = np.column_stack([rows, columns])
        is_inside = ((places >= 0) & (places < self.shape)).all(axis=1, keepdims=True)
        return np.where(is_inside, places, -1)

    def distances(self, points: Array) -> Array:
        """From each point to the nearest rule."""
        x, y = points.T
        offsets = [
            *(y - rule.at(x) for rule in self.level),
            *(x - rule.at(y) for rule in self.upright),
        ]
        return np.asarray(np.abs(offsets).min(axis=0))

    @cached_property
    def corners(self) -> Array:
        """(level rules, upright rules, 2)"""
        return np.stack(meeting_points(self.level, self.upright), axis=-1)

    def outline(self) -> Array:
        corners = self.corners
        return np.concatenate([corners[0], corners[:, -1], corners[-1, ::-1], corners[::-1, 0]])

    def cell_boxes(self) -> list[list[Box]]:
        return [
            [
                Box(*above.tolist(), *below.tolist())
                for above, below in zip(upper[:-1], lower[1:], strict=True)
            ]
            for upper, lower in pairwise(self.corners)
        ]

    def pitches(self) -> tuple[Array, Array]:
        """The heights of its rows, and the widths of its columns."""
        corners = self.corners
        return np.diff(corners[..., 1].mean(axis=1)), np.diff(corners[..., 0].mean(axis=0))

    def is_squared(self) -> bool:
        """Whether its cells are squares of one size, apart from those at its sides."""
        inner = np.concatenate([pitches[1:-1] for pitches in self.pitches()])
        return len(inner) >= 4 and bool(
            np.mean(np.abs(inner / np.median(inner) - 1) < _REGULAR) > 0.7
        )


def meeting_points(level: list[Rule], upright: list[Rule]) -> tuple[Array, Array]:
    """x and y, each (level, upright), even where the rules end before."""
    x = np.tile([rule.across.mean() for rule in upright], (len(level), 1))
    for _ in range(2):
        y = np.array([rule.at(row) for rule, row in zip(level, x, strict=True)])
        x = np.array([rule.at(column) for rule, column in zip(upright, y.T, strict=True)]).T
    return x, y


def crossings(level: list[Rule], upright: list[Rule], height: float) -> Array:
    if not level or not upright:
        return np.zeros((len(level), len(upright)), bool)
    x, y = meeting_points(level, upright)
    across = np.array([rule.misses(row) for rule, row in zip(level, x, strict=True)])
    down = np.array([rule.misses(column) for rule, column in zip(upright, y.T, strict=True)]).T
    return np.asarray(np.maximum(across, down) < _REACH * height + 2)


def find_grids(level: list[Rule], upright: list[Rule], height: float) -> list[Grid]:
    return _connected(_mended(level, height, _BREAK), _mended(upright, height, _BREAK), height)


def _connected(level: list[Rule], upright: list[Rule], height: float) -> list[Grid]:
    """A few overlong rules, such as a margin's, serve each grid that they touch and tie none."""
    crossed, grids = crossings(level, upright, height), []
    for rows, columns in _meshes(crossed, np.arange(len(level)), np.arange(len(upright))):
        ties = _overlong(level, rows), _overlong(upright, columns)
        parts = _meshes(crossed, np.setdiff1d(rows, ties[0]), np.setdiff1d(columns, ties[1]))
        if sum(min(map(len, part)) >= _FEWEST_REGULAR for part in parts) < 2:
            parts = [(rows, columns)]
        for own_rows, own_columns in parts:
            own_level = [level[i] for i in rows[crossed[np.ix_(rows, own_columns)].any(axis=1)]]
            own_upright = [
                upright[i] for i in columns[crossed[np.ix_(own_rows, columns)].any(axis=0)]
            ]
            grids += _grid(_mended(own_level, height, 3), _mended(own_upright, height, 3), height)
    return grids


def _meshes(crossed: Array, rows: Array, columns: Array) -> list[tuple[Array, Array]]:
    """Among these rules, the sets that hang together, with at least two in each direction."""
    sets = Sets(len(rows) + len(columns))
    for one, other in np.argwhere(crossed[np.ix_(rows, columns)]).tolist():
        sets.join(one, len(rows) + other)
    members = map(np.sort, sets.all())
    found = [(rows[m[m < len(rows)]], columns[m[m >= len(rows)] - len(rows)]) for m in members]
    return [mesh for mesh in found if min(map(len, mesh)) >= 2]


def _overlong(rules: list[Rule], among: Array) -> Array:
    lengths = np.array([rules[index].length for index in among])
    return np.asarray(among[lengths > _OVERLONG * np.percentile(lengths, 80)])


def _mended(rules: list[Rule], height: float, gap: float) -> list[Rule]:
    """With the parts of a broken rule joined, and a double rule as one."""
    if len(rules) < 2:
        return rules
    starts, stops = np.array([rule.along[[0, -1]] for rule in rules]).T
    first, last = np.maximum.outer(starts, starts), np.minimum.outer(stops, stops)
    places = np.array([rule.at(row) for rule, row in zip(rules, (first + last) / 2, strict=True)])
    allowed = np.where(first > last, 0.4, _DOUBLE) * height
    sets = Sets(len(rules))
    for one, other in np.argwhere(
        (np.abs(places - places.T) < allowed) & (first - last < gap * height)
    ).tolist():
        sets.join(one, other)
    return [_as_one([rules[index] for index in members]) for members in sets.all()]


def _as_one(parts: list[Rule]) -> Rule:
    """The longest part, and the others where they go on past it."""
    rule, *others = sorted(parts, key=lambda part: -part.length * part.strength)
    for other in others:
        before, after = other.along < rule.along[0], other.along > rule.along[-1]
        along = np.concatenate([other.along[before], rule.along, other.along[after]])
        across = np.concatenate([other.across[before], rule.across, other.across[after]])
        rule = Rule(along, across, rule.strength)
    return rule


def _grid(level: list[Rule], upright: list[Rule], height: float) -> list[Grid]:
    """Of the rules that cross most of the others; none if too few do."""
    x, y = meeting_points(level, upright)
    level = [level[i] for i in np.argsort(np.median(y, axis=1))]
    upright = [upright[i] for i in np.argsort(np.median(x, axis=0))]
    crossed = crossings(level, upright, height)
    rows, columns = np.arange(len(level)), np.arange(len(upright))
    while min(len(rows), len(columns)) >= 2:
        kept = crossed[np.ix_(rows, columns)]
        of_rows, of_columns = _surplus(kept), _surplus(kept.T)
        if min(of_rows.min(), of_columns.min()) >= 0:
            whole = Grid([level[i] for i in rows], [upright[i] for i in columns])
            parts = (_evened(_without_strays(part)) for part in _parts(whole))
            return [_with_open_ends(_with_borders(part, level, upright)) for part in parts]
        if of_rows.min() < of_columns.min():
            rows = np.delete(rows, of_rows.argmin())
        else:
            columns = np.delete(columns, of_columns.argmin())
    return []


def _without_strays(grid: Grid) -> Grid:
    """Blurred digits above one another make a broken line, in the middle of a regular cell."""
    families = []
    for rules, pitches in zip((grid.level, grid.upright), grid.pitches(), strict=True):
        drawn = np.array([len(rule.along) for rule in rules])
        halves_a_cell = np.abs((pitches[1:] + pitches[:-1]) / np.median(pitches) - 1) < _REGULAR
        is_stray = np.pad(halves_a_cell, 1) & (drawn < _WHOLE * np.median(drawn))
        families.append([rule for rule, stray in zip(rules, is_stray, strict=True) if not stray])
    return Grid(families[0], families[1])


def _with_borders(grid: Grid, level: list[Rule], upright: list[Rule]) -> Grid:
    """Where rules have faded in a last row, its border is still one pitch away and as long."""
    if min(grid.shape) < _FEWEST_REGULAR:
        return grid
    heights, widths = grid.pitches()
    return Grid(
        _bordered(grid.level, level, grid.upright, float(np.median(heights))),
        _bordered(grid.upright, upright, grid.level, float(np.median(widths))),
    )


def _bordered(own: list[Rule], spare: list[Rule], crossing: list[Rule], pitch: float) -> list[Rule]:
    places, slack = np.array([np.median(rule.across) for rule in crossing]), _REGULAR * pitch

    def beyond(last: Rule, step: float) -> list[Rule]:
        middles = last.at(places) + step / 2
        running_on = sum(rule.misses(m) < slack for rule, m in zip(crossing, middles, strict=True))
        inner = places[1:-1]
        return [
            rule
            for rule in spare
            if running_on > 2
            and rule.strength > last.strength / 2
            and rule.misses(inner).max() < slack
            and np.abs(rule.along[[0, -1]] - last.along[[0, -1]]).min() < pitch / 2
            and np.abs(rule.at(inner) - last.at(inner) - step).max() < slack
        ][:1]

    return [*beyond(own[0], -pitch), *own, *beyond(own[-1], pitch)]


def _parts(grid: Grid) -> list[Grid]:
    """Two grids side by side, or a grid and a frame beside it, have no rules between them."""
    corners = grid.corners

    def runs(own: list[Rule], crossing: list[Rule], places: Array) -> list[list[Rule]]:
        tests = places[:, :-1, None] + np.diff(places)[..., None] * np.array([0.3, 0.5, 0.7])
        missed = np.array(
            [rule.misses(row).max(axis=1) for rule, row in zip(crossing, tests, strict=True)]
        )
        spacing = np.median(np.diff(crossing[0].along))
        gaps = np.flatnonzero((missed < 0.75 * spacing + 1.5).mean(axis=0) < _CROSSED) + 1
        return [own[a:b] for a, b in pairwise([0, *gaps.tolist(), len(own)]) if b - a > 1]

    return [
        Grid(level, upright)
        for level in runs(grid.level, grid.upright, corners[..., 1].T)
        for upright in runs(grid.upright, grid.level, corners[..., 0])
    ]


def _surplus(crossed: Array) -> Array:
    """For each rule, the share of the others that it crosses, less the share that it should."""
    needed = np.full(len(crossed), _CROSSED)
    needed[[0, -1]] = _BORDER_CROSSED
    return np.asarray(crossed.mean(axis=1) - needed)


def _evened(grid: Grid) -> Grid:
    """Among many equal squares, a crease is no rule, and a rule that has faded is still there."""
    pitches = grid.pitches()
    pitch = float(np.median(np.concatenate(pitches)))
    if min(grid.shape) < _FEWEST_REGULAR or any(
        np.mean(np.abs(own / pitch - 1) < _REGULAR) < 0.5 for own in pitches
    ):
        return grid
    families = []
    for rules, own in zip((grid.level, grid.upright), pitches, strict=True):
        places, usual = (
            np.append(0, own.cumsum()),
            float(np.median(own[np.abs(own / pitch - 1) < _REGULAR])),
        )
        steps = (places - places[:, None]) / usual
        cells = steps.round()
        fits = (cells >= 1) & (cells <= 2) & (np.abs(steps - cells) < 1.4 * _REGULAR)
        # The chain of rules at whole steps that keeps the most of them.
        chains = [[index] for index in range(len(rules))]
        for later, earlier in np.argwhere(fits.T).tolist():
            longer = [*chains[earlier], later]
            chains[later] = max(chains[later], longer, key=lambda chain: _evenness(chain, steps))
        chain = max(chains, key=lambda chain: _evenness(chain, steps))
        kept = [rules[chain[0]]]
        for one, other in pairwise(chain):
            first, second = rules[one], rules[other]
            if cells[one, other] == 2:
                kept.append(Rule(first.along, (first.across + second.at(first.along)) / 2, 0))
            kept.append(second)
        families.append(kept if len(chain) >= 0.7 * len(rules) else rules)
    return Grid(families[0], families[1])


def _evenness(chain: list[int], steps: Array) -> float:
    return sum(1 - 0.9 * abs(steps[one, other] - 1) for one, other in pairwise(chain))


def _with_open_ends(grid: Grid) -> Grid:
    """Where most rules run on for a whole cell, a border is missing, or cut off by the picture."""
    corners, open_sides, sides = grid.corners, 0, []
    families = (
        (grid.level, grid.upright, corners[..., 1]),
        (grid.upright, grid.level, corners[..., 0].T),
    )
    for (own, crossing, places), pitches in zip(families, grid.pitches(), strict=True):
        ends = np.array([rule.along[[0, -1]] for rule in crossing]).T
        borders: list[list[Rule]] = []
        for end, sign in ((0, -1), (-1, 1)):
            overshoot = float(np.percentile(sign * (ends[end] - places[end]), 30))
            open_sides += overshoot > 0.25 * np.median(pitches)
            middles = places[end] + sign * overshoot / 2
            is_drawn = (
                np.mean([r.misses(m) < 6 for r, m in zip(crossing, middles, strict=True)]) > 0.7
            )
            is_cell = is_drawn and _OPEN_END * np.median(pitches) < overshoot < 1.6 * pitches.max()
            borders.append(
                [Rule(own[end].along, own[end].across + sign * overshoot, 0)] if is_cell else []
            )
        sides.append([*borders[0], *own, *borders[1]])
    return Grid(sides[0], sides[1], int(open_sides))
