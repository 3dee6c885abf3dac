"""What speaks for or against an edge, besides the network's output for the symbol in question."""

from typing import NamedTuple

import numpy as np

from rbf_desktop.ink.layout.lattice import Lattice
from rbf_desktop.ink.layout.media import Medium
from rbf_desktop.ink.layout.rows import weighted_quantile
from rbf_desktop.ink.symbols import SIGNS, UNKNOWN
from rbf_desktop.runtime.arrays import Array, blocks

# The network's outputs, gathered: the best digit but 1, the 1, and so on.
KINDS = ("digit", "1", *SIGNS, UNKNOWN)

# A measure acts through a curve with these corners. Lengths are in heights of the digits nearby.
CURVES = {
    "height": (0, 0.12, 0.25, 0.45, 0.7, 1, 1.3, 1.8, 2.6),
    "width": (0, 0.12, 0.3, 0.6, 1, 1.5, 2.2),
    "middle": (-0.5, -0.15, 0.1, 0.3, 0.5, 0.75, 1.2),
    "height in the row": (0, 0.3, 0.55, 0.75, 1, 1.5),
    "height in its mark": (0.3, 0.55, 0.75, 0.9, 1),
    "aspect": (-2.5, -1.2, -0.5, 0, 0.5, 1.5),
    "slant": (-0.3, 0, 0.25, 0.5, 0.9),
    "slant beside its neighbours'": (-0.3, 0, 0.25, 0.6),
    "distance inside": (0, 0.04, 0.1, 0.22, 0.5),
    "distance before": (0, 0.04, 0.12, 0.3, 0.7),
    "distance after": (0, 0.04, 0.12, 0.3, 0.7),
    "blank before": (-0.6, -0.25, 0, 0.3),
    "blank after": (-0.6, -0.25, 0, 0.3),
    "size in pens": (0.7, 1.2, 2, 4, 8),
    "height in print": (0, 0.2, 0.45, 0.75, 0.92, 1, 1.08, 1.3),
    "width in print": (0, 0.15, 0.3, 0.45, 0.6, 0.8, 1.1),
    "middle in print": (-0.2, 0.05, 0.25, 0.42, 0.5, 0.58, 0.75, 1),
}
FLAGS = (
    "alone",
    "two marks",
    "more marks",
    "stroke cut before",
    "stroke cut after",
    "patch cut before",
    "patch cut after",
    "ink severed",
    "faintness",
    "swallowed tap",
    "swallowed point",
    "spare stem",
    "spare tick",
    "appendage",
    "weak neck",
    *(f"output {kind}" for kind in KINDS),
)
CUE_COUNT = sum(map(len, CURVES.values())) + len(FLAGS)

_NEAR = 6  # pieces on either side of a cut that are compared
_SPREAD = 3.0  # heights over which neighbours count
_ON_A_STROKE = 0.15  # heights
_WEAK_NECK = 0.25  # the share of an appendage's strength that its neck lacks
_AS_IN_PRINT = 0.06  # heights
_FEW_TO_TELL = 0.7  # clear digits
_STEM, _TICK = 0.7, 0.6  # heights: how tall the one is, and how far up the other ends
_EDGES_TOGETHER = 512

_CORNERS = np.concatenate([np.array(corners, float) for corners in CURVES.values()])
_MEASURE_OF = np.repeat(np.arange(len(CURVES)), [len(corners) for corners in CURVES.values()])
_RISE = np.concatenate([[0, *1 / np.diff(corners)] for corners in CURVES.values()])
_FALL = np.concatenate([[*1 / np.diff(corners), 0] for corners in CURVES.values()])


class Band(NamedTuple):
    """For each edge, how the digits around it are written."""

    height: Array
    baseline: Array
    slant: Array
    trust: Array  # from 0 where there are none, to 1
    # Printed digits are so alike that a small departure tells much: a 9 from a g, or a 2 from a ².
    evenness: Array  # from 0 to 1
    usual_height: float
    usual_baseline: Array


