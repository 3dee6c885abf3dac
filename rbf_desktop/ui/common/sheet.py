"""What is on the canvas: strokes, a stored image, or pages of pictures."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QImage

from rbf_desktop.ink.image import SIDE
from rbf_desktop.ink.pictures.framed import FramedInk
from rbf_desktop.ink.pieces import Ink, Strokes
from rbf_desktop.ink.strokes.stroke_ink import StrokeInk
from rbf_desktop.recognition.pictures.album import Album
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.ui.look import theme


@dataclass(frozen=True, eq=False)
class Sheet:
    size: tuple[float, float] = (1, 1)  # in the units of its strokes, or its picture's pixels
    strokes: Strokes = ()
    picture: QImage | None = None
    picture_ink: Ink | None = None
    title: str = ""
    album: Album | None = None

    @property
    def empty(self) -> bool:
        return not self.strokes and self.picture is None and self.album is None

    def ink(self, earlier: Ink | None = None) -> Ink:
        known = earlier if isinstance(earlier, StrokeInk) else None
        return self.picture_ink or StrokeInk(self.strokes, known)


def digit_sheet(image: Array, title: str) -> Sheet:
    return Sheet((SIDE, SIDE), (), theme.ink_image(image), FramedInk(image), title)


def drawing_sheet(strokes: Strokes, filled: float = 2 / 3) -> Sheet:
    """Strokes in any unit, in the middle of a sheet."""
    points = np.concatenate(strokes)
    middle, span = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0)
    scale = 600 * filled / (max(span[0], 1.5 * span[1]) or 1.0)
    return Sheet((600, 400), tuple((stroke - middle) * scale + [300, 200] for stroke in strokes))
