"""Painting a page, whole or a detail of it."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QTransform

from rbf_desktop.ink.pieces import Box
from rbf_desktop.model.reading import SymbolReading
from rbf_desktop.ui.look import theme

_RIM = 2.5


def rectangle(box: Box) -> QRectF:
    return QRectF(box.left, box.top, box.width, box.height)


def view_of(middle: QPointF, scale: float, turn: int, area: QRectF) -> QTransform:
    """From a picture to a widget's `area`, turned counterclockwise about `middle`."""
    view = QTransform.fromTranslate(area.center().x(), area.center().y())
    return view.rotate(-turn).scale(scale, scale).translate(-middle.x(), -middle.y())


def draw_frame(painter: QPainter, view: QTransform, symbol: SymbolReading, selected: bool) -> None:
    """Around the ink and never over it. A sure symbol is only underlined."""
    frame = view.mapRect(rectangle(symbol.box)).adjusted(-_RIM, -_RIM, _RIM, _RIM)
    color = theme.accent() if symbol.sure else theme.contrast()
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if selected:
        painter.setPen(QPen(color, 2.5))
        painter.drawRoundedRect(frame.adjusted(-1.5, -1.5, 1.5, 1.5), 3, 3)
    elif symbol.sure:
        painter.setPen(QPen(color, 1))
        painter.drawLine(frame.bottomLeft(), frame.bottomRight())
    else:
        painter.setPen(QPen(color, 1.2, Qt.PenStyle.DashLine))
        painter.drawRect(frame)
