"""The Train tab."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from rbf_desktop.errors import RBFError
from rbf_desktop.model.model import Model
from rbf_desktop.model.settings import PRESETS
from rbf_desktop.runtime.progress import Steps, timed
from rbf_desktop.storage.models.runs import Run, RunStore
from rbf_desktop.training.pipeline import train
from rbf_desktop.ui.common import dialogs
from rbf_desktop.ui.common.data_picker import DataPicker
from rbf_desktop.ui.common.widgets import (
    Bar,
    button,
    caption,
    choice,
    column,
    describe,
    label,
    row,
)
from rbf_desktop.ui.common.worker import Worker
from rbf_desktop.ui.common.workspace import Workspace
from rbf_desktop.ui.train.runs import RunsView
from rbf_desktop.ui.train.settings_form import SettingsForm

_ABOUT = {
    "quick": "quick: a good reader in a few seconds, from MNIST and drawn handwriting styles.",
    "best": "best: how the built-in model was made. The fewest mistakes, in about 20 seconds.",
    "classic": "classic: the textbook network on raw pixels, from MNIST alone. It misreads more.",
}


def _kept(training: Steps[Model], number: int, store: RunStore) -> Steps[tuple[Run, str]]:
    """The run, and why it could not be stored, if so."""
    model, seconds = yield from timed(training)
    run = Run(number, seconds, len(model.network.units), model.record, model)
    try:
        store.add(run)
    except RBFError as error:
        return run, str(error)
    return run, ""


class TrainPanel(QWidget):
    def __init__(self, workspace: Workspace, store: RunStore, runs: list[Run]) -> None:
        super().__init__()
        self._store = store
        self._workspace = workspace
        self.worker = Worker(self)
        self.preset = choice(
            "Preset", "A set of settings that work.", {name: name for name in PRESETS}
        )
        self.data = DataPicker("train", "Bundled digits")
        self.form = SettingsForm()
        self.form.hide()
        self.advanced = QToolButton()
        self.advanced.setText("Advanced")
        self.advanced.setCheckable(True)
        self.advanced.setAutoRaise(True)
        self.advanced.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        describe(self.advanced, "Advanced settings")
        self.train = button(
            "Train", self.start, "Train a new model. You can keep drawing.", "train"
        )
        self.pause = button(
            "Pause", lambda: self.worker.set_paused(not self.worker.paused), "", "pause"
        )
        self.cancel = button(
            "Cancel", self.worker.cancel, "Stop, and keep the open model.", "cancel"
        )
        self.progress = Bar("Training progress")
        self.progress.setObjectName("progress")
        self.status = caption(_ABOUT["quick"])
        self.runs = RunsView(runs)
        self.setLayout(
            column(
                row(label("Preset"), self.preset, (self.data.controls, 1), self.advanced),
                self.data,
                self.form,
                row(self.train, (self.progress, 1), self.pause, self.cancel),
                self.status,
                (self.runs, 1),
            )
        )
        self.preset.currentTextChanged.connect(self._choose_preset)
        self.advanced.toggled.connect(self._show_advanced)
        self.data.changed.connect(self._enable)
        self.runs.chosen.connect(self._use)
        self.runs.removed.connect(lambda run: store.remove(run.id))
        self.worker.changed.connect(self._enable)
        self.worker.progressed.connect(self.progress.report)
        self.worker.measured.connect(self.runs.add_point)
        self.worker.failed.connect(
            lambda reason: self._abandon("failed", f"Training failed: {reason}.")
        )
        self.worker.cancelled.connect(lambda: self._abandon("cancelled", "Training was cancelled."))
        self._show_advanced(False)
        self._enable()

    def _choose_preset(self, name: str) -> None:
        self.form.show_preset(name)
        self.status.setText(_ABOUT[name])

    def _show_advanced(self, shown: bool) -> None:
        self.form.setVisible(shown)
        self.advanced.setArrowType(Qt.ArrowType.DownArrow if shown else Qt.ArrowType.RightArrow)

    def _enable(self) -> None:
        busy, paused = self.worker.busy, self.worker.paused
        self.pause.setEnabled(busy)
        self.cancel.setEnabled(busy)
        self.train.setEnabled(not busy and not self.data.worker.busy)
        self.pause.setText("Resume" if paused else "Pause")
        self.pause.setAccessibleName(self.pause.text())
        if paused:
            self.progress.setFormat("paused")

    def start(self) -> None:
        if self.train.isEnabled():
            self.progress.report(0, "starting")
            self.status.setText("Until this run is done, the canvas reads with the open model.")
            training = train(self.form.settings(), self.data.sources())
            self.worker.start(_kept(training, self.runs.next_number, self._store), self._finish)

    def _finish(self, outcome: tuple[Run, str]) -> None:
        run, problem = outcome
        self.progress.report(1, f"done in {run.seconds:.1f} s")
        # A restored run is gone once newer ones have taken its room on disk.
        kept = [r for r in self.runs.runs if isinstance(r.source, Model) or self._store.holds(r)]
        self.runs.finish([*kept, run])
        self._use(run)
        if problem:
            self._workspace.failed.emit(f"Save this model soon. It is only in memory: {problem}")

    def _use(self, run: Run) -> None:
        with dialogs.reporting(self):
            self._workspace.use(run)
            record = run.record
            self.status.setText(f"{run.name} is the open model: {record.verdict}. {record.warning}")

    def _abandon(self, outcome: str, reason: str) -> None:
        self.runs.abandon()
        self.progress.report(0, outcome)
        self.status.setText(f"{reason} The open model is unchanged.")
