"""The Playground tab."""

from collections.abc import Iterator, Sequence

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFormLayout, QWidget

from rbf_desktop.analysis.playground import BACKPROP, PATTERNS, Playground, Points, Setup
from rbf_desktop.engine.fitting import CLOSED_FORM, GRADIENT
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.ui.common import theme
from rbf_desktop.ui.common.number_field import NumberField
from rbf_desktop.ui.common.plots import Plot, export_buttons
from rbf_desktop.ui.common.widgets import (
    STRETCH,
    button,
    caption,
    choice,
    column,
    label,
    row,
)
from rbf_desktop.ui.playground.plane import PlaneView

_METHODS = {
    "RBF, gradient descent": GRADIENT,
    "RBF, closed form": CLOSED_FORM,
    "Back-propagation": BACKPROP,
}
_BUMPS = "Each unit is a local bump: + is its center and the ring its width. Drag a center."
_LINES = "Each sigmoid unit is a half-plane: it switches on across its dashed line."
_STEPS_PER_FRAME = {GRADIENT: 2, CLOSED_FORM: 1, BACKPROP: 4}
_LONGEST_RUN = 20_000


class PlaygroundPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._seed = 0
        # Points that the user adds stay with their pattern.
        self._patterns = {
            name: make(np.random.default_rng(0)) for name, (make, _) in PATTERNS.items()
        }
        self.playground: Playground | None = None
        self.pattern = choice("Points", "The two classes to tell apart.", dict.fromkeys(PATTERNS))
        self.method = choice("Method", "The kind of network, and how it learns.", _METHODS)
        self.units = NumberField("Units", "How many hidden units.", 1, 100, whole=True)
        self.units.setValue(Setup.units)
        self.width_scale = NumberField("Width", "How far each unit reaches at the start.", 0.1, 10)
        self.width_scale.setValue(Setup.width)
        self.rate = NumberField("Rate", "The size of each step of descent.", 0.0001, 10)
        self.rate.setValue(0.05)
        self.run = button("Run", lambda: self._set_running(not self._timer.isActive()))
        self.step = button("Step", self._step_once, "Learn for one step.")
        self.reset = button("Reset", self._reset, "Start again from another random beginning.")
        self.remove = button("Remove the last point", self._remove_point)
        self.status, self._about = label(wrap=True), caption()
        self.plane = PlaneView(self._points)
        self.plot = Plot("step", "loss", "The loss will appear here", log=True)
        self._curve = self.plot.add_curve(theme.ACCENT, width=1)
        self._timer = QTimer(self, interval=20, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._advance)

        form = QFormLayout()
        for field in (self.pattern, self.method, self.units, self.width_scale, self.rate):
            form.addRow(field.accessibleName(), field)
        for widget in (self.run, self.step, self.reset):
            widget.setMinimumWidth(50)
        adding = caption("Click the plane to add a ● point, and right-click to add a ■.")
        exports = row(*export_buttons(self.plot, "loss", self._numbers))
        controls = column(
            form,
            row(self.run, self.step, self.reset),
            self.status,
            adding,
            self.remove,
            STRETCH,
            exports,
        )
        self.setLayout(column(self._about, (row((self.plane, 1), controls), 5), (self.plot, 2)))

        self.pattern.currentIndexChanged.connect(self._choose_pattern)
        self.method.currentIndexChanged.connect(self._choose_method)
        self.units.valueChanged.connect(self._rebuild)
        self.width_scale.valueChanged.connect(self._rebuild)
        self.plane.clicked.connect(self._add_point)
        self.plane.dragged.connect(self._drag)
        self._rebuild()

    @property
    def _points(self) -> Points:
        return self._patterns[self.pattern.currentText()]

    def hideEvent(self, event: QHideEvent) -> None:
        self._set_running(False)

    def _choose_pattern(self) -> None:
        self.units.setValue(PATTERNS[self.pattern.currentText()][1])
        self._choose_method()

    def _choose_method(self) -> None:
        if self.pattern.currentText() == "XOR":  # the textbook sizes
            self.units.setValue(4 if self.method.currentData() == BACKPROP else Setup.units)
        self._rebuild()

    def _add_point(self, position: Array, second_class: bool) -> None:
        positions, labels = self._points
        self._set_points((np.vstack([positions, position]), np.append(labels, int(second_class))))

    def _remove_point(self) -> None:
        self._set_points((self._points[0][:-1], self._points[1][:-1]))

    def _set_points(self, points: Points) -> None:
        self._patterns[self.pattern.currentText()] = points
        self._rebuild()

    def _reset(self) -> None:
        self._seed += 1
        self._set_running(False)
        self._rebuild()

    def _rebuild(self) -> None:
        method = self.method.currentData()
        setup = Setup(method, int(self.units.value()), self.width_scale.value(), self._seed)
        both_classes = len(set(self._points[1].tolist())) == 2
        self.playground = Playground(self._points, setup) if both_classes else None
        self._about.setText(_LINES if method == BACKPROP else _BUMPS)
        self.width_scale.setEnabled(method != BACKPROP)
        self.rate.setEnabled(method != CLOSED_FORM)
        for widget in (self.run, self.step, self.reset):
            widget.setEnabled(both_classes)
        self._present()

    def _set_running(self, running: bool) -> None:
        self.run.setText("Pause" if running else "Run")
        self.run.setAccessibleName(self.run.text())
        if running:
            self._timer.start()
        else:
            self._timer.stop()

    def _step_once(self) -> None:
        self._set_running(False)
        if self.playground:
            self.playground.step(self.rate.value())
            self._present()

    def _advance(self) -> None:
        playground = self.playground
        if playground:
            for _ in range(_STEPS_PER_FRAME[playground.method]):
                playground.step(self.rate.value())
            self._present()
        if not playground or playground.settled or len(playground.losses) > _LONGEST_RUN:
            self._set_running(False)

    def _drag(self, unit: int, position: Array) -> None:
        if self.playground:
            if self.playground.method == CLOSED_FORM:  # k-means would pull the center back
                self._set_running(False)
            self.playground.move_center(unit, position, self.rate.value())
            self._present()

    def _present(self) -> None:
        playground = self.playground
        self.plane.present(self._points, playground)
        losses = np.array(playground.losses if playground else [])
        steps = np.arange(0, len(losses), len(losses) // 300 + 1)
        self.plot.item.setXRange(0, max(len(losses), 10))
        self.plot.set_curve(self._curve, steps, losses[steps])
        self.status.setText(
            f"Step {len(losses) - 1:,}, loss {losses[-1]:.4f}\n"
            f"{playground.wrong} of {len(playground.labels)} points wrong"
            if playground
            else "Add points of both kinds.\n"
        )

    def _numbers(self) -> Iterator[Sequence[object]]:
        yield "step", "loss"
        yield from enumerate(self.playground.losses if self.playground else ())
