"""The latest training runs: their curves, and a table."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from rbf_desktop.model.numbers import counted
from rbf_desktop.storage.models.report import run_rows
from rbf_desktop.storage.models.runs import Run
from rbf_desktop.ui.common.trainer import Trainer
from rbf_desktop.ui.look import dialogs, theme
from rbf_desktop.ui.look.plot_export import export_buttons
from rbf_desktop.ui.look.plots import SYMBOLS, Legend
from rbf_desktop.ui.look.widgets import (
    DELETE_KEYS,
    as_markup,
    button,
    choice,
    column,
    describe,
    make_elastic,
    on_keys,
    row,
    shrinkable,
    tool,
)
from rbf_desktop.ui.train.curves import EPOCHS, SECONDS, SETTING, Curves, look_of, summary

_COLUMNS = ("Run", "Settings", "Time", "Training", "Validation")
_MOST_CURVES = 8


class RunsView(QWidget):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__()
        self._trainer = trainer
        self._shown: list[Run] = []
        self.curves = Curves()
        options = {f"against {name}": name for name in (EPOCHS, SECONDS, SETTING)}
        self.against = choice("Plot against", "What the plots have across.", options)
        shrinkable(self.against, 6)
        self.table = QTableWidget(0, len(_COLUMNS))
        self.table.setHorizontalHeaderLabels(_COLUMNS)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().hide()
        theme.follow(
            self, lambda: self.table.verticalHeader().setDefaultSectionSize(theme.lines(1.3))
        )
        self.table.setShowGrid(False)
        self.table.setWordWrap(False)
        self.table.setTabKeyNavigation(False)
        self.table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        make_elastic(self.table, 2.8)
        describe(
            self.table,
            "Runs, with the share of their training and validation samples that is misread",
        )
        self.use = button("Use this run", self._use, "Make the selected run the open model.")
        self.remove = tool(
            "trash", "Remove", self._remove, "Forget the selected runs and their models."
        )
        exports = export_buttons(self.curves, "training", self._numbers, self._legend)
        self._buttons = [self.use, self.remove, self.against, *exports]
        bar = row(self.use, self.remove, (self.against, 1), *exports, spacing=0.3)
        self.setLayout(column((self.curves, 5), (self.table, 3), bar, spacing=0.4))
        self.table.activated.connect(self._use)
        self.table.currentCellChanged.connect(self._follow_run)
        on_keys(self.table, DELETE_KEYS, self._remove)
        self.against.currentIndexChanged.connect(self._plot)
        trainer.runs_changed.connect(self._refresh)
        trainer.worker.measured.connect(self._show_live)
        self._refresh()

    def _numbers(self) -> Iterator[Sequence[object]]:
        """Of a sweep, a row for each of its runs. Otherwise every point of every curve."""
        current = self._current()
        if self.against.currentData() == SETTING and current and current.sweep_id:
            return run_rows(
                [run for run in self._shown if run.sweep_id == current.sweep_id], curves=False
            )
        return run_rows(self._shown, curves=True)

    def _legend(self) -> Legend:
        """A sweep's is in the picture already."""
        return () if self.against.currentData() == SETTING else self.curves.legend

    def _current(self) -> Run | None:
        return (
            self._shown[self.table.currentRow()]
            if 0 <= self.table.currentRow() < len(self._shown)
            else None
        )

    def _use(self) -> None:
        if run := self._current():
            self._trainer.use(run)

    def _remove(self) -> None:
        runs = [self._shown[index.row()] for index in self.table.selectionModel().selectedRows()]
        what = runs[0].name if len(runs) == 1 else counted(len(runs), "run")
        if runs and dialogs.confirm(self, f"Remove {what}?", "Files that you saved stay."):
            self._trainer.remove(runs)

    def _refresh(self) -> None:
        runs = self._trainer.runs
        with QSignalBlocker(self.table):
            self._shown = runs
            self.table.setRowCount(len(runs))
            for line, run in enumerate(runs):
                self._fill_row(line, run)
            self.table.setCurrentCell(len(runs) - 1, 0)
        self.table.scrollToBottom()
        for widget in self._buttons:
            widget.setEnabled(bool(runs))
        self._follow_run()

    def _follow_run(self) -> None:
        """A run of a sweep brings up its sweep, and any other its curves."""
        run = self._current()
        self._set_against(bool(run and run.sweep_id))
        self._plot()

    def _set_against(self, setting: bool) -> None:
        if setting != (self.against.currentData() == SETTING):
            with QSignalBlocker(self.against):
                self.against.setCurrentIndex(self.against.findData(SETTING if setting else EPOCHS))

    def _plot(self) -> None:
        current, against = self._current(), self.against.currentData()
        sweep = current.sweep_id if current else ""
        family = [run for run in self._shown if run.sweep_id == sweep]
        if against == SETTING:
            self.curves.show_sweep(family if sweep else [])
            return
        latest = family[-_MOST_CURVES:]
        self.curves.show_runs(
            [run for run in family if run in latest or run is current or sweep], against
        )
        if not self._trainer.is_sweeping:
            self.curves.show_live(self._trainer.next_number - 1, self._trainer.live)

    def _show_live(self) -> None:
        if self._trainer.is_sweeping:
            return
        if self.against.currentData() == SETTING:
            self._set_against(False)
            self.curves.show_runs(
                [run for run in self._shown if not run.sweep_id][-_MOST_CURVES:], EPOCHS
            )
        self.curves.show_live(self._trainer.next_number - 1, self._trainer.live)

    def _fill_row(self, line: int, run: Run) -> None:
        record, look = run.record, look_of(run.number)
        cells = (
            f"{SYMBOLS[look.symbol or 'o']} {run.number}",
            f"{summary(run)}; {', '.join(record.sources)}",
            f"{run.seconds:.1f} s",
            "" if record.training_error is None else f"{record.training_error:.2%}",
            f"{record.error:.2%}" if record.held_out else "none",
        )
        tip = f"{cells[1]}. {run.units:,} centers; {record.verdict}."
        for place, text in enumerate(cells):
            item = QTableWidgetItem(text)
            item.setToolTip(as_markup(tip))
            if place == 0:
                item.setForeground(theme.series(look.color))
            elif place > 1:
                item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            self.table.setItem(line, place, item)
