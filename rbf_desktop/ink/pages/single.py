"""A picture that is known to hold one symbol, as those of a data set are."""

import numpy as np
from PIL import Image

from rbf_desktop.ink.image import BOX, SIDE
from rbf_desktop.ink.pages.page import pages, scan
from rbf_desktop.ink.pictures.colors import as_opaque
from rbf_desktop.ink.pictures.frame import frame, frame_whole
from rbf_desktop.ink.pictures.framed import as_framed
from rbf_desktop.ink.pictures.patches import merged
from rbf_desktop.runtime.arrays import Array

_REACH = 0.6  # of the main patch's extent
_CRUMB = 0.15


def already_framed(picture: Image.Image) -> Array | None:
    if picture.size != (SIDE, SIDE):
        return None
    images, framed = as_framed(np.asarray(as_opaque(picture).convert("L"))[None])
    return images[0] if framed[0] else None


def single_symbol(picture: Image.Image) -> Array:
    """Its 28×28. Only an even picture gives a blank."""
    framed = already_framed(picture)
    if framed is not None:
        return framed
    patches = (
        pages(scan(picture), only_likeliest=True)[0].patches if max(picture.size) >= BOX else []
    )
    if not patches:
        return frame_whole(np.asarray(as_opaque(picture).convert("L")))
    main = max(patches, key=lambda patch: int(patch.ink.sum()))
    parts = [
        patch
        for patch in patches
        if patch.box.distance(main.box) < _REACH * main.extent
        and patch.extent > _CRUMB * main.extent
    ]
    return frame(merged(parts).ink)
