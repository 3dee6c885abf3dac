"""Plots that follow the palette, and the buttons that save them."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QEvent, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from rbf_desktop.runtime.arrays import Array
from rbf_desktop.storage.export import write_csv
from rbf_desktop.storage.files import replacing
from rbf_desktop.ui.common import dialogs, theme
from rbf_desktop.ui.common.widgets import CENTER, button, column, describe, label, make_elastic


class _PlainLogAxis(pg.AxisItem):  # type: ignore[misc]
    """Writes 0.05 for 5·10⁻², and labels only the ticks that have room."""

    def logTickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        decades = abs(self.range[1] - self.range[0])
        shown = "1" if decades > 2.5 else "125" if decades > 0.8 else "1234568"
        return [f"{10**v:.3g}" if f"{10**v:.0e}"[0] in shown else "" for v in values]


class Plot(QFrame):
    def __init__(self, x_label: str, y_label: str, hint: str, log: bool = False) -> None:
        super().__init__()
        self._view = pg.PlotWidget(axisItems={"left": _PlainLogAxis("left")}, enableMenu=False)
        self._view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.item = self._view.getPlotItem()
        self.item.setMouseEnabled(False, False)
        self.item.hideButtons()
        self.item.getAxis("left").setLogMode(log)
        self.item.getAxis("left").setWidth(60)
        self.item.setLimits(minYRange=0.3 if log else None)
        self.item.layout.setContentsMargins(4, 10, 14, 4)
        self.item.getAxis("bottom").setStyle(maxTickLevel=1)
        self.item.getAxis("left").setStyle(maxTickLevel=2 if log else 1)
        self._log = log
        self._labels = {"bottom": x_label, "left": y_label}
        self._hint = label(hint, wrap=True)
        self._hint.setAlignment(CENTER)
        self._hint.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        over = column(self._hint)
        over.setContentsMargins(70, 0, 16, 40)
        self._view.setLayout(over)
        layout = column(self._view)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        make_elastic(self, 120)
        describe(self, f"Plot of {y_label} against {x_label}")
        self._restyle()
        self.clear()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._restyle()

    def _restyle(self) -> None:
        self._view.setBackground(theme.paper())
        for side, text in self._labels.items():
            axis = self.item.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(theme.faint())
            axis.setTextPen(theme.muted())
            axis.setLabel(text, color=theme.muted().name())

    def clear(self) -> None:
        self.item.clear()
        self._set_empty(True)

    def _set_empty(self, empty: bool) -> None:
        self._hint.setVisible(empty)
        for side in self._labels:
            self.item.getAxis(side).setStyle(showValues=not empty)

    def add_curve(self, color: QColor, symbol: str | None = None, width: float = 2) -> Any:
        pen = pg.mkPen(color, width=width)
        point_style = {"symbolSize": 6, "symbolBrush": color, "symbolPen": None}
        return self.item.plot(pen=pen, antialias=True, **point_style, symbol=symbol)

    def set_curve(self, curve: Any, x: Array, y: Array, floor: float = 1e-6) -> None:
        """On a logarithmic axis, values below `floor` are drawn at it."""
        curve.setLogMode(False, self._log)
        curve.setData(x, y.clip(floor) if self._log else y)
        if self._hint.isVisibleTo(self):
            self._set_empty(False)


def export_buttons(
    plot: QWidget, stem: str, table: Callable[[], Iterable[Sequence[object]]]
) -> list[QPushButton]:
    def save_picture() -> None:
        if path := dialogs.choose_target(plot, "Save the plot", Path(f"{stem}.png")):
            buffer = QBuffer()
            plot.grab().save(buffer, "PNG")
            with dialogs.reporting(plot), replacing(path) as file:
                file.write(buffer.data().data())

    def save_numbers() -> None:
        if path := dialogs.choose_target(plot, "Save the plot's numbers", Path(f"{stem}.csv")):
            with dialogs.reporting(plot):
                write_csv(path, table())

    return [
        button("Save PNG…", save_picture, "Save the plot as a picture.", f"{stem}-png"),
        button("Save CSV…", save_numbers, "Save the plot's numbers as a table.", f"{stem}-csv"),
    ]
