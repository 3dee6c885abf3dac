"""A drawing as pieces of ink."""

from collections.abc import Sequence

from rbf_desktop.ink.pieces import Box, Strokes
from rbf_desktop.ink.strokes.render import render
from rbf_desktop.runtime.arrays import Array

_STRAY = 0.08  # of the writing's height
_UNDERLINE = 2.2


class StrokeInk:
    """Each stroke is a piece. Stray taps and underlines are left out."""

    def __init__(self, strokes: Strokes) -> None:
        boxes = [Box(*s.min(axis=0).tolist(), *s.max(axis=0).tolist()) for s in strokes]
        height = max((max(box.height, box.width / 8) for box in boxes), default=0.0)

        def matters(box: Box) -> bool:
            underline = box.width > _UNDERLINE * height and box.height < height / 3
            return max(box.width, box.height) >= _STRAY * height and not underline

        kept = [index for index, box in enumerate(boxes) if matters(box)] or range(len(boxes))
        kept = sorted(kept, key=lambda index: boxes[index])
        self._strokes = [strokes[index] for index in kept]
        self.boxes = [boxes[index] for index in kept]
        self.origins: Sequence[int] = range(len(kept))

    def strokes(self, group: Sequence[int]) -> Strokes:
        return tuple(self._strokes[piece] for piece in group)

    def images(self, groups: Sequence[Sequence[int]]) -> Array:
        return render([self.strokes(group) for group in groups])
