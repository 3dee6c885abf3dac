"""The patches of a picture as marks of ink."""

from collections.abc import Sequence

import numpy as np

from rbf_desktop import limits
from rbf_desktop.ink.image import SIDE
from rbf_desktop.ink.layout.rows import weighted_quantile
from rbf_desktop.ink.pictures.appendages import without_appendages
from rbf_desktop.ink.pictures.cuts import slices
from rbf_desktop.ink.pictures.frame import frame
from rbf_desktop.ink.pictures.patches import Patch, line_through, merged
from rbf_desktop.ink.pieces import OUTLINE_POINTS, Group, Mark, Piece, Strokes
from rbf_desktop.runtime.arrays import Array

_LOW_LINK = 0.35  # of the patch's height
_SPREAD = np.arange(OUTLINE_POINTS) / OUTLINE_POINTS


class PatchInk:
    def __init__(
        self, patches: Sequence[Patch], type_height: float = 0.0, lines: Sequence[Patch] = ()
    ) -> None:
        """`lines` have been taken out of the writing."""
        self.type_height = type_height
        limits.check(len(patches), limits.PICTURE_MARKS, "separate marks")
        self.pen, self._strength = 1.0, 255.0
        if patches:
            pens, strengths, lengths = np.array([(p.pen, p.strength, p.length) for p in patches]).T
            self.pen = weighted_quantile(pens, lengths, 0.5)
            self._strength = weighted_quantile(strengths, lengths, 0.5)
        self.marks: Sequence[Mark] = [self._mark(patch) for patch in patches]
        boxes = [*(line.box for line in lines), *filter(None, map(line_through, patches))]
        self.lines = np.array(boxes, float).reshape(-1, 4)

    def _mark(self, patch: Patch) -> Mark:
        body, appendages = without_appendages(patch)
        parts = slices(body, is_print=self.type_height > 0)

        def piece(part: Patch, severed: float, is_link: bool, neck: float) -> Piece:
            outline = part.outline[(_SPREAD * len(part.outline)).astype(int)]
            faintness = max(1 - (part if neck else patch).strength / self._strength, 0.0)
            return Piece(part.box, part.ink, outline, patch.ink, is_link, severed, faintness, neck)

        pieces = [piece(part, 0.0, False, neck) for part, neck in appendages]
        for index, (part, severed) in enumerate(parts):
            is_link = 0 < index < len(parts) - 1 and part.box.height < _LOW_LINK * patch.box.height
            pieces.append(piece(part, severed / patch.pen, is_link, 0.0))
        return Mark(patch.box, patch.length, tuple(pieces))

    def strokes(self, group: Group) -> Strokes:
        return ()

    def images(self, groups: Sequence[Group], least: Array) -> Array:
        images = np.empty((len(groups), SIDE, SIDE), np.uint8)
        for index, (group, size) in enumerate(zip(groups, least.tolist(), strict=True)):
            patches = [Patch(int(piece.box.top), int(piece.box.left), piece.ink) for piece in group]
            images[index] = frame(merged(patches).ink, size)
        return images
