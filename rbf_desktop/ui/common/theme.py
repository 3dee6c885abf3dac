"""Colors, fonts and images. All but the accent follow the system's light or dark palette."""

from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor, QFont, QImage, QPalette
from PySide6.QtWidgets import QApplication

from rbf_desktop.runtime.arrays import Array

ACCENT = QColor("#2f6fed")
CONTRAST = QColor("#d9730d")  # doubt, mistakes and the other class: never the only sign of them
GAP = 8

_SERIES = "#2f6fed #d9730d #1a9c6b #d6455d #8e62d4 #a07450 #d55fb4 #1fa5b8 #9a9a1c #6b7f99"


def apply() -> None:
    QApplication.setStyle("Fusion")
    palette = QPalette()
    for role in (QPalette.ColorRole.Highlight, QPalette.ColorRole.Accent):
        palette.setColor(role, ACCENT)
    palette.setColor(QPalette.ColorRole.HighlightedText, QColor("white"))
    QApplication.setPalette(palette)


def series(index: int) -> QColor:
    colors = _SERIES.split()
    return QColor(colors[index % len(colors)])


def ink() -> QColor:
    return QApplication.palette().color(QPalette.ColorRole.Text)


def paper() -> QColor:
    return QApplication.palette().color(QPalette.ColorRole.Base)


@lru_cache(16)
def _ramp(start: int, stop: int) -> list[int]:
    """256 colors from `start` to `stop`. Cached, because every pen movement paints with them."""
    levels = np.linspace(rgb(QColor(start)), rgb(QColor(stop)), 256).round().astype(int)
    return [QColor(*level).rgb() for level in levels.tolist()]


def mix(start: QColor, stop: QColor, share: float) -> QColor:
    return QColor(_ramp(start.rgb(), stop.rgb())[round(255 * share)])


def muted() -> QColor:
    return mix(paper(), ink(), 0.66)


def faint() -> QColor:
    return mix(paper(), ink(), 0.2)


def rgb(color: QColor) -> Array:
    return np.array([color.red(), color.green(), color.blue()], np.float32)


def font(scale: float = 1.0, bold: bool = False) -> QFont:
    result = QApplication.font()
    result.setPointSizeF(result.pointSizeF() * scale)
    result.setBold(bold)
    return result


def color_image(pixels: Array) -> QImage:
    """From (height, width, 3)."""
    data = np.ascontiguousarray(pixels, np.uint8)
    height, width, _ = data.shape
    return QImage(data.data, width, height, 3 * width, QImage.Format.Format_RGB888).copy()


def ink_image(image: Array, color: QColor | None = None) -> QImage:
    """An image of levels from 0 to 255 as ink on paper."""
    data = np.ascontiguousarray(image, np.uint8)
    height, width = data.shape
    indexed = QImage(data.data, width, height, width, QImage.Format.Format_Indexed8)
    indexed.setColorTable(_ramp(paper().rgb(), (color or ink()).rgb()))
    return indexed.convertToFormat(QImage.Format.Format_RGB32)
