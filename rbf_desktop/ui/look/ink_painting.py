"""Painting strokes, the frames of what they were read as, and the ink that decided it."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFontMetrics,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QTransform,
)

from rbf_desktop.ink.image import PEN, SIDE
from rbf_desktop.ink.pictures.plain import extents
from rbf_desktop.ink.symbols import UNKNOWN
from rbf_desktop.model.reading import SymbolReading
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.ui.look import theme
from rbf_desktop.ui.look.page_painting import rectangle
from rbf_desktop.ui.look.widgets import CENTER

_CLEAR_EVIDENCE = 0.15  # of the lead; weaker evidence is never painted in full color
_SMOOTH_SIDE = 8 * SIDE


def round_pen(brush: QBrush | QColor, width: float) -> QPen:
    return QPen(brush, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)


def smooth_path(stroke: Array) -> QPainterPath:
    """Curves between the middles of the segments. A long segment is meant to be straight."""
    points = stroke.tolist()
    path = QPainterPath(QPointF(*points[0]))
    for (x, y), (next_x, next_y) in pairwise(points[1:]):
        if abs(next_x - x) + abs(next_y - y) > 40:
            path.lineTo(x, y)
        else:
            path.quadTo(x, y, (x + next_x) / 2, (y + next_y) / 2)
    path.lineTo(points[-1][0] + 0.01, points[-1][1])  # a dot needs some length to be drawn
    return path


def draw_row(
    painter: QPainter,
    view: QTransform,
    row: Sequence[SymbolReading],
    selected: SymbolReading | None,
    rim: float,
) -> None:
    """A tag above each symbol. The selected and the doubtful ones are framed too."""
    frames = [view.mapRect(rectangle(one.box)).adjusted(-rim, -rim, rim, rim) for one in row]
    font, height = theme.font(theme.SMALL, bold=True), theme.lines(1.1)
    metrics, radius = QFontMetrics(font), theme.lines(0.3)
    accent, contrast, paper, tint = theme.accent(), theme.contrast(), theme.paper(), theme.tint()
    painter.setFont(font)
    for index, (frame, symbol) in enumerate(zip(frames, row, strict=True)):
        color, is_selected = accent if symbol.sure else contrast, symbol is selected
        if is_selected or not symbol.sure:
            style = Qt.PenStyle.SolidLine if symbol.sure else Qt.PenStyle.DashLine
            painter.setPen(QPen(color, 2 if is_selected else 1, style))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(frame, radius, radius)
        text = symbol.symbol if symbol.sure or symbol.symbol == UNKNOWN else f"{symbol.symbol}?"
        width = max(metrics.horizontalAdvance(text) + height / 2, height)
        # Above its neighbours too, so that a point's tag covers none of their ink.
        top = min(near.top() for near in frames[max(index - 1, 0) : index + 2])
        tag = QRectF(frame.center().x() - width / 2, max(top - height - 2, 1), width, height)
        painter.setPen(Qt.PenStyle.NoPen if symbol.sure else QPen(color))
        painter.setBrush(color if is_selected else tint if symbol.sure else paper)
        painter.drawRoundedRect(tag, radius, radius)
        painter.setPen(paper if is_selected else color)
        painter.drawText(tag, CENTER, text)


def evidence_colors(evidence: Array) -> Array:
    """28×28×3: the accent for the answer, the contrast for the runner-up, and gray for neither."""
    level = (evidence / max(float(np.abs(evidence).max()), _CLEAR_EVIDENCE))[..., None]
    plain = theme.rgb(theme.mix(theme.paper(), theme.ink(), 0.25))
    full = np.where(level > 0, theme.rgb(theme.accent()), theme.rgb(theme.contrast()))
    return np.asarray(plain + (1.3 * np.abs(level)).clip(0, 1) * (full - plain))


def evidence_image(evidence: Array) -> QImage:
    smooth = Qt.TransformationMode.SmoothTransformation
    return theme.color_image(evidence_colors(evidence)).scaledToWidth(_SMOOTH_SIDE, smooth)


def image_area(symbol: SymbolReading, view: QTransform) -> QRectF:
    """Where the symbol's whole 28×28 image lies, over its ink."""
    (top, bottom), (left, right) = ((int(a[0]), int(b[0])) for a, b in extents(symbol.image[None]))
    frame = view.mapRect(rectangle(symbol.box))
    scale = max(frame.width(), frame.height(), 1) / max(right - left - PEN, bottom - top - PEN, 1)
    corner = frame.center() - QPointF(left + right, top + bottom) * (scale / 2)
    return QRectF(corner.x(), corner.y(), SIDE * scale, SIDE * scale)


def evidence_brush(colors: QImage, area: QRectF) -> QBrush:
    brush, scale = QBrush(colors), area.width() / colors.width()
    brush.setTransform(QTransform(scale, 0, 0, scale, area.left(), area.top()))
    return brush
