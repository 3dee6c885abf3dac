"""From an ink map to separate blots of writing, without specks and the edges of the page."""

import numpy as np
from scipy import ndimage

from rbf_desktop import limits
from rbf_desktop.ink.pictures.blots import Blot, cropped
from rbf_desktop.ink.pictures.mending import mended
from rbf_desktop.ink.pictures.morphology import mirrored
from rbf_desktop.ink.pictures.ruling import without_ruling
from rbf_desktop.ink.pieces import enclose
from rbf_desktop.runtime.arrays import Array

_FAINTEST = 12  # of 255: weaker marks are the paper's own
_FAINT_HEIGHT = 24
_EDGE = 0.3  # of the ink's strength: where a stroke ends
_CORE = 0.45  # what every real stroke reaches somewhere
_NEIGHBOURHOOD = np.ones((3, 3), bool)


def find_blots(strength: Array) -> list[Blot]:
    strength, floor = _denoised(strength)
    strength = without_ruling(strength, max(floor * 2 // 3, _FAINTEST // 2))
    if strength.max() <= floor:
        return []
    level = _ink_level(strength, floor)
    edge = max(int(_EDGE * level), floor * 2 // 3)
    writing = cropped(strength * (strength > edge))
    blots = _components(writing, max(int(_CORE * level), floor))
    blots = _without_margins(blots, strength.shape)
    blots = _without_specks(mended(blots))
    # Grain and JPEG's ripples make faint marks too, but small ones.
    faint = level < 2.5 * floor and max(strength.shape) > 4 * _FAINT_HEIGHT
    return [] if faint and all(blot.extent < _FAINT_HEIGHT for blot in blots) else blots


def _denoised(strength: Array) -> tuple[Array, int]:
    """The map with plain paper at zero, and the strength that grain does not reach."""
    paper, spread = _grain(strength)
    if 6 * spread > 0.3 * (int(strength.max()) - paper) and min(strength.shape) > 40:
        sums = mirrored(strength, 1).astype(np.uint16)
        sums = sums[:-2] + sums[1:-1] + sums[2:]
        strength = ((sums[:, :-2] + sums[:, 1:-1] + sums[:, 2:]) // 9).astype(np.uint8)
        paper, spread = _grain(strength)
    floor = max(min(int(5.5 * spread), 100), _FAINTEST)
    return np.maximum(strength, paper) - np.uint8(paper), floor


def _grain(strength: Array) -> tuple[int, float]:
    """The paper's level and its standard deviation, from the faint half, where no ink is."""
    step = max(strength.shape) // 200 + 1
    counts = np.bincount(strength[::step, ::step].ravel()).cumsum()
    low, middle = np.searchsorted(counts, counts[-1] * np.array([0.1, 0.45])).tolist()
    if 2 * middle > len(counts):  # bold writing covers that half too
        return low, 0.0
    return middle, (middle - low) / 1.15


def _ink_level(strength: Array, floor: int) -> int:
    """The strength of the strokes, even if some specks or edges of the page are darker."""
    peak = int(strength.max())
    while peak > floor:
        dark = _components(cropped(strength * (strength > max(peak // 2, floor))), 0)
        strokes = [blot for blot in dark if blot.is_stroke and not _hugs_edge(blot, strength.shape)]
        if strokes:
            ink = np.concatenate([blot.ink[blot.ink > 0] for blot in strokes])
            return int(np.partition(ink, len(ink) * 3 // 4)[len(ink) * 3 // 4])
        peak //= 2
    return int(strength.max())


def _components(blot: Blot, core: int) -> list[Blot]:
    """The connected parts that are stronger than `core` somewhere; of very many, the largest."""
    labels, count = ndimage.label(blot.ink, _NEIGHBOURHOOD)
    if count == 1:
        return [blot] if blot.ink.max() > core else []
    sizes = np.bincount(labels[blot.ink > core], minlength=count + 1)[1:]
    places = ndimage.find_objects(labels)
    chosen = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), 2 * limits.PIECES)]
    if len(chosen) > 200:  # dust, which would take long to sift one by one
        chosen = chosen[sizes[chosen] > 3]
    return [
        Blot(
            blot.top + places[index][0].start,
            blot.left + places[index][1].start,
            blot.ink[places[index]] * (labels[places[index]] == index + 1),
        )
        for index in chosen.tolist()
    ]


def _hugs_edge(blot: Blot, shape: tuple[int, ...]) -> bool:
    """Whether all of it lies along the picture's edges, as a frame or the rim of a scan does."""
    height, width = shape
    rim = max(min(height, width) // 12, 2)
    rows = slice(max(rim - blot.top, 0), max(height - rim - blot.top, 0))
    columns = slice(max(rim - blot.left, 0), max(width - rim - blot.left, 0))
    box = blot.box
    touches = min(box.left, box.top, width - box.right, height - box.bottom) <= rim // 4
    long = box.width > width / 2 or box.height > height / 2
    return touches and long and not blot.ink[rows, columns].any()


def _without_margins(blots: list[Blot], shape: tuple[int, ...]) -> list[Blot]:
    """Drop frames, and what the picture's edge cuts off, if there is writing clear of both."""
    height, width = shape

    def at_edge(blot: Blot) -> bool:
        box = blot.box
        return min(box.left, box.top, width - box.right, height - box.bottom) == 0

    clear = [blot for blot in blots if not at_edge(blot) and blot.is_stroke]
    if not clear:
        # A shadow leaves a stubby wedge where it meets the edge.
        wedges = [
            b for b in blots if b.extent < min(8 * b.stroke, 0.6 * min(shape)) and b.stroke > 9
        ]
        inner = [b for b in blots if not _hugs_edge(b, shape) and not (at_edge(b) and b in wedges)]
        tight = min(shape) < 64 or max(shape) > 4 * min(shape)
        return blots if tight and not inner else inner
    sample = max(clear, key=lambda blot: blot.extent)
    writing = enclose(blot.box for blot in clear)

    def belongs(blot: Blot) -> bool:
        box = blot.box
        gap = box.distance(writing)
        if _hugs_edge(blot, shape):
            return (
                gap < 2 * sample.stroke
                and blot.extent < 0.9 * max(shape)
                and sample.extent > 0.6 * height
            )
        same_pen = sample.stroke / 2.5 < blot.stroke < 2.5 * sample.stroke
        darker = blot.ink.max() > 1.5 * sample.ink.max()
        return darker or (
            same_pen and (gap < sample.extent / 4 or box.height > sample.box.height / 2)
        )

    return [blot for blot in blots if not at_edge(blot) or belongs(blot)]


def _without_specks(blots: list[Blot]) -> list[Blot]:
    """Keep what is tall enough for a digit, and what lies close enough to be part of one."""
    strokes = [blot for blot in blots if blot.is_stroke]
    if not strokes:
        return []
    height = max(max(blot.box.height, blot.box.width / 4) for blot in strokes)
    digits = [blot for blot in strokes if blot.box.height >= 0.35 * height] or strokes
    limits.check(len(digits), limits.PIECES, "separate marks")
    whole = set(map(id, digits))
    parts = [
        blot
        for blot in blots
        if id(blot) not in whole
        and 0.15 * height <= blot.extent <= 2.2 * height
        and (blot.is_stroke or blot.extent >= 2 * blot.stroke)
        and any(blot.box.distance(digit.box) < 0.3 * digit.box.height for digit in digits)
    ]
    return digits + parts
