"""Colored cells and rows, as in a screenshot. The writing on them may be light or dark."""

from typing import NamedTuple

import cv2
import numpy as np

from rbf_desktop.runtime.arrays import Array

_SURVEY_SIDE = 200
_RENDERED = 0.5  # the share of the pixels that equal their neighbour; a photo has grain
_FLAT, _OTHER_COLOR = 8, 40  # levels
_LEAST_SHARE = 0.001  # of the picture, in a second color
_SAMPLES = 500
_LOWEST = 8  # pixels
_SQUARE = 0.8  # the share of an outline that runs level or upright
_CONVEX = 0.95  # the share of its hull that a rounded button fills
_BARE = 0.4  # the share of a fill that its writing leaves free
_NOTCH = np.ones((7, 7), np.uint8)  # that a comma makes, close to the cell's side
_AROUND = np.ones((3, 3), np.uint8)


class _Fill(NamedTuple):
    window: tuple[slice, slice]
    mask: Array
    color: Array
    has_writing: bool


def without_fills(pixels: Array) -> Array:
    """Dark on white, if there is writing on fills of several colors; or else as they are."""
    channels = np.atleast_3d(pixels)
    fills = _fills(channels) if _has_flat_colors(channels) else []
    colors = np.array([fill.color for fill in fills if fill.has_writing], int)
    if not len(colors) or np.ptp(colors, axis=0).max() < _OTHER_COLOR:
        return pixels
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    page = np.median(rim, axis=0)
    light = channels if page.mean() > 127 else ~channels
    plain = light.copy()
    for fill in sorted(fills, key=lambda fill: -fill.mask.size):
        if fill.has_writing or _is_empty_cell(fill, colors):
            own = channels[fill.window]
            is_page = np.abs(fill.color - page).max() <= _FLAT
            shown = light[fill.window] if is_page else _on_white(own, fill.color)
            np.copyto(plain[fill.window], shown, where=fill.mask[..., None])
    return plain.reshape(pixels.shape)


def _on_white(pixels: Array, color: Array) -> Array:
    contrast = _largest(cv2.absdiff(pixels, np.full_like(pixels, color)))
    strongest = int(np.maximum(color, ~color).max())
    return cv2.bitwise_not(cv2.convertScaleAbs(contrast, alpha=255 / strongest))[..., None]


def _largest(channels: Array) -> Array:
    return np.asarray(np.maximum.reduce(cv2.split(channels)))


def _has_flat_colors(pixels: Array) -> bool:
    step = max(pixels.shape) // _SURVEY_SIDE + 1
    here, beside, below = (
        pixels[top:, left:][: len(pixels) - 3 : step, : pixels.shape[1] - 3 : step]
        for top, left in ((0, 0), (0, 3), (3, 0))
    )
    flat = here[((here == beside) & (here == below)).all(axis=2)].astype(int)
    if flat.size <= _RENDERED * here.size:
        return False
    differs = np.abs(flat - np.median(flat, axis=0)).max(axis=1) >= _OTHER_COLOR
    return bool(differs.mean() > _LEAST_SHARE)


def _fills(pixels: Array) -> list[_Fill]:
    flat = _largest(cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, _AROUND)) <= _FLAT
    flat[[0, -1]] = flat[:, [0, -1]] = False  # so that each fill has a pixel around it
    outlines, tree = cv2.findContours(flat.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    parents = tree[0, :, 3] if outlines else np.empty(0, int)
    areas = np.array(list(map(cv2.contourArea, outlines)))
    holes = np.bincount(parents + 1, minlength=len(areas) + 1)[1:]
    covered = np.bincount(parents + 1, areas, len(areas) + 1)[1:]
    fills = []
    for index in np.flatnonzero((parents < 0) & (areas > _LOWEST**2)).tolist():
        outline, area = outlines[index], areas[index]
        _, _, width, height = cv2.boundingRect(outline)
        is_cell = _is_square(outline) or area > _CONVEX * cv2.contourArea(cv2.convexHull(outline))
        if height >= _LOWEST and covered[index] < (1 - _BARE) * area and is_cell:
            # A blocky 0 or 8 has holes too, but it is taller than wide.
            has_writing = holes[index] > (0 if width > 1.5 * height else 2)
            window, mask = _region(outline)
            inside = pixels[window][mask & flat[window]]
            inside = inside[:: len(inside) // _SAMPLES + 1]
            color = np.median(inside, axis=0).astype(np.uint8)
            if (inside == color).all(axis=1).mean() > _RENDERED:
                fills.append(_Fill(window, mask, color, has_writing))
    return fills


def _is_square(outline: Array) -> bool:
    steps = np.abs(outline - np.roll(outline, 1, axis=0))[:, 0]
    lengths = steps.max(axis=1)
    is_side = (steps.min(axis=1) == 0) & (lengths >= _LOWEST)
    return bool(lengths[is_side].sum() > _SQUARE * lengths.sum())


def _is_empty_cell(fill: _Fill, colors: Array) -> bool:
    """A bold minus is flat and square too, and may have another fill's color."""
    height, width = fill.mask.shape
    is_known = (np.abs(colors - fill.color).max(axis=1) <= _FLAT).any()
    return bool(is_known and min(width, height) > 1.5 * _LOWEST and width > height)


def _region(outline: Array) -> tuple[tuple[slice, slice], Array]:
    """A window of the picture, and the mask of what the outline surrounds in it."""
    left, top, width, height = cv2.boundingRect(outline)
    rim = len(_NOTCH)
    mask = np.zeros((height + 2 * rim, width + 2 * rim), np.uint8)
    cv2.fillPoly(mask, [outline], (1,), offset=(rim - left, rim - top))
    wider = cv2.dilate(cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _NOTCH), _AROUND)
    window = slice(top - 1, top + height + 1), slice(left - 1, left + width + 1)
    return window, wider[rim - 1 : 1 - rim, rim - 1 : 1 - rim] > 0
