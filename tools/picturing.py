"""Lines whose every symbol is known, as the ink of pictures: photographed or printed."""

from typing import NamedTuple

import cv2
import numpy as np
from PIL.ImageFont import FreeTypeFont

from rbf_desktop.ink.pages.page import SMALLEST_PRINT, Scan
from rbf_desktop.ink.pages.paper import Strength
from rbf_desktop.ink.pages.sifting import sift
from rbf_desktop.ink.pages.sizes import measure_writing
from rbf_desktop.ink.pictures.patch_ink import PatchInk
from rbf_desktop.ink.strokes.ligatures import along
from rbf_desktop.ink.symbols import DIGITS, SIGNS, UNKNOWN
from rbf_desktop.runtime.arrays import Array
from tools import fonts
from tools.composing import LIGATURE, Line

_OUT_OF_FOCUS = 0.2  # the share of the photos
_SMALLEST_ON_SCREEN = 12  # pixels of the font
_BESIDE = "      80356"
_FLOOR = 12
_SUBPIXELS = 4  # bits


class Pictured(NamedTuple):
    levels: Array
    symbols: list[str]
    spaced: list[bool]
    points: list[Array]


def photographed(line: Line, rng: np.random.Generator) -> Pictured:
    corner, span = (
        np.concatenate(line.strokes).min(axis=0),
        np.ptp(np.concatenate(line.strokes), axis=0),
    )
    height = rng.uniform(20, 60)
    scale = height / line.height
    pen = max(height * rng.uniform(0.03, 0.13), 1.3)

    def placed(points: Array) -> Array:
        return np.asarray((points - corner) * scale + height / 2)

    fine = np.zeros((2 * (span[::-1] * scale + height).astype(int)).tolist(), np.uint8)
    for stroke in line.strokes:
        path = (placed(np.concatenate([stroke[:1], stroke])) * 2 * 2**_SUBPIXELS).astype(np.int32)
        is_dot = np.ptp(stroke, axis=0).max() * scale < pen
        width = round(2 * pen * (rng.choice([0.8, 1, 1, 1.4, 2.2]) if is_dot else 1))
        cv2.polylines(fine, [path], False, (230,), width, cv2.LINE_8, _SUBPIXELS)
    levels = cv2.GaussianBlur(
        cv2.resize(fine, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
        (0, 0),
        rng.uniform(0.3, 0.9) + (rng.random() < _OUT_OF_FOCUS) * rng.uniform(0, 0.03) * height,
    )
    # A pen runs unevenly, and now and then skips.
    pressure = cv2.resize(
        rng.normal(0.8, rng.uniform(0, 0.22), [side // 5 + 2 for side in levels.shape]),
        levels.shape[::-1],
    )
    return Pictured(
        (levels * pressure.clip(0.05, 1)).astype(np.uint8),
        [one.symbol for one in line.symbols],
        [one.spaced for one in line.symbols],
        [placed(np.concatenate([along(s, 40)[0] for s in one.strokes])) for one in line.symbols],
    )


def printed(text: str, name: str, rng: np.random.Generator, blur: float = 0.025) -> Pictured:
    face = fonts.font(name, int(rng.integers(16, 56)))
    return _typeset(text, face, rng.uniform(0, blur * face.size))


def on_screen(
    text: str, name: str, rng: np.random.Generator, is_alone: bool = False
) -> tuple[Pictured, PatchInk | None]:
    """Digits beside it tell the type's height. One number alone is too little to know as print."""
    face = fonts.font(name, round(_SMALLEST_ON_SCREEN * 3 ** rng.random()))
    blur, scale = float(rng.choice([0, 0, 0.4])), 1
    levels = fonts.printed(text + _BESIDE, face, blur)
    found = Scan(Strength(levels, _FLOOR, is_clean=True), np.eye(3))
    if fonts.digit_height(face) < SMALLEST_PRINT:
        found, scale = found.doubled(), 2
    picture = _typeset(text, face, blur)
    patches = sift(found.strength, found.writing).writing if found.writing else []
    own = [patch for patch in patches if patch.left < scale * picture.levels.shape[1]]
    heights = [patch.box.height for patch in patches if patch not in own]
    ink = PatchInk(own, 0 if is_alone else float(np.median(heights))) if own and heights else None
    return picture._replace(points=[scale * points for points in picture.points]), ink


def _typeset(text: str, face: FreeTypeFont, blur: float) -> Pictured:
    levels = fonts.printed(text, face, blur)
    symbols, spaced, points = [], [], []
    for index, character in enumerate(text):
        if (alone := fonts.printed(character, face)).any():
            shift = face.getlength(text[: index + 1]) - face.getlength(character)
            points.append(
                np.argwhere(alone > alone.max() / 2)[:, ::-1] + np.array([shift + 0.5, 0.5])
            )
            symbols.append(character if character in (*DIGITS, *SIGNS) else UNKNOWN)
            spaced.append(text[index - 1 : index] == " ")
    return Pictured(levels, symbols, spaced, points)


def with_specks(picture: Pictured, rng: np.random.Generator) -> Pictured:
    """Dust, and what is left of rules: mostly smaller or fainter than a point."""
    levels, symbols, spaced, points = (
        picture.levels.copy(),
        list(picture.symbols),
        list(picture.spaced),
        list(picture.points),
    )
    height, width = levels.shape
    baseline = np.median([own[:, 1].max() for own in points])
    for _ in range(rng.poisson(rng.choice([1, 1, 4]) * (1 + 0.6 * width / height))):
        size = rng.integers(1, 4, 2) + (rng.random(2) < 0.25) * rng.integers(0, height // 7 + 1)
        left, top = rng.integers([width, height] - size)
        if not levels[
            max(top - 3, 0) : top + size[1] + 3, max(left - 3, 0) : left + size[0] + 3
        ].any():
            # A dark one on the baseline would be a point, for all that anyone could tell.
            is_on_baseline = abs(top - baseline) < 0.13 * height
            darkest = 0.6 if is_on_baseline or size.max() > 5 else 1
            strength = picture.levels.max() * rng.uniform(0.25, darkest)
            levels[top : top + size[1], left : left + size[0]] = strength
            symbols.append(LIGATURE)
            spaced.append(False)
            points.append(np.linspace([left, top], size + np.array([left, top]), 5))
    return Pictured(levels, symbols, spaced, points)


def ink_of(picture: Pictured) -> PatchInk | None:
    strength = Strength(picture.levels, _FLOOR)
    writing = measure_writing(strength)
    patches = sift(strength, writing).writing if writing else []
    return PatchInk(patches) if patches else None
