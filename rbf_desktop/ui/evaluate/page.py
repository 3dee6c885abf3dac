"""The Evaluate page."""

from collections.abc import Iterator, Sequence

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QWidget

from rbf_desktop.analysis.evaluation import OTHER, Evaluation, evaluate
from rbf_desktop.ink.symbols import DIGITS
from rbf_desktop.recognition.recognizer import Recognizer
from rbf_desktop.storage.datasets.dataset import DataSet, Images
from rbf_desktop.storage.datasets.sources import BUILTIN, load
from rbf_desktop.ui.common.data_picker import DataPicker
from rbf_desktop.ui.common.sheet import digit_sheet, drawing_sheet
from rbf_desktop.ui.common.worker import Worker
from rbf_desktop.ui.common.workspace import Workspace
from rbf_desktop.ui.evaluate.confusion_table import ConfusionTable
from rbf_desktop.ui.look.plot_export import export_buttons
from rbf_desktop.ui.look.plots import Look, Plot
from rbf_desktop.ui.look.thumbnails import Thumbnails
from rbf_desktop.ui.look.widgets import (
    Bar,
    button,
    caption,
    column,
    heading,
    holder,
    label,
    lay_out,
    main_button,
    row,
    tool,
)

_HOW_TO_TEST = (
    "To test it on new drawings, have someone collect and export some on the Symbols page, "
    "and choose that file under Your data."
)
_INVITATION = "Press Evaluate to test the open model on handwriting that it has never seen."


class EvaluatePanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._tested: Recognizer | None = None
        self.result: Evaluation | None = None
        self._shown = np.empty(0, int)
        self._rng = np.random.default_rng()
        self.worker, self._fetcher = Worker(self), Worker(self)
        self.data = DataPicker("test", "MNIST test digits")
        self.start = main_button(
            "Evaluate", self.evaluate, "Read all of the data.", "evaluate", "target"
        )
        self.cancel = button("Cancel", self.worker.cancel)
        self.random = tool(
            "shuffle", "Try a random one", self._try_one, "Put a random sample on the canvas."
        )
        self.progress = Bar("Evaluation progress")
        self._working = holder(row((self.progress, 1), self.cancel))
        self.headline, self._detail = label(wrap=True, role="lead"), caption()
        self.matrix = ConfusionTable()
        self._about_samples = caption()
        self.samples = Thumbnails(
            "Samples of the chosen cell", "Its mistakes will appear here", 5.5
        )
        self.plot = Plot("set aside (%)", "% wrong", "How much its doubt helps")
        self._exports = export_buttons(self.plot, "doubt", self._numbers)
        doubt = row((caption("What doubt saves"), 1), *self._exports, spacing=0)
        bottom = row(
            (column(self._about_samples, (self.samples, 1), spacing=0.2), 4),
            (column(doubt, (self.plot, 1), spacing=0), 3),
        )
        lay_out(
            self,
            column(
                heading("Evaluate", self.start),
                row((self.data.controls, 1), self.random),
                self.data,
                self._working,
                column(self.headline, self._detail, spacing=0.1),
                (self.matrix, 7),
                (bottom, 5),
                spacing=0.4,
            ),
        )
        self.setFocusProxy(self.start)
        self.matrix.itemSelectionChanged.connect(self._show_cell)
        self.samples.clicked.connect(self._put_on_canvas)
        self.samples.selectionModel().currentChanged.connect(self._put_on_canvas)
        self.data.changed.connect(self._enable)
        self.worker.changed.connect(self._enable)
        self.worker.progressed.connect(self.progress.report)
        self.worker.cancelled.connect(lambda: self.progress.report(0, "cancelled"))
        self.worker.failed.connect(
            lambda reason: self._present(None, f"Evaluation failed: {reason}")
        )
        self._fetcher.failed.connect(workspace.failed)
        workspace.model_changed.connect(self._drop_if_stale)
        self._present(None, _INVITATION)

    def _enable(self) -> None:
        self.start.setEnabled(not self.worker.busy and not self.data.worker.busy)
        self._working.setVisible(self.worker.busy)
        self.headline.setVisible(not self.worker.busy)

    def evaluate(self) -> None:
        self._tested = self._workspace.recognizer
        if self.data.sources() == [BUILTIN] and not set(DIGITS) <= set(self._tested.alphabet):
            self._present(
                None,
                f"MNIST cannot test this model. In training: {self._tested.model.record.verdict}.",
            )
            self._detail.setText(_HOW_TO_TEST)
            self._detail.show()
            return
        steps = evaluate(self._tested, self.data.sources())
        self.worker.start(steps, lambda result: self._present(result, result.in_words()[0]))

    def _drop_if_stale(self) -> None:
        tested, now = self._tested, self._workspace.recognizer
        same_model = tested is not None and tested.model is now.model
        if tested is None or (same_model and tested.lessons == now.lessons):
            return
        self.worker.cancel()
        if same_model and self.result:  # one can teach from the mistakes without losing the list
            self.headline.setText(f"Before the lessons changed: {self.result.in_words()[0]}")
        else:
            self._tested = None
            self._present(None, _INVITATION)

    def _present(self, result: Evaluation | None, headline: str) -> None:
        self.result = result
        self.headline.setText(headline)
        self.progress.report(*((1, f"done in {self.worker.seconds:.1f} s") if result else (0, "")))
        self.matrix.present(result)
        self.plot.clear()
        self._detail.setText(result.in_words()[1] if result else "")
        self._detail.setVisible(result is not None)
        for export in self._exports:
            export.setEnabled(result is not None)
        if result:
            aside, error = result.rejection_curve()
            self.plot.set_curve(self.plot.add_curve(Look(0)), 100 * aside, 100 * error)
            now = np.array([[100 * result.unsure], [100 * result.error_when_sure]])
            self.plot.set_curve(self.plot.add_curve(Look(1, "o")), *now)
        self._show_cell()
        self._enable()

    def _show_cell(self) -> None:
        result, cells = self.result, self.matrix.selectedIndexes()
        truth, answer = (cells[0].row(), cells[0].column()) if cells else (-1, -1)
        if result is None:
            self._about_samples.setText("Click one to put it on the canvas.")
            self.samples.show_images(())
            return
        if 0 <= answer <= len(result.alphabet) and result.confusion[truth, answer]:
            answer = answer if answer < len(result.alphabet) else OTHER
            self._shown = np.flatnonzero((result.labels == truth) & (result.answers == answer))
            about = f"{result.caption(self._shown[0])}: {len(self._shown):,}"
        else:
            self._shown = np.flatnonzero(result.labels != result.answers)
            about = f"All {len(self._shown):,} misread"
        self._about_samples.setText(f"{about}. Click one.")
        self.samples.show_images(
            result.images[self._shown], list(map(result.caption, self._shown.tolist()))
        )

    def _put_on_canvas(self, index: QModelIndex) -> None:
        if self.result and index.isValid():
            chosen = self._shown[index.row()]
            number, label = (
                self.result.numbers[chosen],
                self.result.alphabet[self.result.labels[chosen]],
            )
            title = f"{self.result.name}, number {number:,}, labelled {label}"
            if title != self._workspace.sheet.title:
                self._workspace.show(digit_sheet(self.result.images[chosen], title))

    def _try_one(self) -> None:
        self._fetcher.start(load(self.data.sources()[-1], "test"), self._show_one)

    def _show_one(self, data: DataSet) -> None:
        if isinstance(data, Images):
            chosen = self._rng.integers(len(data.labels))
            title = (
                f"{data.name}, number {chosen + 1:,}, labelled {data.alphabet[data.labels[chosen]]}"
            )
            self._workspace.show(digit_sheet(data.images[chosen], title))
        else:
            chosen = self._rng.integers(len(data.texts))
            self._workspace.show(drawing_sheet(data.strokes[chosen]))
            self._workspace.noticed.emit(
                f"Drawing {chosen + 1:,} is labelled {''.join(data.texts[chosen])}."
            )

    def _numbers(self) -> Iterator[Sequence[object]]:
        yield "set_aside", "error_on_the_rest"
        if self.result:
            yield from np.column_stack(self.result.rejection_curve()).tolist()
