"""The pictures of the Explain tab."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QPolygonF, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollBar

from rbf_desktop.analysis.explanation import Explainer, Explanation, OutputSum
from rbf_desktop.ink.image import SIDE
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.ui.common import theme
from rbf_desktop.ui.common.widgets import CENTER, LEFT, Painted, describe

_ARROWS = "→↘↓↙←↖↑↗"
_LINE = 15
_GALLERY_ROWS = 10


class ExplainView(Painted):
    """Shows a model's units, and an explanation when there is one."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        self.explainer: Explainer | None = None
        self.explanation: Explanation | None = None
        describe(self, name, tip)

    def present(self, explainer: Explainer, explanation: Explanation | None) -> None:
        self.explainer, self.explanation = explainer, explanation
        self.update()


class Contributions(ExplainView):
    def __init__(self) -> None:
        super().__init__(
            "Hidden units that contribute most",
            "Each picture is a hidden unit: the mean of the digits that it stands for. Below "
            "are its activation times its weight, and the product. The rest is all other units "
            "and the bias.",
        )
        self.setMinimumHeight(176)
        self.setMaximumHeight(320)

    def draw(self, painter: QPainter) -> None:
        hint = "Draw a digit to see which hidden units speak for it"
        self.draw_card(painter, "" if self.explanation else hint)
        if self.explainer and self.explanation:
            half = self.height() / 2
            painter.fillRect(QRectF(8, half, self.width() - 16, 1), theme.faint())
            sums = {"answer": self.explanation.answer, "runner-up": self.explanation.runner_up}
            for place, (title, output_sum) in enumerate(sums.items()):
                area = QRectF(4, place * half + 4, self.width() - 8, half - 8)
                self._draw_sum(painter, area, title, output_sum, self.explainer)

    def _draw_sum(
        self,
        painter: QPainter,
        area: QRectF,
        title: str,
        output_sum: OutputSum,
        explainer: Explainer,
    ) -> None:
        width, side = area.width() / (len(output_sum.terms) + 2), area.height() - 2 * _LINE

        def cell(place: int, middle: str, bottom: str, top: str = "") -> QRectF:
            left = area.left() + place * width
            painter.setFont(theme.font(0.85))
            painter.setPen(theme.muted())
            painter.drawText(QRectF(left - 6, area.top() + side, width + 12, _LINE), CENTER, middle)
            painter.setFont(theme.font(bold=True))
            painter.setPen(theme.ink())
            painter.drawText(QRectF(left, area.bottom() - _LINE, width, _LINE), CENTER, bottom)
            square = min(side, width)
            picture = QRectF(left + (width - square) / 2, area.top(), square, square)
            if top:
                painter.setFont(theme.font(2.4, bold=True))
                painter.drawText(picture, CENTER, top)
            return picture

        cell(0, title, f"{output_sum.output:.2f} =", output_sum.symbol)
        for place, term in enumerate(output_sum.terms, start=1):
            picture = cell(
                place, f"{term.activation:.2f} × {term.weight:.2f}", f"{term.contribution:+.2f}"
            )
            taught = term.unit >= explainer.first_lesson
            image = theme.ink_image(explainer.images[term.unit], theme.ACCENT if taught else None)
            painter.drawImage(picture, image)
            if taught:
                painter.setFont(theme.font(0.8))
                painter.setPen(theme.ACCENT)
                painter.drawText(
                    QRectF(picture.left() - 12, area.top() - 3, width, 12), LEFT, "lesson"
                )
        cell(len(output_sum.terms) + 1, "the rest", f"{output_sum.remainder:+.2f}", "…")


class Directions(ExplainView):
    def __init__(self) -> None:
        super().__init__("Direction features", "Where the ink gets darker toward each direction.")
        self.setFixedHeight(54)

    def draw(self, painter: QPainter) -> None:
        self.draw_card(painter)
        width = (self.width() - 8) / len(_ARROWS)
        side = min(self.height() - 8, width - 18)
        painter.setFont(theme.font(1.2))
        painter.setPen(theme.muted())
        for place, arrow in enumerate(_ARROWS):
            left = 4 + place * width + (width - side - 18) / 2
            painter.drawText(QRectF(left, 0, 18, self.height()), CENTER, arrow)
            if self.explanation:
                planes = self.explanation.directions
                plane = (planes[place] * (320 / max(float(planes.max()), 1e-6))).clip(0, 255)
                area = QRectF(left + 18, (self.height() - side) / 2, side, side)
                painter.drawImage(area, theme.ink_image(plane, theme.ACCENT))


def _classes_to_show(explainer: Explainer, explanation: Explanation | None) -> list[int]:
    """As many as have room: those with the most active units."""
    labels = (
        explainer.labels[np.argsort(-explanation.activations)]
        if explanation
        else np.sort(explainer.labels)
    )
    return sorted([label for label in dict.fromkeys(labels.tolist()) if label >= 0][:_GALLERY_ROWS])


