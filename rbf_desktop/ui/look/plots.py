"""Plots that follow the theme."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QFrame

from rbf_desktop.runtime.arrays import Array
from rbf_desktop.ui.look import theme
from rbf_desktop.ui.look.painting import Painted, write
from rbf_desktop.ui.look.widgets import (
    CENTER,
    LEFT,
    caption,
    column,
    describe,
    lay_out,
    make_elastic,
)

# Of the ticks that get a label, and the narrowest gap between those, in decades.
_LEADING_DIGITS = (("1234568", 0.08), ("125", 0.3), ("13", 0.48))


class _PlainLogAxis(pg.AxisItem):  # type: ignore[misc]
    """Writes 0.05 for 5·10⁻², and labels only the ticks that have room."""

    def logTickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        decades = abs(self.range[1] - self.range[0])
        is_upright = self.orientation == "left"
        labels = self.height() / theme.lines(0.8) if is_upright else self.width() / theme.lines(2)
        shown = next((digits for digits, gap in _LEADING_DIGITS if gap * labels > decades), "1")
        return [f"{float(f'{10**v:.3g}'):g}" if f"{10**v:.0e}"[0] in shown else "" for v in values]


class Look(NamedTuple):
    """Of a curve. No two differ by color alone."""

    color: int
    symbol: str | None = None
    dashes: Qt.PenStyle = Qt.PenStyle.SolidLine


SYMBOLS = {"o": "●", "s": "■", "t1": "▲", "d": "◆", "t": "▼", "star": "★", "+": "✚"}
Legend = Sequence[tuple[Look, str]]


class Plot(QFrame):
    def __init__(self, x_label: str, y_label: str, hint: str, log: bool = False) -> None:
        super().__init__()
        axes = {side: _PlainLogAxis(side) for side in ("left", "bottom")}
        for axis in axes.values():
            axis.enableAutoSIPrefix(False)  # only now: with a range, it would make 0.4 into 400
        self._view = pg.PlotWidget(axisItems=axes, enableMenu=False)
        self._view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.item = self._view.getPlotItem()
        self.item.setMouseEnabled(False, False)
        self.item.hideButtons()
        self.item.getAxis("left").setLogMode(log)
        self.item.setLimits(minYRange=0.3 if log else None)
        self.item.getAxis("left").setStyle(maxTickLevel=2 if log else 1)
        self._log, self._log_x = log, False
        self._labels = {"bottom": x_label, "left": y_label}
        self._hint = caption(hint)
        self._hint.setAlignment(CENTER)
        lay_out(self._view, column(self._hint), 1)
        lay_out(self, column(self._view), 0.2)
        self.setProperty("role", "card")
        make_elastic(self, 5)
        theme.follow(self, self._restyle)
        self.against(x_label)
        self.clear()

    def against(self, x_label: str, log: bool = False) -> None:
        self._labels["bottom"], self._log_x = x_label, log
        self.item.getAxis("bottom").setLogMode(log)
        self.item.getAxis("bottom").setStyle(maxTickLevel=2 if log else 1)
        describe(self, f"Plot of {self._labels['left']} against {x_label}")
        self._restyle()

    def _restyle(self) -> None:
        self._view.setBackground(theme.paper())
        font = theme.font(theme.SMALL)
        self.item.layout.setContentsMargins(0, theme.gap(), theme.lines(0.9), 0)
        self.item.getAxis("left").setWidth(theme.lines(3.7))
        self.item.getAxis("bottom").setHeight(theme.lines(2.4))
        for side, text in self._labels.items():
            axis = self.item.getAxis(side)
            axis.setPen(theme.faint())
            axis.setTextPen(theme.muted())
            axis.setTickFont(font)
            axis.setTickDensity(0.7)
            size = {"font-size": f"{font.pointSizeF():.0f}pt"}
            axis.setLabel(text, color=theme.muted().name(), **size)

    def clear(self, hint: str = "") -> None:
        self.item.clear()
        self._hint.setText(hint or self._hint.text())
        self._set_empty(True)

    def _set_empty(self, empty: bool) -> None:
        self._hint.setVisible(empty)
        for side in self._labels:
            self.item.showAxis(side, not empty)

    def add_curve(self, look: Look, width: float = 2) -> Any:
        color = theme.series(look.color)
        pen = pg.mkPen(color, width=width, style=look.dashes)
        points = {"symbolSize": theme.lines(0.45), "symbolBrush": color, "symbolPen": None}
        return self.item.plot(pen=pen, antialias=True, **points, symbol=look.symbol)

    def set_curve(self, curve: Any, x: Array, y: Array, floor: float = 1e-6) -> None:
        """On a logarithmic axis, values below `floor` are drawn at it."""
        curve.setLogMode(self._log_x, self._log)
        curve.setData(x, y.clip(floor) if self._log else y)
        if len(x) and self._hint.isVisibleTo(self):
            self._set_empty(False)


class LegendRow(Painted):
    """A few entries side by side."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: Legend = ()
        theme.follow(self, lambda: self.setFixedHeight(theme.lines(1.2)))

    def present(self, entries: Legend) -> None:
        self.entries = entries
        self.setAccessibleName(", ".join(text for _, text in entries))
        self.update()

    def draw(self, painter: QPainter) -> None:
        width = min(self.width() / max(len(self.entries), 1), theme.lines(12))
        for place, entry in enumerate(self.entries):
            draw_entry(painter, QRectF(place * width, 0, width, self.height()), *entry)


def draw_entry(painter: QPainter, area: QRectF, look: Look, text: str) -> None:
    sample = QRectF(area.left(), area.top(), theme.lines(1.8), area.height())
    color, middle = theme.series(look.color), sample.center().y()
    painter.setPen(QPen(color, 2, look.dashes))
    painter.drawLine(QPointF(sample.left(), middle), QPointF(sample.right(), middle))
    if look.symbol:
        write(painter, sample, SYMBOLS[look.symbol], theme.SMALL, color)
    write(painter, area.adjusted(theme.lines(2.1), 0, 0, 0), text, theme.SMALL, align=LEFT)
