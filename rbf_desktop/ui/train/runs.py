"""The training runs since the window opened: their curves, overlaid, and a table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from rbf_desktop.model.model import Model
from rbf_desktop.model.settings import PRESETS, Settings
from rbf_desktop.runtime.progress import CurvePoint
from rbf_desktop.ui.common import theme
from rbf_desktop.ui.common.plots import Plot, export_buttons
from rbf_desktop.ui.common.widgets import STRETCH, button, column, describe, make_elastic, row

_SYMBOLS = {"o": "●", "s": "■", "t1": "▲", "d": "◆", "t": "▼", "star": "★", "+": "✚"}
_COLUMNS = ("Run", "Settings", "Centers", "Data", "Time", "Validation error")


@dataclass(frozen=True)
class Run:
    name: str
    model: Model
    seconds: float


def _summary(settings: Settings) -> str:
    """The preset, and what was changed about it."""
    usual = vars(PRESETS[settings.preset])
    changed = {k: v for k, v in vars(settings).items() if v != usual[k] and k != "centers"}
    words = {"ridge": "regularization", "solver": "", "features": ""}
    parts = (
        "moving centers" if value is True else f"{words.get(name, name)} {value}".strip()
        for name, value in changed.items()
    )
    return ", ".join([settings.preset, *parts])


class RunsView(QWidget):
    chosen = Signal(object)  # a Run

    def __init__(self) -> None:
        super().__init__()
        self.runs: list[Run] = []
        self.live: list[CurvePoint] = []
        self._curves: list[Any] = []  # of the run under way
        self._plots = (
            Plot(
                "fitting done (%)", "training loss", "Press Train to watch the loss fall", log=True
            ),
            Plot(
                "fitting done (%)",
                "validation error (%)",
                "…and the mistakes on unseen digits",
                log=True,
            ),
        )
        both = QWidget()
        both.setLayout(side_by_side := row(*((plot, 1) for plot in self._plots)))
        side_by_side.setContentsMargins(0, 0, 0, 0)
        for plot in self._plots:
            plot.item.setXRange(0, 100)

        self.table = QTableWidget(0, len(_COLUMNS))
        self.table.setHorizontalHeaderLabels(_COLUMNS)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        for wide in (1, 3):
            self.table.horizontalHeader().setSectionResizeMode(wide, QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        self.table.setShowGrid(False)
        self.table.setWordWrap(False)
        self.table.setTabKeyNavigation(False)
        self.table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        make_elastic(self.table, 60)
        self.table.activated.connect(self._choose)
        describe(self.table, "Runs")
        self.use = button("Use this run", self._choose, "Make the selected run the open model.")
        self._buttons = [self.use, *export_buttons(both, "training", self._numbers)]
        for widget in self._buttons:
            widget.setEnabled(False)
        layout = column((both, 5), (self.table, 2), row(self.use, STRETCH, *self._buttons[1:]))
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def _choose(self) -> None:
        if self.table.currentRow() >= 0:
            self.chosen.emit(self.runs[self.table.currentRow()])

    def _symbol(self) -> str:
        return list(_SYMBOLS)[len(self.runs) % len(_SYMBOLS)]

    def add_point(self, point: CurvePoint) -> None:
        color = theme.series(len(self.runs))
        self._curves = self._curves or [
            plot.add_curve(color, self._symbol()) for plot in self._plots
        ]
        self.live.append(point)
        done, loss, error = np.array(self.live).T
        self._plots[0].set_curve(self._curves[0], 100 * done, loss)
        self._plots[1].set_curve(self._curves[1], 100 * done, 100 * error, floor=0.01)

    def abandon(self) -> None:
        for plot, curve in zip(self._plots, self._curves, strict=False):
            plot.item.removeItem(curve)
            if not self.runs:
                plot.clear()
        self.live, self._curves = [], []

    def finish(self, model: Model, seconds: float) -> Run:
        number, record = len(self.runs), model.record
        run = Run(f"Run {number + 1} ({record.settings.preset})", model, seconds)
        cells = (
            f"{_SYMBOLS[self._symbol()]} {number + 1}",
            _summary(record.settings),
            f"{len(model.network.units):,}",
            ", ".join(record.sources),
            f"{seconds:.1f} s",
            f"{record.error:.2%}" if record.held_out else "too few digits",
        )
        tip = "<br>".join(escape(f"{name}: {value}") for name, value in model.describe().items())
        self.table.insertRow(number)
        for place, text in enumerate(cells):
            item = QTableWidgetItem(text)
            item.setToolTip(f"<p>{tip}</p>")
            if place == 0:
                item.setForeground(theme.series(number))
            self.table.setItem(number, place, item)
        self.table.setCurrentCell(number, 0)
        self.runs.append(run)
        self.live, self._curves = [], []
        for widget in self._buttons:
            widget.setEnabled(True)
        return run

    def _numbers(self) -> Iterator[Sequence[object]]:
        yield "run", "settings", "data", "seconds", "done", "training_loss", "validation_error"
        for run in self.runs:
            record = run.model.record
            about = run.name, _summary(record.settings), ", ".join(record.sources)
            yield from ((*about, round(run.seconds, 2), *point) for point in record.curve)
