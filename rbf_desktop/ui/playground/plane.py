"""The playground's plane: points, the decision surface and the hidden units."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen

from rbf_desktop.analysis.playground import REACH, Playground, Points
from rbf_desktop.engine.backprop import SigmoidNetwork
from rbf_desktop.engine.network import Network
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.ui.common import theme
from rbf_desktop.ui.common.widgets import Painted, describe

_GRID = 96
_GRIP = 11


class PlaneView(Painted):
    clicked = Signal(object, bool)  # where, and whether with the right button or Shift
    dragged = Signal(int, object)  # which center, and where to

    def __init__(self, points: Points) -> None:
        super().__init__()
        self.points = points
        self.playground: Playground | None = None
        self._held: int | None = None
        self.setMinimumSize(240, 240)
        self.setMouseTracking(True)
        describe(self, "Plane of points")

    def _square(self) -> QRectF:
        side = min(self.width(), self.height())
        return QRectF((self.width() - side) / 2, (self.height() - side) / 2, side, side)

    def place(self, position: Array) -> QPointF:
        square = self._square()
        return square.center() + QPointF(*(position * square.width() / (2 * REACH)).tolist())

    def _position(self, place: QPointF) -> Array:
        offset = (place - self._square().center()) * (2 * REACH / self._square().width())
        return np.array([offset.x(), offset.y()]).clip(-0.96 * REACH, 0.96 * REACH)

    def _center_at(self, place: QPointF) -> int | None:
        if not self.playground or not isinstance(self.playground.learner, Network):
            return None
        gaps = [
            QLineF(self.place(c), place).length() for c in self.playground.learner.units.centers
        ]
        return int(np.argmin(gaps)) if min(gaps) <= _GRIP else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        shifted = Qt.KeyboardModifier.ShiftModifier in event.modifiers()
        other = event.button() == Qt.MouseButton.RightButton or shifted
        self._held = None if other else self._center_at(event.position())
        if self._held is None and self._square().contains(event.position()):
            self.clicked.emit(self._position(event.position()), other)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is not None and event.buttons():
            self.dragged.emit(self._held, self._position(event.position()))
        elif self._center_at(event.position()) is None:
            self.setCursor(Qt.CursorShape.CrossCursor)
        else:
            self.setCursor(Qt.CursorShape.OpenHandCursor)

    def present(self, points: Points, playground: Playground | None) -> None:
        if playground is not self.playground:
            self._held = None
        self.points, self.playground = points, playground
        self.update()

    def draw(self, painter: QPainter) -> None:
        square = self._square()
        hint = "Click to add ● points.\nRight-click or Shift-click to add ■ points."
        self.draw_card(painter, "" if self.playground else hint, square)
        painter.setClipRect(square.adjusted(2, 2, -2, -2))
        if self.playground:
            lean = self.playground.surface(_GRID)[..., None]
            tint = np.where(lean > 0, theme.rgb(theme.CONTRAST), theme.rgb(theme.ACCENT))
            # A step at zero shows the boundary, and the slope beyond it the strength.
            share = 0.16 * np.tanh(25 * abs(lean)) + 0.26 * abs(lean).clip(0, 1)
            paper = theme.rgb(theme.paper())
            painter.drawImage(square, theme.color_image(paper + share * (tint - paper)))
        painter.setPen(QPen(theme.paper(), 1))
        radius = 11 if len(self.points[0]) < 20 else 4
        for position, label in zip(*self.points, strict=True):
            painter.setBrush(theme.CONTRAST if label else theme.ACCENT)
            spot = QRectF(-radius, -radius, 2 * radius, 2 * radius).translated(self.place(position))
            (painter.drawRect if label else painter.drawEllipse)(spot)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if self.playground and isinstance(learner := self.playground.learner, SigmoidNetwork):
            self._draw_lines(painter, learner)
        elif self.playground and isinstance(learner := self.playground.learner, Network):
            self._draw_bumps(painter, learner)

    def _draw_bumps(self, painter: QPainter, network: Network) -> None:
        scale = self._square().width() / (2 * REACH)
        rim = theme.ink()
        rim.setAlphaF(0.28)
        for center, beta in zip(network.units.centers, network.units.betas.tolist(), strict=True):
            place, radius = self.place(center), min((2 * beta) ** -0.5, 10 * REACH) * scale
            painter.setPen(QPen(rim, 1))
            painter.drawEllipse(place, radius, radius)
            painter.setPen(QPen(theme.ink(), 2))
            painter.drawLine(place - QPointF(5, 0), place + QPointF(5, 0))
            painter.drawLine(place - QPointF(0, 5), place + QPointF(0, 5))

    def _draw_lines(self, painter: QPainter, network: SigmoidNetwork) -> None:
        painter.setPen(QPen(theme.muted(), 1, Qt.PenStyle.DashLine))
        for normal, offset in zip(network.normals.T, network.offsets, strict=True):
            length = float(np.hypot(*normal))
            if abs(offset) < 2 * REACH * length:
                foot, along = -offset * normal / length**2, normal[::-1] * [-1, 1] / length
                painter.drawLine(
                    self.place(foot - 2 * REACH * along), self.place(foot + 2 * REACH * along)
                )