def cues(lattice: Lattice, outputs: Array) -> tuple[Array, Band]:
    """(edges, CUE_COUNT), from (edges, KINDS)."""
    left, top, right, bottom = lattice.boxes.T
    width, height = right - left, bottom - top
    outlines = np.array([piece.outline for piece in lattice.pieces]) - lattice.piece_boxes[0, :2]
    outlines = (outlines / lattice.height).astype(np.float32)
    slant = _slants(lattice, outlines)
    distances = _distances(outlines)
    wholes = [id(piece.whole) for piece in lattice.pieces]
    marks = np.array(
        [
            len(set(wholes[a:b]))
            for a, b in zip(lattice.firsts.tolist(), lattice.ends.tolist(), strict=True)
        ]
    )
    is_cut = np.array(
        [
            not set(wholes[max(i - _NEAR, 0) : i]).isdisjoint(wholes[i : i + _NEAR])
            for i in range(len(wholes) + 1)
        ]
    )
    is_inner = np.array([False, *[True] * (len(wholes) - 1), False])
    before, after = lattice.firsts, lattice.ends
    band = _band(lattice, outputs, slant, is_cut[before] | is_cut[after])
    across, is_picture = distances[:, -1, -1], lattice.pen > 0
    tiny = 0.03 * lattice.height
    in_print = band.evenness * is_picture

    # Each measure, and how far it applies.
    measures: list[tuple[Array, Array | float]] = [
        (height / band.height, band.trust),
        (width / band.height, band.trust),
        ((band.baseline - (top + bottom) / 2) / band.height, band.trust),
        (height / lattice.height, 1),
        (height / _marks_height(lattice, wholes), is_cut[before] | is_cut[after]),
        (np.log((width + tiny) / (height + tiny)), 1),
        (slant, 1),
        (slant - band.slant, band.trust),
        (_distance_inside(lattice, distances, is_cut), marks > 1),
        (across[before], (is_inner & ~is_cut)[before]),
        (across[after], (is_inner & ~is_cut)[after]),
        (lattice.blanks[before], is_inner[before]),
        (lattice.blanks[after], is_inner[after]),
        (np.maximum(width, height) / (lattice.pen or 1), is_picture),
        (height / band.usual_height, in_print),
        (width / band.usual_height, in_print),
        ((band.usual_baseline - (top + bottom) / 2) / band.usual_height, in_print),
    ]
    values, shares = np.empty((2, len(CURVES), len(left)))
    for index, (value, share) in enumerate(measures):
        values[index], shares[index] = value, share
    offsets = values.T[:, _MEASURE_OF] - _CORNERS
    hats = (1 + np.minimum(offsets * _RISE, -offsets * _FALL)).clip(0) * shares.T[:, _MEASURE_OF]
    severed = np.array([*(piece.severed for piece in lattice.pieces), 0]).clip(0, 5) / 2
    faintness = lattice.over_edges(np.minimum, [piece.faintness for piece in lattice.pieces])
    necks = lattice.over_edges(np.minimum, [piece.neck for piece in lattice.pieces])
    is_loose = ~is_cut[before] & ~is_cut[after]
    points = _as_points(lattice, outputs, band) * (1 - faintness)
    swallowed = _swallowed(lattice, points * is_loose, across)
    stems = outputs[:, KINDS.index("1")].clip(0, 1) * (height > _STEM * band.height)
    is_high = band.baseline - bottom > _TICK * band.height
    ticks = is_high * (width < height) * band.trust * (1 - faintness)
    flags = [
        1 - band.trust,
        marks == 2,
        marks > 2,
        is_cut[before] & (not is_picture),
        is_cut[after] & (not is_picture),
        is_cut[before] & is_picture,
        is_cut[after] & is_picture,
        severed[before],
        faintness,
        swallowed * (not is_picture),
        swallowed * is_picture,
        *(_spare(lattice, outputs, part * is_loose) for part in (stems, ticks)),
        necks > 0,
        (necks > 0) * (1 - necks) / _WEAK_NECK,
    ]
    return np.column_stack([hats, *flags, outputs.clip(0, 1)]).astype(np.float32), band


