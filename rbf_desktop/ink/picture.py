"""A picture as pieces of ink."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from rbf_desktop import limits
from rbf_desktop.engine.arrays import Array
from rbf_desktop.ink.blots import Blot, find_blots, merged
from rbf_desktop.ink.cuts import slices
from rbf_desktop.ink.frame import frame
from rbf_desktop.ink.paper import as_opaque, ink_strength
from rbf_desktop.ink.render import SIDE
from rbf_desktop.ink.rows import Box, enclose
from rbf_desktop.ink.stacks import as_framed
from rbf_desktop.ink.strokes import Strokes

_WORKING_PIXELS = 1_000_000
_SHARP_ENOUGH = 60  # pixels of a digit's height


def _blots(picture: Image.Image) -> tuple[list[Blot], int, tuple[int, int]]:
    """The blots, how many of the picture's pixels each of theirs spans, and their origin."""
    picture = as_opaque(picture)

    def search(region: tuple[int, int, int, int], pixels: int) -> tuple[list[Blot], int]:
        area = (region[2] - region[0]) * (region[3] - region[1])
        step = math.ceil(math.sqrt(area / pixels))
        return find_blots(ink_strength(picture.reduce(step, region))), step

    blots, step = search((0, 0, *picture.size), _WORKING_PIXELS)
    height = max((blot.box.height for blot in blots), default=_SHARP_ENOUGH)
    if step == 1 or height >= _SHARP_ENOUGH:
        return blots, step, (0, 0)
    # Small writing in a large photo gets a second, closer look.
    box, margin = enclose(blot.box for blot in blots), 2 * height + 16
    left, top = (max(int((edge - margin) * step), 0) for edge in box[:2])
    right = min(int((box.right + margin) * step), picture.width)
    bottom = min(int((box.bottom + margin) * step), picture.height)
    closer, fine_step = search((left, top, right, bottom), 3 * _WORKING_PIXELS)
    return (closer, fine_step, (left, top)) if closer else (blots, step, (0, 0))


def _already_framed(picture: Image.Image) -> Array | None:
    if picture.size != (SIDE, SIDE):
        return None
    images, framed = as_framed(np.asarray(as_opaque(picture).convert("L"))[None])
    return images[0] if framed[0] else None


class PictureInk:
    """Each blot is a piece; one that is wide enough for two digits is several."""

    def __init__(self, picture: Image.Image) -> None:
        self._framed = _already_framed(picture)
        self._pieces: list[Blot] = []
        self.origins: Sequence[int] = [0]
        if self._framed is not None:
            self.boxes = [Box(*Image.fromarray(self._framed).getbbox() or (0, 0, SIDE, SIDE))]
            return
        blots, step, (left, top) = _blots(picture)
        pieces = [(origin, piece) for origin, blot in enumerate(blots) for piece in slices(blot)]
        limits.check(len(pieces), 4 * limits.PIECES, "separate marks")
        self.origins = [origin for origin, _ in pieces]
        self._pieces = [piece for _, piece in pieces]
        self.boxes = [
            Box(
                left + piece.box.left * step,
                top + piece.box.top * step,
                min(left + piece.box.right * step, picture.width),
                min(top + piece.box.bottom * step, picture.height),
            )
            for piece in self._pieces
        ]

    def strokes(self, group: Sequence[int]) -> Strokes:
        return ()

    def images(self, groups: Sequence[Sequence[int]]) -> Array:
        if self._framed is not None:
            return np.array([self._framed] * len(groups))
        return np.array([frame(merged([self._pieces[i] for i in group]).ink) for group in groups])


def single_digit(picture: Image.Image) -> Array:
    """The 28×28 of a picture that is known to hold one digit; blank if it holds nothing."""
    framed = _already_framed(picture)
    if framed is not None:
        return framed
    blots = _blots(picture)[0]
    if not blots:
        return np.zeros((SIDE, SIDE), np.uint8)
    main = max(blots, key=lambda blot: int(blot.ink.sum()))
    return frame(merged([b for b in blots if b.box.distance(main.box) < 0.6 * main.extent]).ink)
