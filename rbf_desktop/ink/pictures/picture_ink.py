"""A picture as pieces of ink."""

import math

import numpy as np
from PIL import Image

from rbf_desktop.ink.image import BOX, SIDE
from rbf_desktop.ink.pictures.blots import Blot, merged
from rbf_desktop.ink.pictures.frame import frame, frame_whole
from rbf_desktop.ink.pictures.framed import FramedInk, as_framed
from rbf_desktop.ink.pictures.paper import as_opaque, ink_strength
from rbf_desktop.ink.pictures.patch_ink import PatchInk
from rbf_desktop.ink.pictures.patches import Patch
from rbf_desktop.ink.pictures.sifting import find_blots
from rbf_desktop.ink.pieces import Ink, enclose
from rbf_desktop.runtime.arrays import Array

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


def picture_ink(picture: Image.Image) -> Ink:
    framed = _already_framed(picture)
    if framed is not None:
        return FramedInk(framed)
    return PatchInk(
        [Patch(blot.top, blot.left, np.ascontiguousarray(blot.ink)) for blot in _blots(picture)[0]]
    )


def single_digit(picture: Image.Image) -> Array:
    """The 28×28 of a picture that is known to hold one digit. Only an even one gives a blank."""
    framed = _already_framed(picture)
    if framed is not None:
        return framed
    blots = _blots(picture)[0] if max(picture.size) >= BOX else []
    if not blots:
        return frame_whole(np.asarray(as_opaque(picture).convert("L")))
    main = max(blots, key=lambda blot: int(blot.ink.sum()))
    return frame(merged([b for b in blots if b.box.distance(main.box) < 0.6 * main.extent]).ink)