def _as_points(lattice: Lattice, outputs: Array, band: Band) -> Array:
    """How much each edge is a point or a comma, by its shape and its place."""
    # The short stem of a drawn 4 looks like a comma, and often stands apart.
    kinds = [KINDS.index(sign) for sign in (".," if lattice.pen else ".")]
    shape = outputs[:, kinds].sum(axis=1).clip(0, 1)
    lowness = (2 - (band.baseline - lattice.boxes[:, 3]) / (0.15 * band.height)).clip(0, 1)
    return np.asarray(shape * lowness * band.trust)


def _swallowed(lattice: Lattice, as_points: Array, across: Array) -> Array:
    """How much the first or the last part of a longer edge is a point on its own."""
    is_single, points = lattice.stops - lattice.starts == 1, np.zeros(len(lattice.cuts))
    points[lattice.starts[is_single]] = as_points[is_single]
    # A pen that bounces leaves its dot on the stroke.
    apart = (
        (across[lattice.cuts] / _ON_A_STROKE).clip(0, 1) ** 2
        if not lattice.pen
        else np.ones(len(points))
    )
    first, last = lattice.starts, lattice.stops - 1
    at_ends = np.maximum(points[first] * apart[first + 1], points[last] * apart[last])
    return np.asarray(at_ends * (lattice.stops - lattice.starts > 1))


def _spare(lattice: Lattice, outputs: Array, as_parts: Array) -> Array:
    """How much the first or the last part of an edge is such a part, and the rest a clear digit."""
    starts, stops = lattice.starts, lattice.stops
    nodes, counts = len(lattice.cuts), stops - starts
    parts, digits = np.zeros((2, nodes, counts.max() + 1))
    parts[starts, counts], digits[starts, counts] = as_parts, outputs[:, 0].clip(0, 1) ** 2
    without_first = parts[starts, 1] * digits[starts + 1, counts - 1]
    without_last = parts[stops - 1, 1] * digits[starts, counts - 1]
    return np.asarray(np.maximum(without_first, without_last))


def _marks_height(lattice: Lattice, wholes: list[int]) -> Array:
    """For each edge, the height of the tallest mark of which it has a part."""
    marks = np.unique(wholes, return_inverse=True)[1]
    tops, bottoms = np.full(len(marks), np.inf), np.full(len(marks), -np.inf)
    np.minimum.at(tops, marks, lattice.piece_boxes[:, 1])
    np.maximum.at(bottoms, marks, lattice.piece_boxes[:, 3])
    return lattice.over_edges(np.maximum, (bottoms - tops)[marks]) + 1e-6 * lattice.height


def _slants(lattice: Lattice, outlines: Array) -> Array:
    """How far each edge's ink leans to the right, for each step up."""
    x, y = outlines.astype(float).transpose(2, 0, 1)
    sizes = np.ptp(x, axis=1) + np.ptp(y, axis=1) + 1e-6
    sums = np.stack([x**0, x, y, y * y, x * y]).mean(axis=2) * sizes
    running = np.concatenate([np.zeros((5, 1)), sums.cumsum(axis=1)], axis=1)
    totals = running[:, lattice.ends] - running[:, lattice.firsts]
    mean_x, mean_y, yy, xy = totals[1:] / totals[0]
    return np.asarray((mean_x * mean_y - xy) / (np.maximum(yy - mean_y**2, 0) + 0.004))


