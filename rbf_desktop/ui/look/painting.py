"""Widgets that draw themselves, and their text."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from rbf_desktop.ui.look import theme
from rbf_desktop.ui.look.widgets import CENTER, LEFT

_TINY = 0.7  # of the font's size


def write(
    painter: QPainter,
    area: QRectF,
    text: str,
    size: float = 1.0,
    color: QColor | None = None,
    bold: bool = False,
    align: Qt.AlignmentFlag = CENTER,
) -> None:
    """One line. Where it is too long, it shrinks a little and then ends in an ellipsis."""
    font = theme.font(size, bold)
    needed = QFontMetricsF(font).horizontalAdvance(text)
    if needed > area.width():
        font = theme.font(max(size * 0.97 * area.width() / needed, min(size, _TINY)), bold)
        text = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, area.width())
    painter.setFont(font)
    painter.setPen(color or theme.ink())
    painter.drawText(area, align | Qt.TextFlag.TextDontClip, text)


def paragraph(painter: QPainter, area: QRectF, text: str, color: QColor | None = None) -> None:
    painter.setFont(theme.font(theme.SMALL))
    painter.setPen(color or theme.muted())
    painter.drawText(area, LEFT | Qt.TextFlag.TextWordWrap, text)


def square_in(area: QRectF) -> QRectF:
    side = min(area.width(), area.height())
    return QRectF(area.center().x() - side / 2, area.center().y() - side / 2, side, side)


class Painted(QWidget):
    """A widget that draws itself in `draw`."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(theme.ink())
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def draw_card(self, painter: QPainter, hint: str = "", area: QRectF | None = None) -> None:
        """A sheet of paper, with a hint where there is nothing else to show."""
        area = QRectF(self.rect()) if area is None else area
        painter.save()
        painter.setPen(theme.accent() if self.hasFocus() else theme.faint())
        painter.setBrush(theme.paper())
        painter.drawRoundedRect(
            area.adjusted(0.5, 0.5, -0.5, -0.5), theme.lines(0.4), theme.lines(0.4)
        )
        painter.setPen(theme.muted())
        painter.drawText(area.adjusted(12, 0, -12, 0), CENTER | Qt.TextFlag.TextWordWrap, hint)
        painter.restore()
