"""The map of symbols, with the drawing's way across it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPixmap, QPolygonF, QResizeEvent

from rbf_desktop.analysis.explanation import Explainer
from rbf_desktop.analysis.symbol_map import SymbolMap
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.ui.explain.view import Case, View
from rbf_desktop.ui.look import theme
from rbf_desktop.ui.look.painting import paragraph, write

_TRAIL = 40
_MOST_PAIRS = 12
_ABOUT = (
    "Each dot is a prototype. Lines join the symbols that are most easily confused. "
    "The ring is your drawing."
)


class MapView(View):
    def __init__(self) -> None:
        super().__init__("Map of the symbols")
        self.map: SymbolMap | None = None
        self.trail: list[Array] = []
        self._backdrop: QPixmap | None = None
        theme.follow(self, self._forget_backdrop)

    def _forget_backdrop(self) -> None:
        self._backdrop = None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._forget_backdrop()

    def present(self, explainer: Explainer, case: Case | None) -> None:
        if self.map is None or explainer is not self.explainer:
            self.map, self._backdrop, self.trail = SymbolMap(explainer), None, []
        if case:
            place = self.map.place(case.explanation.inputs[None], case.explanation.outputs[None])
            is_same_ink = self.case and self.case.symbol.box.distance(case.symbol.box) == 0
            self.trail = [*(self.trail[-_TRAIL:] if is_same_ink else ()), place[0]]
        else:
            self.trail = []
        super().present(explainer, case)

    def _spots(self, chart: SymbolMap, places: Array) -> list[QPointF]:
        area = self.inside().adjusted(theme.gap(), theme.gap(), -theme.gap(), -theme.lines(2.8))
        low, span = chart.places.min(axis=0), np.ptp(chart.places, axis=0)
        shares = np.where(span > 0, (places - low) / np.maximum(span, 1e-9), 0.5).clip(0, 1)
        corner, size = np.array([area.left(), area.top()]), np.array([area.width(), area.height()])
        return [QPointF(x, y) for x, y in (corner + shares * size).tolist()]

    def draw(self, painter: QPainter) -> None:
        if not self.explainer or not self.map or not len(self.map.symbols):
            self.draw_card(painter, "This model has no symbols yet")
            return
        self._backdrop = self._backdrop or self._draw_symbols(self.explainer, self.map)
        painter.drawPixmap(0, 0, self._backdrop)
        if self.trail:
            way = self._spots(self.map, np.array(self.trail))
            painter.setPen(QPen(theme.muted(), 1))
            painter.drawPolyline(QPolygonF(way))
            for color, width in ((theme.paper(), 0.4), (theme.ink(), 0.18)):
                painter.setPen(QPen(color, theme.lines(width)))
                painter.drawEllipse(way[-1], theme.lines(0.95), theme.lines(0.95))

    def _draw_symbols(self, explainer: Explainer, chart: SymbolMap) -> QPixmap:
        pixmap = QPixmap(self.size() * self.devicePixelRatio())
        pixmap.setDevicePixelRatio(self.devicePixelRatio())
        pixmap.fill(Qt.GlobalColor.transparent)
        anchors, labels = self._spots(chart, chart.anchors), explainer.labels[chart.units]
        size = 1.2 if len(anchors) <= 30 else theme.SMALL
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw_card(painter)
            painter.setPen(QPen(theme.disabled(), 1.5))
            for one, other in chart.closest_pairs(min(_MOST_PAIRS, len(anchors) - 1)):
                painter.drawLine(anchors[one], anchors[other])
            for symbol in chart.symbols.tolist():
                color = theme.series(symbol)
                color.setAlphaF(0.55)
                painter.setPen(QPen(color, theme.lines(0.25), c=Qt.PenCapStyle.RoundCap))
                painter.drawPoints(self._spots(chart, chart.places[labels == symbol]))
            taken: list[QRectF] = []
            for symbol, anchor in zip(chart.symbols.tolist(), anchors, strict=True):
                name, height = explainer.classes[symbol], theme.lines(1.15 * size)
                tag = QRectF(0, 0, height * min(0.45 + 0.5 * len(name), 4), height)
                tag.moveCenter(anchor)
                if not any(map(tag.intersects, taken)):  # a crowded map leaves some unnamed
                    taken.append(tag)
                    painter.setPen(theme.series(symbol))
                    painter.setBrush(theme.paper())
                    painter.drawRoundedRect(tag, height / 2, height / 2)
                    write(painter, tag, name, size, bold=True)
            foot = self.inside()
            foot.setTop(foot.bottom() - theme.lines(2.1))
            paragraph(painter, foot, _ABOUT)
        return pixmap
