"""The playground's plane: points, the decision surface and the hidden units."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen

from rbf_desktop.analysis.patterns import REACH, Points
from rbf_desktop.analysis.playground import Playground
from rbf_desktop.engine.backprop import SigmoidNetwork
from rbf_desktop.engine.network import Network
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.ui.look import theme
from rbf_desktop.ui.look.painting import Painted, square_in
from rbf_desktop.ui.look.widgets import describe, make_elastic

_GRID = 96
_GRIP = 0.7  # lines
_CURVE = np.linspace(-REACH, REACH, 150)


class PlaneView(Painted):
    clicked = Signal(object, bool)  # where, and whether with the right button or Shift
    dragged = Signal(int, object)  # which center, and where to

    def __init__(self, points: Points) -> None:
        super().__init__()
        self.points = points
        self.playground: Playground | None = None
        self._held: int | None = None
        self._shows_test = False
        make_elastic(self, 10)
        self.setMouseTracking(True)
        describe(self, "Plane of points")

    def _square(self) -> QRectF:
        return square_in(QRectF(self.rect()))

    def place(self, position: Array) -> QPointF:
        square = self._square()
        return square.center() + QPointF(
            *(position * [1, -1] * square.width() / (2 * REACH)).tolist()
        )

    def _position(self, place: QPointF) -> Array:
        offset = (place - self._square().center()) * (2 * REACH / self._square().width())
        return np.array([offset.x(), -offset.y()]).clip(-0.96 * REACH, 0.96 * REACH)

    def _center_at(self, place: QPointF) -> int | None:
        if not self.playground or not isinstance(self.playground.learner, Network):
            return None
        gaps = [
            QLineF(self.place(c), place).length() for c in self._handles(self.playground.learner)
        ]
        return int(np.argmin(gaps)) if min(gaps) <= theme.lines(_GRIP) else None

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

    def _handles(self, network: Network) -> Array:
        """On a curve's plot, the centers lie along the bottom."""
        centers = network.units.centers
        return np.pad(centers, ((0, 0), (0, 2 - centers.shape[1])), constant_values=-0.92 * REACH)

    def present(self, playground: Playground | None, shows_test: bool) -> None:
        if playground is not self.playground:
            self._held = None
        self.playground, self._shows_test = playground, shows_test
        self.update()

    def draw(self, painter: QPainter) -> None:
        square, playground = self._square(), self.playground
        self.draw_card(painter, "" if playground else "Click to add points", square)
        painter.setClipRect(square.adjusted(2, 2, -2, -2))
        if playground:
            (self._draw_curve if self.points.is_curve else self._draw_surface)(painter, playground)
        if playground and playground.test and self._shows_test:
            self._draw_points(painter, playground.test, filled=False)
        self._draw_points(painter, self.points, filled=True)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if playground and isinstance(learner := playground.learner, Network):
            self._draw_bumps(painter, learner)
        elif playground and isinstance(learner, SigmoidNetwork) and not self.points.is_curve:
            self._draw_lines(painter, learner)

    def _draw_surface(self, painter: QPainter, playground: Playground) -> None:
        lean = playground.surface(_GRID)[::-1, :, None]
        tint = np.where(lean > 0, theme.rgb(theme.contrast()), theme.rgb(theme.accent()))
        # A step at zero shows the boundary, and the slope beyond it the strength.
        share = 0.14 * np.tanh(25 * abs(lean)) + 0.24 * abs(lean).clip(0, 1)
        paper = theme.rgb(theme.paper())
        painter.drawImage(self._square(), theme.color_image(paper + share * (tint - paper)))

    def _draw_curve(self, painter: QPainter, playground: Playground) -> None:
        terms, bias = playground.terms(_CURVE)
        square = self._square()
        scale = square.width() / (2 * REACH)

        def plot(heights: Array, pen: QPen) -> None:
            y = square.center().y() - scale * heights.clip(-10 * REACH, 10 * REACH)
            pairs = zip((square.center().x() + scale * _CURVE).tolist(), y.tolist(), strict=True)
            painter.setPen(pen)
            painter.drawPolyline([QPointF(*pair) for pair in pairs])

        plot(0 * _CURVE, QPen(theme.faint(), 1))
        for unit, term in enumerate(terms.T):
            plot(term, QPen(theme.series(unit + 2), 1))
        plot(terms.sum(axis=1) + bias, QPen(theme.accent(), theme.lines(0.22)))

    def _draw_points(self, painter: QPainter, points: Points, filled: bool) -> None:
        radius = self._square().width() * (0.025 if len(self.points.values) < 10 else 0.009)
        radius *= 1 if filled else 1.4  # to show around the others
        classes = np.zeros(len(points.values)) if points.is_curve else points.values
        colors = theme.ink() if points.is_curve else theme.accent(), theme.contrast()
        for position, is_second in zip(points.places, classes.astype(bool).tolist(), strict=True):
            painter.setPen(QPen(theme.paper() if filled else colors[is_second], 1))
            painter.setBrush(colors[is_second] if filled else theme.paper())
            spot = QRectF(-radius, -radius, 2 * radius, 2 * radius).translated(self.place(position))
            (painter.drawRect if is_second else painter.drawEllipse)(spot)

    def _draw_bumps(self, painter: QPainter, network: Network) -> None:
        scale = self._square().width() / (2 * REACH)
        rim, arm = theme.ink(), theme.lines(0.3)
        rim.setAlphaF(0.28)
        for center, beta in zip(self._handles(network), network.units.betas.tolist(), strict=True):
            place, radius = self.place(center), min((2 * beta) ** -0.5, 10 * REACH) * scale
            if not self.points.is_curve:
                painter.setPen(QPen(rim, 1))
                painter.drawEllipse(place, radius, radius)
            painter.setPen(QPen(theme.ink(), 2))
            painter.drawLine(place - QPointF(arm, 0), place + QPointF(arm, 0))
            painter.drawLine(place - QPointF(0, arm), place + QPointF(0, arm))

    def _draw_lines(self, painter: QPainter, network: SigmoidNetwork) -> None:
        painter.setPen(QPen(theme.muted(), 1, Qt.PenStyle.DashLine))
        for normal, offset in zip(network.normals.T, network.offsets, strict=True):
            length = float(np.hypot(*normal))
            if abs(offset) < 2 * REACH * length:
                foot, along = -offset * normal / length**2, normal[::-1] * [-1, 1] / length
                painter.drawLine(
                    self.place(foot - 2 * REACH * along), self.place(foot + 2 * REACH * along)
                )
