"""A picture that is known to hold one symbol, as those of a data set are."""

import numpy as np
from PIL import Image

from rbf_desktop.ink.image import BOX, SIDE
from rbf_desktop.ink.pages.page import pages, scan, unruled
from rbf_desktop.ink.pictures.colors import as_opaque
from rbf_desktop.ink.pictures.frame import frame, frame_whole
from rbf_desktop.ink.pictures.framed import as_framed
from rbf_desktop.ink.pictures.patches import Patch, merged
from rbf_desktop.runtime.arrays import Array

_REACH, _FAR_REACH = 0.6, 2.0  # of the main patch's extent
_CRUMB = 0.15


def already_framed(picture: Image.Image) -> Array | None:
    if picture.size != (SIDE, SIDE):
        return None
    images, framed = as_framed(np.asarray(as_opaque(picture).convert("L"))[None])
    return images[0] if framed[0] else None


def single_symbol(picture: Image.Image, is_digit: bool = True) -> Array:
    """Its 28×28. Only an even picture gives a blank. Unlike a digit, a symbol of another script
    may be made of long lines, or of parts that lie far apart.
    """
    framed = already_framed(picture)
    if framed is not None:
        return framed
    patches: list[Patch] = []
    if max(picture.size) >= BOX:
        found = scan(picture)
        patches = (pages(found, only_likeliest=True)[0] if is_digit else unruled(found)).patches
    if not patches:
        return frame_whole(np.asarray(as_opaque(picture).convert("L")))
    main = max(patches, key=lambda patch: int(patch.ink.sum()))
    if is_digit:
        reach, least = _REACH * main.extent, _CRUMB * main.extent
    else:
        reach, least = _FAR_REACH * main.extent, min(_CRUMB * main.extent, 0.9 * main.pen)
    parts = [p for p in patches if p.box.distance(main.box) < reach and p.extent > least]
    return frame(merged(parts).ink)
