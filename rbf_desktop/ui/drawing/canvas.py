"""The surface to draw on. Qt turns pen and touch input into mouse events for it."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPen,
    QPointingDevice,
    QTransform,
)

from rbf_desktop import limits
from rbf_desktop.ink.strokes.eraser import erase
from rbf_desktop.ink.symbols import UNKNOWN
from rbf_desktop.model.reading import SymbolReading
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.ui.common import theme
from rbf_desktop.ui.common.page_painting import rectangle
from rbf_desktop.ui.common.sheet import Sheet
from rbf_desktop.ui.common.widgets import CENTER, Painted, describe
from rbf_desktop.ui.common.workspace import Workspace

_PEN = 7.0
_ERASER = 14.0
_TAP = 5.0  # a stroke within this many pixels is a dot
_TAG = 20.0
_LOWEST_TO_TAP = 30.0
_HINT = "Write a digit, a number or a sum here\n\nYou can also drop or paste a picture"


class Canvas(Painted):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.erasing = False
        self._workspace = workspace
        self._trail: list[tuple[float, float]] = []  # of the gesture under way, on the sheet
        self._rubbing = False
        self._started = False  # whether it has changed the sheet yet
        self._own: Sheet | None = None  # the sheet as this gesture last left it
        self._before = Sheet()
        self._paths: dict[int, tuple[Array, QPainterPath]] = {}
        self.setObjectName("canvas")
        describe(self, "Canvas")
        self.setMinimumSize(300, 180)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        workspace.reading_changed.connect(self.update)

    def _view(self, sheet: Sheet) -> QTransform:
        """From the sheet to the widget: as large as fits, in the middle."""
        width, height = sheet.size
        rim = 0 if sheet.picture is None else 2 * _TAG + 8
        scale = min((self.width() - rim) / width, (self.height() - rim) / height)
        left, top = (self.width() - scale * width) / 2, (self.height() - scale * height) / 2
        return QTransform(scale, 0, 0, scale, left, top)

    def _boxes(self) -> list[QRectF]:
        view = self._view(self._workspace.sheet)
        return [view.mapRect(rectangle(one.box)) for one in self._workspace.reading.symbols]

    def _symbol_at(self, place: QPointF) -> int | None:
        """A tap selects nothing where it could mean a point or a dot: low down, or near a bar."""
        on_picture = self._workspace.sheet.picture is not None

        def target(box: QRectF) -> QRectF:
            if on_picture or box.height() < _LOWEST_TO_TAP:
                return box.adjusted(-_TAP, -_TAP, _TAP, _TAP)
            return box.adjusted(-_TAP / 2, 0, _TAP / 2, -box.height() / 4)

        boxes = self._boxes()
        hits = [index for index, box in enumerate(boxes) if target(box).contains(place)]
        return min(hits, key=lambda i: (boxes[i].center() - place).manhattanLength(), default=None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (
            self._trail
            or event.button() not in Qt.MouseButton.LeftButton | Qt.MouseButton.RightButton
        ):
            return
        sheet = self._own = self._workspace.sheet
        self._before = sheet if sheet.strokes else Sheet((self.width(), self.height()))
        self._rubbing = (
            self.erasing
            or event.button() == Qt.MouseButton.RightButton
            or event.pointerType() == QPointingDevice.PointerType.Eraser
        )
        if self._rubbing and sheet.picture is not None:
            self._workspace.noticed.emit("The eraser works on drawings. Clear removes the picture.")
        self._started = False
        self._follow(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._trail:
            self._follow(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._trail and not event.buttons():
            self._follow(event.position(), lifting=True)
            self._trail = []
            self.update()

    def _follow(self, place: QPointF, lifting: bool = False) -> None:
        workspace = self._workspace
        if workspace.sheet is not self._own:  # undone or cleared in mid-stroke
            self._trail = []
            return
        view = self._view(self._before)
        point = view.inverted()[0].map(place)
        if self._trail[-1:] != [(point.x(), point.y())]:
            self._trail.append((point.x(), point.y()))
        if self._rubbing:
            ends = np.array([self._trail[max(len(self._trail) - 2, 0)], self._trail[-1]])
            current = workspace.sheet.strokes
            left = erase(current, ends[0], ends[1], _ERASER / view.m11())
            if list(map(id, left)) != list(map(id, current)) or (lifting and self._started):
                self._put(replace(self._before, strokes=left), lifting)
            self.update()  # for the eraser's ring
        else:
            self._draw_trail(place, view.m11(), lifting)

    def _draw_trail(self, place: QPointF, scale: float, lifting: bool) -> None:
        workspace, stroke = self._workspace, np.array(self._trail)
        if np.ptp(stroke, axis=0).max() * scale < _TAP:
            # A tap on one of several symbols selects it, and a tap never replaces a picture.
            on_picture = workspace.sheet.picture is not None
            tapped = self._symbol_at(place) if len(workspace.reading.symbols) > 1 else None
            if lifting and tapped is not None:
                workspace.select(tapped)
            if not lifting or tapped is not None or on_picture:
                return
            stroke = stroke[:1]
        strokes = (*self._before.strokes, stroke)
        if len(strokes) > limits.PIECES or sum(map(len, strokes)) > limits.STROKE_POINTS:
            workspace.noticed.emit("The canvas is full. Clear it to go on.")
        else:
            self._put(replace(self._before, strokes=strokes), lifting)

    def _put(self, sheet: Sheet, lifting: bool) -> None:
        self._own = sheet
        if self._started:
            self._workspace.continue_with(sheet, at_once=lifting)
        else:
            self._started = True
            self._workspace.show(sheet)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if step and self._workspace.selected_index is not None:
            self._workspace.select(self._workspace.selected_index + step)
        else:
            super().keyPressEvent(event)

    def draw(self, painter: QPainter) -> None:
        sheet = self._workspace.sheet
        painter.setFont(theme.font(1.3))
        self.draw_card(painter, _HINT if sheet.empty and not self._trail else "")
        painter.setFont(theme.font())
        view = self._view(sheet)
        if sheet.picture is not None:
            painter.drawImage(view.mapRect(QRectF(0, 0, *sheet.size)), sheet.picture)
            painter.setPen(theme.muted())
            painter.drawText(
                QRectF(0, self.height() - _TAG - 2, self.width(), _TAG), CENTER, sheet.title
            )
        self._draw_strokes(painter, sheet, view)
        self._draw_reading(painter, view)
        if self._trail and self._rubbing:
            painter.setPen(theme.muted())
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(
                self._view(self._before).map(QPointF(*self._trail[-1])), _ERASER, _ERASER
            )

    def _draw_reading(self, painter: QPainter, view: QTransform) -> None:
        reading, selected = self._workspace.reading, self._workspace.selected
        rim = 8 if self._workspace.sheet.picture is None else 3
        for row in reading.rows:
            frames = [
                view.mapRect(rectangle(one.box)).adjusted(-rim, -rim, rim, rim) for one in row
            ]
            for index, (frame, symbol) in enumerate(zip(frames, row, strict=True)):
                # Above its neighbours too, so that a point's tag covers none of their ink.
                top = min(near.top() for near in frames[max(index - 1, 0) : index + 2])
                _draw_mark(painter, frame, top, symbol, symbol is selected)
        painter.setPen(QPen(theme.muted(), 1, Qt.PenStyle.DotLine))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for box in reading.borders:
            frame = view.mapRect(rectangle(box)).adjusted(-rim, -rim, rim, rim)
            painter.drawRoundedRect(frame, 5, 5)
            painter.drawText(frame.bottomLeft() + QPointF(0, 0.7 * _TAG), "underline")

    def _draw_strokes(self, painter: QPainter, sheet: Sheet, view: QTransform) -> None:
        self._paths = {
            id(stroke): self._paths.get(id(stroke)) or (stroke, _smooth_path(stroke))
            for stroke in sheet.strokes
        }
        pen = QPen(theme.ink(), _PEN, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
        for _, path in self._paths.values():
            painter.strokePath(view.map(path), pen)


def _smooth_path(stroke: Array) -> QPainterPath:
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


def _draw_mark(
    painter: QPainter, frame: QRectF, top: float, symbol: SymbolReading, selected: bool
) -> None:
    color = theme.ACCENT if symbol.sure else theme.CONTRAST
    style = Qt.PenStyle.SolidLine if symbol.sure else Qt.PenStyle.DashLine
    painter.setPen(QPen(color, 2 if selected else 1, style))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(frame, 5, 5)
    text = symbol.symbol if symbol.sure or symbol.symbol == UNKNOWN else f"{symbol.symbol}?"
    width = max(painter.fontMetrics().horizontalAdvance(text) + 8, _TAG - 2)
    tag = QRectF(frame.center().x() - width / 2, max(top - _TAG, 1), width, _TAG - 2)
    painter.setPen(color)
    painter.setBrush(color if selected else theme.paper())
    painter.drawRoundedRect(tag, 4, 4)
    painter.setPen(QColor("white") if selected else theme.ink())
    painter.drawText(tag, CENTER, text)
