"""The latest training runs: their curves, overlaid, and a table."""

from collections.abc import Iterator, Sequence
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

from rbf_desktop.model.settings import PRESETS, Settings
from rbf_desktop.runtime.progress import CurvePoint
from rbf_desktop.storage.models.runs import Run
from rbf_desktop.ui.common import dialogs, theme
from rbf_desktop.ui.common.plots import Plot, export_buttons
from rbf_desktop.ui.common.widgets import (
    DELETE_KEYS,
    STRETCH,
    button,
    column,
    describe,
    make_elastic,
    on_keys,
    row,
)

_SYMBOLS = {"o": "●", "s": "■", "t1": "▲", "d": "◆", "t": "▼", "star": "★", "+": "✚"}
_COLUMNS = ("Run", "Settings", "Centers", "Data", "Time", "Validation error")


def _symbol(number: int) -> str:
    return list(_SYMBOLS)[(number - 1) % len(_SYMBOLS)]


def _summary(settings: Settings) -> str:
    """The preset, and what was changed about it."""
    usual = vars(PRESETS.get(settings.preset, settings))
    changed = {k: v for k, v in vars(settings).items() if v != usual[k] and k != "centers"}
    words = {"ridge": "regularization", "solver": "", "features": ""}
    parts = (
        "moving centers" if value is True else f"{words.get(name, name)} {value}".strip()
        for name, value in changed.items()
    )
    return ", ".join([settings.preset, *parts])


class RunsView(QWidget):
    chosen = Signal(object)  # a Run
    removed = Signal(object)

    def __init__(self, runs: list[Run]) -> None:
        super().__init__()
        self.runs: list[Run] = []
        self.live: list[CurvePoint] = []
        self._number = max((run.number for run in runs), default=0)  # of the latest to finish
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
        self.remove = button("Remove", self._remove, "Forget the selected run and its model.")
        on_keys(self.table, DELETE_KEYS, self._remove)
        exports = export_buttons(both, "training", self._numbers)
        self._buttons = [self.use, self.remove, *exports]
        layout = column((both, 5), (self.table, 2), row(self.use, self.remove, STRETCH, *exports))
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self._show(runs)

    def _selected(self) -> Run | None:
        return self.runs[self.table.currentRow()] if self.table.currentRow() >= 0 else None

    def _choose(self) -> None:
        if run := self._selected():
            self.chosen.emit(run)

    def _remove(self) -> None:
        run = self._selected()
        if run and dialogs.confirm(self, f"Remove {run.name}?", "Files that you saved stay."):
            self._show([other for other in self.runs if other is not run])
            self.removed.emit(run)

    @property
    def next_number(self) -> int:
        return self._number + 1

    def add_point(self, point: CurvePoint) -> None:
        self.live.append(point)
        self._curves = self._curves or self._add_curves(self.next_number)
        self._plot(self._curves, self.live)

    def abandon(self) -> None:
        self.live = []
        self._show(self.runs)

    def finish(self, runs: list[Run]) -> None:
        self.live, self._number = [], runs[-1].number
        self._show(runs)

    def _add_curves(self, number: int) -> list[Any]:
        return [plot.add_curve(theme.series(number - 1), _symbol(number)) for plot in self._plots]

    def _plot(self, curves: list[Any], points: Sequence[CurvePoint]) -> None:
        done, loss, error = np.array(points).T
        self._plots[0].set_curve(curves[0], 100 * done, loss)
        self._plots[1].set_curve(curves[1], 100 * done, 100 * error, floor=0.01)

    def _show(self, runs: list[Run]) -> None:
        self.runs, self._curves = runs, []
        for plot in self._plots:
            plot.clear()
        self.table.setRowCount(len(runs))
        for line, run in enumerate(runs):
            self._plot(self._add_curves(run.number), run.record.curve)
            self._fill_row(line, run)
        self.table.setCurrentCell(len(runs) - 1, 0)
        for widget in self._buttons:
            widget.setEnabled(bool(runs))

    def _fill_row(self, line: int, run: Run) -> None:
        record = run.record
        cells = (
            f"{_SYMBOLS[_symbol(run.number)]} {run.number}",
            _summary(record.settings),
            f"{run.units:,}",
            ", ".join(record.sources),
            f"{run.seconds:.1f} s",
            f"{record.error:.2%}" if record.held_out else "too few digits",
        )
        for place, text in enumerate(cells):
            item = QTableWidgetItem(text)
            item.setToolTip(f"<p>{escape(text)}</p>")
            if place == 0:
                item.setForeground(theme.series(run.number - 1))
            self.table.setItem(line, place, item)

    def _numbers(self) -> Iterator[Sequence[object]]:
        yield "run", "settings", "data", "seconds", "done", "training_loss", "validation_error"
        for run in self.runs:
            record = run.record
            about = run.name, _summary(record.settings), ", ".join(record.sources)
            yield from ((*about, round(run.seconds, 2), *point) for point in record.curve)
