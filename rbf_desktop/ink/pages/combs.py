"""The fields of a form: a line with a wall or a tick between each digit's place and the next."""

import cv2
import numpy as np

from rbf_desktop.ink.pages.rules import Rule
from rbf_desktop.runtime.arrays import Array

# In heights of the writing.
_LOWEST, _HIGHEST = 0.2, 3.0
_NARROWEST, _WIDEST = 0.5, 3.0  # a digit's place
_AT_THE_END, _BEYOND = 0.5, 0.25
_TALLEST_TICK, _LOWEST_WALL = 0.75, 1.1  # between those, it is underlined 1s
_SLACK = 0.08

_FEWEST_PLACES = 2
_FEWEST_TICKS = 5  # a few low marks on a line may be commas
_PRESENT = 0.85
_DENSE = 0.4  # of the line: with more ink on it, any steps would fit
_AS_DARK = 0.45  # of the line's strength
_LEANS = np.linspace(-0.12, 0.12, 9)
_WOBBLE = np.ones((1, 3), np.uint8)


def teeth(line: Rule, levels: Array, height: float) -> list[Rule]:
    """The upright rules that stand on it at even steps from end to end, if there are such."""
    x = np.arange(line.along[0] - _BEYOND * height, line.along[-1] + _BEYOND * height)
    foot = line.at(x) - line.thickness / 2

    def inked(up: Array, lean: float) -> Array:
        rows = (foot - up[:, None]).round().astype(int).clip(0, len(levels) - 1)
        columns = (x + lean * up[:, None]).round().astype(int).clip(0, levels.shape[1] - 1)
        strip = cv2.dilate(levels[rows, columns], _WOBBLE)
        return np.asarray(strip > _AS_DARK * line.strength)

    def rises(lean: float, highest: float) -> Array:
        """How far ink goes straight up from each place."""
        strip = inked(np.arange(max(round(highest * height), 2)), lean)
        return np.asarray(np.logical_and.accumulate(strip).sum(axis=0))

    places = _even_steps(rises(0, _LOWEST) >= round(_LOWEST * height), height)
    if not len(places):
        return []
    slack = round(_SLACK * height)
    around = (places[:, None] + np.arange(-slack, slack + 1)).clip(0, len(x) - 1)
    tried = [rises(lean, _HIGHEST)[around] for lean in _LEANS]
    best = int(np.argmax([one.sum() for one in tried]))
    rise = float(np.median(tried[best].max(axis=1)))
    are_ticks = rise < _TALLEST_TICK * height and len(places) >= _FEWEST_TICKS
    lid = inked(rise + np.arange(-line.thickness, line.thickness), 0)[:, places[0] : places[-1]]
    has_lid = lid.any(axis=0).mean() > _PRESENT
    if not (are_ticks or has_lid or rise > _LOWEST_WALL * height):
        return []
    shares = np.minimum(tried[best], rise) ** 2 + 1e-9
    up = np.linspace(rise, -line.thickness / 2, 8)
    return [
        Rule(foot[round(at)] - up, x[0] + at + _LEANS[best] * up, line.strength, line.thickness)
        for at in (np.vecdot(around, shares) / shares.sum(axis=1)).tolist()
    ]


def _even_steps(standing: Array, height: float) -> Array:
    """The most places at even steps, from the first to the last, nearly all of which have ink."""
    inked, end = np.flatnonzero(standing), (_AT_THE_END + _BEYOND) * height
    if len(inked) and max(inked[0], len(standing) - inked[-1]) < end and standing.mean() < _DENSE:
        first, last = inked[0] + _SLACK * height / 2, inked[-1] - _SLACK * height / 2
        span = (last - first) / height
        fewest = max(int(np.ceil(span / _WIDEST)), _FEWEST_PLACES)
        for count in range(int(span / _NARROWEST), fewest - 1, -1):
            places = np.linspace(first, last, count + 1)
            misses = np.abs(places[:, None] - inked).min(axis=1)
            if (misses < _SLACK * height / 2).mean() > _PRESENT:
                return np.asarray(places.round(), int)
    return np.empty(0, int)
