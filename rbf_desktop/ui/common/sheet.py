"""What is on the canvas: strokes, or a picture."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QImage

from rbf_desktop import limits
from rbf_desktop.ink.image import SIDE
from rbf_desktop.ink.pictures.framed import FramedInk
from rbf_desktop.ink.pieces import Ink, Strokes
from rbf_desktop.ink.strokes.stroke_ink import StrokeInk
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.runtime.progress import Progress, Steps
from rbf_desktop.storage.files import file_errors
from rbf_desktop.ui.common import theme

if TYPE_CHECKING:
    from PIL.Image import Image

_PREVIEW_SIDE = 1600


@dataclass(frozen=True, eq=False)
class Sheet:
    size: tuple[float, float] = (1, 1)  # in the units of its strokes, or its picture's pixels
    strokes: Strokes = ()
    picture: QImage | None = None
    picture_ink: Ink | None = None
    title: str = ""

    @property
    def empty(self) -> bool:
        return not self.strokes and self.picture is None

    def ink(self, earlier: Ink | None = None) -> Ink:
        known = earlier if isinstance(earlier, StrokeInk) else None
        return self.picture_ink or StrokeInk(self.strokes, known)


def digit_sheet(image: Array, title: str) -> Sheet:
    return Sheet((SIDE, SIDE), (), theme.ink_image(image), FramedInk(image), title)


def drawing_sheet(strokes: Strokes) -> Sheet:
    """Strokes in any unit, in the middle of a sheet."""
    points = np.concatenate(strokes)
    middle, span = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0)
    scale = 400 / (max(span[0], 1.5 * span[1]) or 1.0)
    return Sheet((600, 400), tuple((stroke - middle) * scale + [300, 200] for stroke in strokes))


def picture_sheet(source: Path | QImage) -> Steps[Sheet]:
    # Imported here because scipy and pillow would slow down every start.
    from rbf_desktop.ink.pictures.paper import as_opaque
    from rbf_desktop.ink.pictures.picture_ink import picture_ink
    from rbf_desktop.storage.pictures import open_picture

    title = source.name if isinstance(source, Path) else "Pasted picture"
    with file_errors(source if isinstance(source, Path) else title):
        picture = as_opaque(open_picture(source if isinstance(source, Path) else _from_qt(source)))
        yield Progress(0.3)
        ink = picture_ink(picture)
        yield Progress(0.7)
        preview = picture.reduce(max(picture.size) // _PREVIEW_SIDE + 1).convert("RGB")
    return Sheet(picture.size, (), theme.color_image(np.asarray(preview)), ink, title)


def _from_qt(image: QImage) -> "Image":
    from PIL import Image

    limits.check(image.width() * image.height(), limits.PICTURE_PIXELS, "pixels")
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return Image.frombytes("RGBA", (image.width(), image.height()), bytes(image.constBits()))