def _band(lattice: Lattice, outputs: Array, slant: Array, is_slice: Array) -> Band:
    """From the clearest digits nearby, other than the edge itself."""
    left, top, right, bottom = (
        (lattice.boxes - np.tile(lattice.boxes[0, :2], 2)) / lattice.height
    ).T
    x, y, height = (left + right) / 2, (top + bottom) / 2, bottom - top
    # What looks like a 1 may be a slash, a bracket or the stem of a 4.
    clarity = np.maximum(outputs[:, 0].clip(0, 1) ** 2, 0.35 * outputs[:, 1].clip(0, 1) ** 2)
    clarity = (clarity + 0.02) * ((height - 0.4) / 0.4).clip(0, 1) * np.where(
        is_slice, 0.3, 1
    ) + 1e-6
    by_clarity = np.argsort(-clarity, kind="stable")
    anchors = by_clarity[np.unique(lattice.starts[by_clarity], return_index=True)[1]]
    weights = clarity[anchors]
    offsets = x[anchors] - weights @ x[anchors] / weights.sum()
    slope = (weights * offsets) @ y[anchors] / ((weights * offsets) @ offsets + 6)
    known = np.column_stack([height**0, height, y - slope * x, slant])[anchors]
    usual = 1e-4 * np.array([1, 1, *weights @ known[:, 2:] / weights.sum()])
    is_print = lattice.medium is Medium.PRINT
    votes = weights * np.where(is_print & (np.abs(known[:, 1] - 1) > _AS_IN_PRINT), 1e-3, 1)
    typical = np.array([weighted_quantile(values, votes, 0.5) for values in known.T[1:3]])
    is_typical = (np.abs(known[:, 1:3] - typical) < _AS_IN_PRINT * typical[0]).all(axis=1)
    sums, (support, alike) = np.empty((len(x), 4)), np.empty((2, len(x)))
    for rows in blocks(len(x), _EDGES_TOGETHER):
        is_other = (lattice.stops[anchors] <= lattice.starts[rows, None]) | (
            lattice.starts[anchors] >= lattice.stops[rows, None]
        )
        others = is_other * weights
        sums[rows] = (
            others / (1 + np.square((x[rows, None] - x[anchors]) / _SPREAD)) @ known + usual
        )
        support[rows], alike[rows] = others.sum(axis=1), others @ is_typical
    heights, middles, slants = sums[:, 1:].T / sums[:, 0]

    def baseline(height: Array, middle: Array) -> Array:
        return np.asarray((middle + slope * x + height / 2) * lattice.height + lattice.boxes[0, 1])

    return Band(
        heights.clip(0.05) * lattice.height,
        baseline(heights, middles),
        slants,
        support / (support + 0.08),
        np.maximum((alike / (support + _FEW_TO_TELL)) ** 4, is_print),
        lattice.height * (1 if is_print else max(typical[0], 0.05)),
        baseline(*typical),
    )


def _distances(outlines: Array) -> Array:
    """[i, p, q]: the least distance from the p + 1 pieces before piece i to q + 1 from it on."""
    count = len(outlines)
    pairs = np.full((count + 2 * _NEAR, 2 * _NEAR), np.inf)  # [_NEAR + piece, how many further on]
    x, y = outlines[..., 0], outlines[..., 1]
    lefts, rights = x.min(axis=1), x.max(axis=1)
    first, step = np.divmod(np.arange(count * _NEAR), _NEAR)
    second = np.minimum(first + step + 1, count - 1)
    close = (first + step + 1 < count) & (lefts[second] - rights[first] < 0.7)
    first, second, step = first[close], second[close], step[close]
    squares = np.square(x[first, :, None] - x[second, None]) + np.square(
        y[first, :, None] - y[second, None]
    )
    pairs[_NEAR + first, step + 1] = np.sqrt(squares.min(axis=(1, 2), initial=np.inf))
    back, on = np.ogrid[:_NEAR, :_NEAR]
    table = pairs[_NEAR + np.arange(count + 1)[:, None, None] - 1 - back, back + on + 1]
    return np.asarray(
        np.minimum.accumulate(np.minimum.accumulate(table, axis=1), axis=2).clip(0, 1)
    )


def _distance_inside(lattice: Lattice, distances: Array, is_cut: Array) -> Array:
    """The widest distance that parts an edge's pieces into a left and a right half."""
    inner = lattice.firsts[:, None] + np.arange(1, 2 * _NEAR)
    inside = inner < lattice.ends[:, None]
    inner = np.minimum(inner, lattice.ends[:, None])
    back, on = inner - lattice.firsts[:, None] - 1, lattice.ends[:, None] - inner - 1
    halves = distances[inner, back.clip(0, _NEAR - 1), on.clip(0, _NEAR - 1)]
    return np.asarray((halves * (inside & ~is_cut[inner])).max(axis=1))
