"""The network itself: image, features, Gaussian units and outputs."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPen, QPolygonF

from rbf_desktop.analysis.explanation import Explainer, Explanation
from rbf_desktop.analysis.reasons import called
from rbf_desktop.ink.features.recipes import edge_directions
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.ui.explain.view import Case, View, take_left, take_top
from rbf_desktop.ui.look import theme
from rbf_desktop.ui.look.painting import paragraph, square_in, write
from rbf_desktop.ui.look.widgets import LEFT

_UNITS, _OUTPUTS = 7, 5
_COLUMNS = {"Image": 0.17, "Features": 0.22, "Gaussian units": 0.36, "Outputs": 0.25}
_ARROWS = "→↘↓↙←↖↑↗"
_REACH = 3.2  # of the bell, in its widths


class NetworkView(View):
    def __init__(self) -> None:
        super().__init__("The network. Up and Down choose a unit")
        self.chosen = 0  # among the most active units
        self._tiles: list[QRectF] = []
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for place, tile in enumerate(self._tiles):
            if tile.contains(event.position()):
                self.chosen = place
                self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key())):
            self.chosen = (self.chosen + step) % max(len(self._tiles), 1)
            self.update()
        else:
            super().keyPressEvent(event)

    def draw_case(self, painter: QPainter, explainer: Explainer, case: Case) -> None:
        explanation, area = case.explanation, self.inside()
        units = np.argsort(-explanation.activations, kind="stable")[:_UNITS]
        self.chosen = min(self.chosen, len(units) - 1)
        layers = take_top(area, area.height() - max(0.27 * area.height(), theme.lines(5)))
        counts = (
            "28×28",
            len(explanation.inputs),
            f"{len(units)} of {len(explainer.labels):,}",
            len(explainer.classes),
        )
        columns, width = [], layers.width()
        for (title, share), count in zip(_COLUMNS.items(), counts, strict=True):
            own = take_left(layers, share * width)
            write(painter, take_top(own, theme.lines(1.1)), title, bold=True)
            write(painter, take_top(own, theme.lines(1.3)), str(count), theme.SMALL, theme.muted())
            columns.append(own.adjusted(0, theme.lines(0.2), 0, 0))
        image = square_in(columns[0].adjusted(0, 0, -theme.gap(), 0))
        _draw_tile(painter, image, theme.ink_image(explanation.image))
        features = self._draw_features(painter, columns[1], explainer, explanation)
        painter.setPen(QPen(theme.disabled(), 1.5))
        painter.drawLine(
            QLineF(image.right(), image.center().y(), features.left(), image.center().y())
        )
        tiles = self._draw_units(painter, columns[2], features, explainer, explanation, units)
        self._draw_outputs(painter, columns[3], tiles, explainer, explanation, units)
        _draw_bell(painter, area, explainer, explanation, int(units[self.chosen]))

    def _draw_features(
        self, painter: QPainter, area: QRectF, explainer: Explainer, explanation: Explanation
    ) -> QRectF:
        side = min(area.width() * 0.4, area.height() / 4)
        block = QRectF(area.center().x() - side, area.center().y() - 2 * side, 2 * side, 4 * side)
        if not explainer.judge.model.encoder.projection:  # the pixels themselves, in one column
            strip = QRectF(area.center().x() - side / 4, block.top(), side / 2, block.height())
            _draw_tile(
                painter, strip, theme.ink_image(explanation.image.reshape(-1, 1), theme.accent())
            )
            return strip
        planes = edge_directions(explanation.image)
        planes = (planes * (400 / max(float(planes.max()), 1e-6))).clip(0, 255)
        for place, (plane, arrow) in enumerate(zip(planes, _ARROWS, strict=True)):
            tile = QRectF(
                block.left() + place // 4 * side, block.top() + place % 4 * side, side, side
            )
            _draw_tile(painter, tile, theme.ink_image(plane, theme.accent()))
            write(
                painter,
                QRectF(tile.left(), tile.top(), theme.lines(0.9), theme.lines(0.9)),
                arrow,
                0.75,
                theme.muted(),
            )
        return block

    def _draw_units(
        self,
        painter: QPainter,
        area: QRectF,
        features: QRectF,
        explainer: Explainer,
        explanation: Explanation,
        units: Array,
    ) -> list[QRectF]:
        height = area.height() / _UNITS
        side = min(height - 3, area.width() / 3)
        self._tiles = []
        for place, unit in enumerate(units.tolist()):
            activation, is_chosen = float(explanation.activations[unit]), place == self.chosen
            top = area.top() + (place + (_UNITS - len(units)) / 2) * height
            tile = QRectF(area.left() + 0.2 * area.width(), top, side + theme.lines(2.4), side)
            painter.setPen(QPen(theme.accent() if is_chosen else theme.faint(), 1.5))
            painter.drawLine(
                QLineF(features.right(), features.center().y(), tile.left(), tile.center().y())
            )
            painter.setBrush(theme.mix(theme.paper(), theme.accent(), 0.45 * activation**2))
            painter.setPen(QPen(theme.accent(), 2.5) if is_chosen else QPen(theme.faint()))
            painter.drawRoundedRect(tile, 3, 3)
            rest = QRectF(tile)
            painter.drawImage(
                take_left(rest, side).adjusted(2, 2, -2, -2),
                theme.ink_image(explainer.images[unit]),
            )
            write(painter, rest, f"{activation:.2f}", theme.SMALL, bold=is_chosen)
            self._tiles.append(tile)
        return self._tiles

    def _draw_outputs(
        self,
        painter: QPainter,
        area: QRectF,
        tiles: list[QRectF],
        explainer: Explainer,
        explanation: Explanation,
        units: Array,
    ) -> None:
        ranks = np.argsort(-explanation.outputs, kind="stable").tolist()
        shown = list(dict.fromkeys([explanation.answer, *ranks]))[:_OUTPUTS]
        votes, height = explainer.votes(units)[:, shown], area.height() / len(shown)
        for place, output in enumerate(shown):
            line = QRectF(
                area.left(),
                area.top() + (place + 0.5) * height - theme.lines(0.8),
                area.width(),
                theme.lines(1.6),
            )
            for number, (tile, vote) in enumerate(
                zip(tiles, votes[:, place].tolist(), strict=True)
            ):
                color = theme.mix(theme.faint(), theme.accent(), vote)
                color.setAlphaF(1.0 if number == self.chosen else 0.4)
                painter.setPen(QPen(color, 0.7 + 2.5 * vote))
                painter.drawLine(
                    QLineF(tile.right(), tile.center().y(), line.left(), line.center().y())
                )
            value = float(explanation.outputs[output])
            painter.setPen(theme.faint())
            painter.setBrush(theme.paper())
            painter.drawRoundedRect(line, 3, 3)
            filled = QRectF(
                line.left(), line.top(), line.width() * min(max(value, 0), 1), line.height()
            )
            painter.fillRect(filled, theme.mix(theme.paper(), theme.accent(), 0.35))
            write(
                painter,
                take_left(line, 0.55 * line.width()),
                explainer.classes[output],
                bold=not place,
            )
            write(painter, line, f"{value:z.2f}", theme.SMALL)


def _draw_tile(painter: QPainter, area: QRectF, image: QImage) -> None:
    painter.drawImage(area, image)
    painter.setPen(theme.faint())
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(area)


def _draw_bell(
    painter: QPainter, area: QRectF, explainer: Explainer, explanation: Explanation, unit: int
) -> None:
    """The chosen unit's activation against the distance from its center."""
    beta, activation = float(explainer.betas[unit]), float(explanation.activations[unit])
    distance = float(np.linalg.norm(explanation.inputs - explainer.centers[unit]))
    take_top(area, theme.gap())
    plot = take_left(area, 0.5 * area.width())
    axis = QRectF(plot.left(), plot.bottom() - theme.lines(), plot.width(), theme.lines())
    plot.setBottom(axis.top())
    reach = max(_REACH / np.sqrt(2 * beta), 1.1 * distance)

    def place(x: float) -> QPointF:
        return QPointF(
            plot.center().x() + x / reach * plot.width() / 2,
            plot.bottom() - np.exp(-beta * x * x) * plot.height(),
        )

    bell = [place(x) for x in np.linspace(-reach, reach, 61).tolist()]
    painter.setPen(QPen(theme.accent(), 2))
    painter.setBrush(theme.tint())
    painter.drawPolygon(QPolygonF([plot.bottomLeft(), *bell, plot.bottomRight()]))
    spot = place(distance)
    painter.setPen(QPen(theme.ink(), 1, Qt.PenStyle.DashLine))
    painter.drawLine(spot, QPointF(spot.x(), plot.bottom()))
    painter.setBrush(theme.ink())
    painter.drawEllipse(spot, theme.lines(0.25), theme.lines(0.25))
    beside = QRectF(
        spot.x() + theme.gap(), spot.y() - theme.lines(1.1), theme.lines(3), theme.lines()
    )
    write(painter, beside, "yours", theme.SMALL, align=LEFT)
    write(painter, axis, "distance from the unit's center", 0.8, theme.muted())
    vote = called(explainer.classes[explainer.votes(np.array([unit]))[0].argmax()])
    take_left(area, theme.lines())
    paragraph(
        painter,
        area,
        f"Your drawing lies {distance:.2f} from the chosen unit, which answers {activation:.2f}. "
        f"It stands for {vote}, and its line shows that, not a raw weight.",
    )
