"""The Train page."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from rbf_desktop.model.settings import PRESETS, RANGES, SWEEPS
from rbf_desktop.training.sweep import sweep_settings
from rbf_desktop.ui.common.data_picker import DataPicker
from rbf_desktop.ui.common.trainer import Trainer
from rbf_desktop.ui.look import dialogs, theme
from rbf_desktop.ui.look.number_field import NumberField
from rbf_desktop.ui.look.widgets import (
    STRETCH,
    Bar,
    button,
    caption,
    choice,
    column,
    describe,
    heading,
    holder,
    label,
    lay_out,
    main_button,
    row,
    shrinkable,
)
from rbf_desktop.ui.train.settings_form import SettingsForm

if TYPE_CHECKING:
    from rbf_desktop.ui.train.runs import RunsView

_ABOUT = {
    "quick": "quick: a good reader in a few seconds, from MNIST and drawn handwriting styles.",
    "best": "best: how the built-in model was made. The fewest mistakes, in half a minute.",
    "classic": "classic: the textbook network on raw pixels, from MNIST alone. It misreads more.",
}
_ROOM_FOR_PLOTS = 9  # lines
_SWEEP_SAMPLES = 1000  # so few are quick, and can be memorized


class TrainPanel(QWidget):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__()
        self._trainer, self.worker = trainer, trainer.worker
        self._runs: RunsView | None = None
        self.preset = choice("Preset", "A set of settings that work.", dict.fromkeys(PRESETS))
        self.data = DataPicker("train", "Bundled digits")
        self.form = SettingsForm()
        self.train = main_button(
            "Train", self.start, "Train a new model. You can keep drawing.", "train", "lightning"
        )
        # One of these two parts shows at a time, which leaves room for the plots.
        self.advanced: QPushButton = button(
            "Settings",
            lambda: self.experiment.setChecked(False),
            "Change the preset's settings.",
            icon="sliders",
        )
        self.experiment: QPushButton = button(
            "Experiment",
            lambda: self.advanced.setChecked(False),
            "Train once for each value of a setting.",
            icon="flask",
        )
        self._sweeping = self._sweep_controls()
        for toggle, part in ((self.advanced, self.form), (self.experiment, self._sweeping)):
            toggle.setCheckable(True)
            toggle.toggled.connect(part.setVisible)
            part.hide()
        self.pause = button(
            "Pause", lambda: self.worker.set_paused(not self.worker.paused), "", "pause"
        )
        self.cancel = button(
            "Cancel", self.worker.cancel, "Stop, and keep the open model.", "cancel"
        )
        self.progress = Bar("Training progress")
        self.progress.setObjectName("progress")
        self.status = caption(_ABOUT["quick"])
        self._layout = column(
            heading("Train", self.advanced, self.experiment, self.train),
            row(self.preset, (self.data.controls, 1)),
            self.data,
            self.form,
            self._sweeping,
            row((self.progress, 1), self.pause, self.cancel),
            self.status,
            spacing=0.4,
        )
        lay_out(self, self._layout)
        self.setFocusProxy(self.train)
        self.preset.currentTextChanged.connect(self._choose_preset)
        self.data.changed.connect(self._enable)
        self.worker.changed.connect(self._enable)
        trainer.progressed.connect(self.progress.report)
        trainer.said.connect(self.status.setText)
        self._enable()

    def _sweep_controls(self) -> QWidget:
        self.swept = choice(
            "Setting to sweep", "The others stay as they are.", dict.fromkeys(SWEEPS)
        )
        self.values = QLineEdit()
        describe(self.values, "Values", "With spaces between.")
        self.sweep_samples = NumberField(
            "Samples", "How many to train on. Few show overfitting.", *RANGES["samples"], whole=True
        )
        self.sweep_samples.setValue(_SWEEP_SAMPLES)
        self.wrong_labels = NumberField(
            "Wrong labels",
            "The share of the training samples that get a wrong label. A network that "
            "memorizes them does worse on unseen samples.",
            *RANGES["wrong_labels"],
            whole=True,
        )
        shrinkable(self.wrong_labels, 2.7)
        self.sweep = button("Sweep", self._sweep, "Train once for each value.", "sweep", "play")
        self.swept.currentTextChanged.connect(self._choose_swept)
        self._choose_swept(self.swept.currentText())
        amount = row(
            *((self.sweep_samples, 7), label("samples,")),
            *((self.wrong_labels, 4), label("% mislabelled"), STRETCH, self.sweep),
        )
        return holder(
            column(row(label("Vary"), self.swept, (self.values, 1)), amount, spacing=0.3),
            0.4,
            "card",
        )

    @property
    def runs(self) -> "RunsView":
        if self._runs is None:
            # Imported here because the plots would slow down every start.
            from rbf_desktop.ui.train.runs import RunsView

            self._runs = RunsView(self._trainer)
            self._layout.addWidget(self._runs, 1)
        return self._runs

    def showEvent(self, event: QShowEvent) -> None:
        self.runs.show()

    def _choose_preset(self, name: str) -> None:
        self.form.show_preset(name)
        self.status.setText(_ABOUT[name])

    def _choose_swept(self, name: str) -> None:
        self.values.setText(" ".join(f"{value:g}" for value in SWEEPS[name][1]))
        self.values.setCursorPosition(0)
        self.sweep_samples.setEnabled(name != "samples")

    def _enable(self) -> None:
        busy, paused = self.worker.busy, self.worker.paused
        self.pause.setEnabled(busy)
        self.cancel.setEnabled(busy)
        for start in (self.train, self.sweep):
            if busy and start.hasFocus():  # or the focus would wander off the page
                self.progress.setFocus()
            start.setEnabled(not busy and not self.data.worker.busy)
        self.pause.setText("Resume" if paused else "Pause")
        self.pause.setAccessibleName(self.pause.text())
        if paused:
            self.progress.setFormat("paused")

    def _make_room(self) -> None:
        if self.isVisible() and self.runs.curves.height() < theme.lines(_ROOM_FOR_PLOTS):
            for toggle in (self.advanced, self.experiment):
                toggle.setChecked(False)

    def start(self) -> None:
        if self.train.isEnabled():
            self._make_room()
            self._trainer.train(self.form.settings(), self.data.sources())

    def _sweep(self) -> None:
        settings = replace(
            self.form.settings(),
            samples=int(self.sweep_samples.number()),
            wrong_labels=self.wrong_labels.number(),
        )
        name = self.swept.currentText()
        with dialogs.reporting(self):
            steps = sweep_settings(settings, name, self.values.text())
            self._make_room()
            self._trainer.sweep(steps, name, self.data.sources())