class Gallery(ExplainView):
    """A row for each class with all its units, the most active first. `scroller` goes below."""

    def __init__(self) -> None:
        super().__init__("Gallery of centers", "Every hidden unit, by class. Active ones are lit.")
        self.scroller = QScrollBar(Qt.Orientation.Horizontal)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        describe(self.scroller, "Scroll the gallery")
        self.scroller.valueChanged.connect(lambda: self.update())
        self.rows: dict[int, Array] = {}
        self.setMinimumSize(200, 150)

    def present(self, explainer: Explainer, explanation: Explanation | None) -> None:
        labels = explainer.labels
        order = np.argsort(-explanation.activations) if explanation else np.arange(len(labels))
        rows = {
            label: order[labels[order] == label]
            for label in _classes_to_show(explainer, explanation)
        }
        self.rows = {label: units for label, units in rows.items() if len(units) or label >= 0}
        self.scroller.setRange(0, max(max(map(len, rows.values()), default=0) - 5, 0))
        super().present(explainer, explanation)

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self.scroller, event)

    def draw(self, painter: QPainter) -> None:
        self.draw_card(painter)
        if not self.explainer or not self.rows:
            return
        side, left = (self.height() - 8) / len(self.rows), 40
        columns, first = max(int((self.width() - left - 4) / side), 1), self.scroller.value()
        tiles = np.zeros((len(self.rows), columns, SIDE, SIDE), np.uint8)
        glow = np.zeros((len(self.rows), columns))
        painter.setFont(theme.font(0.9))
        for place, (label, units) in enumerate(self.rows.items()):
            shown = units[first : first + columns]
            tiles[place, : len(shown)] = self.explainer.images[shown]
            if self.explanation:
                glow[place, : len(shown)] = self.explanation.activations[shown]
            name = self.explainer.classes[label] if label >= 0 else "none"
            painter.drawText(QRectF(2, 4 + place * side, left - 2, side), CENTER, name)
        sheet = tiles.swapaxes(1, 2).reshape(len(self.rows) * SIDE, -1)
        painter.drawImage(
            QRectF(left, 4, columns * side, len(self.rows) * side), theme.ink_image(sheet)
        )
        light = QColor(theme.ACCENT)
        lit = (
            (glow / max(float(self.explanation.activations.max()), 0.3)) ** 3
            if self.explanation
            else glow
        )
        for place, column in np.argwhere(lit > 0.04).tolist():
            light.setAlphaF(0.55 * float(lit[place, column]))
            painter.fillRect(
                QRectF(left + column * side, 4 + place * side, side - 1, side - 1), light
            )


class Map(ExplainView):
    def __init__(self) -> None:
        super().__init__(
            "Map of centers",
            "The centers, flattened so that the symbols lie around a dial. The ring is "
            "your drawing, and the line is its way there.",
        )
        self.trail: list[Array] = []
        self._backdrop: QPixmap | None = None
        self._low, self._span = np.zeros(2), np.ones(2)
        self.setMinimumSize(150, 150)

    def present(self, explainer: Explainer, explanation: Explanation | None) -> None:
        if not self.explainer or explainer.recognizer.model is not self.explainer.recognizer.model:
            centers = explainer.positions[: explainer.first_lesson]
            self._backdrop, self.trail = None, []
            self._low, self._span = centers.min(axis=0), np.ptp(centers, axis=0)
        self.trail = [*self.trail[-40:], explanation.position] if explanation else []
        super().present(explainer, explanation)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.PaletteChange):
            self._backdrop = None
        return super().event(event)

    def _places(self, positions: Array) -> list[QPointF]:
        shares = ((positions - self._low) / np.maximum(self._span, 1e-6)).clip(0, 1)
        return [
            QPointF(*xy) for xy in (12 + shares * [self.width() - 24, self.height() - 24]).tolist()
        ]

    def draw(self, painter: QPainter) -> None:
        if not self.explainer:
            return
        self._backdrop = self._backdrop or self._draw_centers(self.explainer)
        painter.drawPixmap(0, 0, self._backdrop)
        painter.setPen(QPen(theme.ink(), 1.5))
        for place in self._places(self.explainer.positions[self.explainer.first_lesson :]):
            painter.drawRect(QRectF(place.x() - 3, place.y() - 3, 6, 6))
        if self.trail:
            way = self._places(np.array(self.trail))
            painter.setPen(QPen(theme.muted(), 1))
            painter.drawPolyline(QPolygonF(way))
            for color, width in ((theme.paper(), 6), (theme.ink(), 2.5)):
                painter.setPen(QPen(color, width))
                painter.drawEllipse(way[-1], 7, 7)

    def _draw_centers(self, explainer: Explainer) -> QPixmap:
        pixmap = QPixmap(self.size() * self.devicePixelRatio())
        pixmap.setDevicePixelRatio(self.devicePixelRatio())
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw_card(painter)
            centers, labels = (
                explainer.positions[: explainer.first_lesson],
                explainer.labels[: explainer.first_lesson],
            )
            classes = {
                digit: centers[labels == digit] for digit in range(-1, len(explainer.classes))
            }
            for digit, positions in classes.items():
                color = theme.series(digit) if digit >= 0 else theme.faint()
                color.setAlphaF(0.5)
                painter.setPen(QPen(color, 2.5))
                painter.drawPoints(self._places(positions))
            painter.setPen(theme.ink())
            painter.setFont(theme.font(1.3, bold=True))
            for digit, positions in classes.items():
                if digit >= 0 and len(positions):
                    middle = self._places(positions.mean(axis=0, keepdims=True))[0]
                    painter.drawText(
                        QRectF(middle.x() - 10, middle.y() - 10, 20, 20),
                        CENTER,
                        explainer.classes[digit],
                    )
        return pixmap
