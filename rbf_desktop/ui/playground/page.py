"""The Playground page."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import zip_longest

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLabel, QSlider, QWidget

from rbf_desktop.analysis.patterns import PATTERNS, Points
from rbf_desktop.analysis.playground import BACKPROP, Playground, Setup
from rbf_desktop.engine.fitting import CLOSED_FORM, GRADIENT
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.ui.look.icons import show_icon
from rbf_desktop.ui.look.number_field import NumberField
from rbf_desktop.ui.look.plot_export import export_buttons
from rbf_desktop.ui.look.plots import LegendRow, Look, Plot
from rbf_desktop.ui.look.widgets import (
    STRETCH,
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
)
from rbf_desktop.ui.playground.plane import PlaneView

_METHODS = {
    "RBF, gradient descent": GRADIENT,
    "RBF, closed form": CLOSED_FORM,
    "Back-propagation": BACKPROP,
}
_SHORT = {GRADIENT: "descent", CLOSED_FORM: "closed", BACKPROP: "backprop"}
# By whether it is a curve, and whether the units are sigmoids.
_ABOUT = {
    (
        False,
        False,
    ): "Each unit is a local bump: + is its center and the ring its width. Drag a center.",
    (False, True): "Each sigmoid unit is a half-plane: it switches on across its dashed line.",
    (True, False): "The thick curve is the sum of the thin bumps and a bias. Drag a bump by its +.",
    (True, True): "The thick curve is the sum of the thin steps and a bias.",
}
_ADDING = ("Click to add a ● point, and right-click to add a ■.", "Click to add a point.")
_LOOKS = Look(0), Look(1, dashes=Qt.PenStyle.DashLine), Look(9, dashes=Qt.PenStyle.DotLine)
_STEPS_PER_FRAME = {GRADIENT: 2, CLOSED_FORM: 1, BACKPROP: 4}
_LONGEST_RUN = 20_000
_MOST_NOISE = 40  # hundredths


class PlaygroundPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._seed = 0
        self._added: dict[str, list[Points]] = {name: [] for name in PATTERNS}  # by the user
        self.playground: Playground | None = None
        self.before: Playground | None = None  # the last run of another method, on these points
        self.pattern = choice(
            "Points", "What to learn: two classes, or a curve.", dict.fromkeys(PATTERNS)
        )
        self.noise = QSlider(Qt.Orientation.Horizontal)
        self.noise.setMaximum(_MOST_NOISE)
        describe(self.noise, "Noise", "How far the points stray from their pattern.")
        self.test = QCheckBox("Show test points")
        describe(
            self.test, "Show test points", "Hollow points, which the network never learns from."
        )
        self.method = choice("Method", "The kind of network, and how it learns.", _METHODS)
        self.units = NumberField("Units", "How many hidden units.", 1, 100, whole=True)
        self.units.setValue(Setup.units)
        self.width_scale = NumberField("Width", "How far each unit reaches at the start.", 0.1, 10)
        self.width_scale.setValue(Setup.width)
        self.rate = NumberField("Rate", "The size of each step of descent.", 0.0001, 10)
        self.rate.setValue(0.05)
        self.run = main_button(
            "Run", lambda: self._set_running(not self._timer.isActive()), "", "run", "play"
        )
        self.step = button("Step", self._step_once, "Learn for one step.", icon="skip-forward")
        self.reset = button(
            "Reset",
            self._reset,
            "Start again from another random beginning.",
            icon="arrow-counter-clockwise",
        )
        self.remove = button("Remove your last point", self._remove_point)
        self.status, self._about = label(wrap=True, role="lead"), caption()
        self._adding, self.advice = caption(), caption()
        self.plane, self._key = PlaneView(self._points()), LegendRow()
        self.plot = Plot("step", "loss", "The loss will appear here", log=True)
        self._curves = [self.plot.add_curve(look, width=1) for look in _LOOKS]
        self._timer = QTimer(self, interval=20, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._advance)
        self._lay_out()
        self.setFocusProxy(self.run)
        self.pattern.currentIndexChanged.connect(self._change_points)
        self.noise.valueChanged.connect(self._change_points)
        self.test.toggled.connect(self._present)
        self.method.currentIndexChanged.connect(self._change_method)
        self.units.valueChanged.connect(self._rebuild)
        self.width_scale.valueChanged.connect(self._rebuild)
        self.plane.clicked.connect(self._add_point)
        self.plane.dragged.connect(self._drag)
        self._rebuild()

    def _lay_out(self) -> None:
        data, network = QFormLayout(), QFormLayout()
        self._data_form = data
        for form, fields in (
            (data, (self.pattern, self.noise)),
            (network, (self.method, self.units, self.width_scale, self.rate)),
        ):
            form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
            for field in fields:
                form.addRow(field.accessibleName(), field)
        cards = (
            holder(
                column(
                    label("Data", role="strong"),
                    data,
                    self.test,
                    self._adding,
                    self.remove,
                    spacing=0.3,
                ),
                0.5,
                "card",
            ),
            holder(
                column(label("Network", role="strong"), network, self.advice, spacing=0.3),
                0.5,
                "card",
            ),
        )
        exports = export_buttons(self.plot, "loss", self._numbers, lambda: self._key.entries)
        results = column(self.status, (self.plot, 1), self._key)
        body = row(
            column(*cards, STRETCH),
            (column((self.plane, 1), self._about), 5),
            (results, 4),
            spacing=0.8,
        )
        lay_out(
            self,
            column(heading("Playground", *exports, self.reset, self.step, self.run), (body, 1)),
        )

    def _points(self, test: bool = False) -> Points:
        name = self.pattern.currentText()
        points = PATTERNS[name].points(self.noise.value() / 100, test)
        return points if test else reduce(Points.joined, self._added[name], points)

    def hideEvent(self, event: QHideEvent) -> None:
        self._set_running(False)

    def _change_points(self) -> None:
        self.before = None
        self._rebuild()

    def _change_method(self) -> None:
        if self.playground and len(self.playground.losses) > 1:
            self.before = self.playground
        self._rebuild()

    def _add_point(self, place: Array, second_class: bool) -> None:
        if self.plane.points.is_curve:
            point = Points(place[None, :1], place[1:])
        else:
            point = Points(place[None], np.array([int(second_class)]))
        self._added[self.pattern.currentText()].append(point)
        self._change_points()

    def _remove_point(self) -> None:
        self._added[self.pattern.currentText()].pop()
        self._change_points()

    def _reset(self) -> None:
        self._seed += 1
        self._set_running(False)
        self._rebuild()

    def _rebuild(self) -> None:
        method, points, name = self.method.currentData(), self._points(), self.pattern.currentText()
        setup = Setup(method, int(self.units.value()), self.width_scale.value(), self._seed)
        self.playground = (
            Playground(points, setup, self._points(test=True)) if points.can_be_learned else None
        )
        self.plane.points = points
        if isinstance(noise := self._data_form.labelForField(self.noise), QLabel):
            noise.setText(f"Noise {self.noise.value() / 100:.2f}")
        self._about.setText(_ABOUT[points.is_curve, method == BACKPROP])
        self._adding.setText(_ADDING[points.is_curve])
        needed = PATTERNS[name].units
        self.advice.setText(
            f"These points need about {needed} units." if setup.units < needed else ""
        )
        self.width_scale.setEnabled(method != BACKPROP)
        self.rate.setEnabled(method != CLOSED_FORM)
        self.remove.setEnabled(bool(self._added[name]))
        self.test.setEnabled(bool(self.playground and self.playground.test))
        for widget in (self.run, self.step, self.reset):
            widget.setEnabled(self.playground is not None)
        self._present()

    def _set_running(self, running: bool) -> None:
        self.run.setText("Pause" if running else "Run")
        self.run.setAccessibleName(self.run.text())
        show_icon(self.run, "pause" if running else "play")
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

    def _losses(self) -> dict[str, list[float]]:
        """In the order of their looks."""
        now, before = self.playground, self.before
        return {
            "training": now.losses if now else [],
            "test": now.test_losses if now and self.test.isChecked() else [],
            _SHORT[before.method] if before else "before": before.losses if before else [],
        }

    def _present(self) -> None:
        self.plane.present(self.playground, self.test.isChecked())
        losses = self._losses()
        self.plot.item.setXRange(0, max(*map(len, losses.values()), 10))
        for curve, values in zip(self._curves, losses.values(), strict=True):
            steps = np.arange(0, len(values), len(values) // 300 + 1)
            self.plot.set_curve(curve, steps, np.array(values)[steps])
        self._key.present(
            [(look, name) for look, name in zip(_LOOKS, losses, strict=True) if losses[name]]
        )
        self.status.setText(
            self._in_words(self.playground) if self.playground else "Add more points.\n"
        )

    def _in_words(self, playground: Playground) -> str:
        test = playground.test if self.test.isChecked() else None
        first = f"Step {len(playground.losses) - 1:,}, loss {playground.losses[-1]:.4f}\n"
        if playground.points.is_curve:
            return first + (f"On the test points {playground.test_losses[-1]:.4f}" if test else "")
        wrong = f"{playground.wrong(playground.points)} of {len(playground.points.values)} wrong"
        tested = f"; test: {playground.wrong(test)} of {len(test.values)}" if test else ""
        return first + wrong + tested

    def _numbers(self) -> Iterator[Sequence[object]]:
        losses = {name: values for name, values in self._losses().items() if values}
        yield "step", *("loss" if name == "training" else f"loss ({name})" for name in losses)
        yield from ((step, *values) for step, values in enumerate(zip_longest(*losses.values())))
