"""The runs' curves, or a sweep's errors against its setting."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from rbf_desktop.model.settings import PRESETS, SWEEPS
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.runtime.progress import CurvePoint, Measurement
from rbf_desktop.storage.models.runs import Run
from rbf_desktop.ui.look.plots import SYMBOLS, Legend, LegendRow, Look, Plot
from rbf_desktop.ui.look.widgets import column, row

EPOCHS, SECONDS, SETTING = "epochs", "seconds", "the setting"
_DASHES = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine
_TRAINING, _VALIDATION = Look(0, "o", Qt.PenStyle.DashLine), Look(1, "s")
_TICKS = 0, 2, 10, 25, 50, 100  # per cent
_LEAST_ERROR = 0.01  # per cent, on a logarithmic axis


def look_of(number: int) -> Look:
    """It repeats after 210 runs."""
    place = number - 1
    return Look(place, list(SYMBOLS)[place % len(SYMBOLS)], _DASHES[place % len(_DASHES)])


def summary(run: Run) -> str:
    """The preset, and what was changed about it."""
    settings = run.record.settings
    usual = vars(PRESETS.get(settings.preset, settings))
    changed = {name: value for name, value in vars(settings).items() if value != usual[name]}
    if run.swept:
        field = SWEEPS[run.swept][0]
        changed = {field: getattr(settings, field)} | changed
    words = {"ridge": "regularization", "solver": "", "features": ""}
    phrases = {
        "move_centers": "moving centers",
        "wrong_labels": f"{settings.wrong_labels:g}% mislabelled",
    }
    parts = [
        phrases.get(name) or f"{words.get(name, name)} {value}".strip()
        for name, value in changed.items()
    ]
    return ", ".join([*parts, settings.preset] if run.swept else [settings.preset, *parts])


class Curves(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.loss = Plot(EPOCHS, "loss", "Press Train to watch the loss fall", log=True)
        self.error = Plot(EPOCHS, "% wrong", "…and the mistakes on unseen samples", log=True)
        self.sweep = Plot("", "% wrong", "Choose a run of an experiment")
        # On a scale of roots, an error of 0 has a place, and one of 90% flattens no other.
        self.sweep.item.getAxis("left").setTicks([[(np.sqrt(tick), str(tick)) for tick in _TICKS]])
        self._key = LegendRow()
        self.legend: Legend = ()
        self._live: list[Any] = []
        self._against = EPOCHS
        self.setLayout(
            column(
                (row((self.loss, 1), (self.error, 1), (self.sweep, 1)), 1), self._key, spacing=0.2
            )
        )

    def _show(self, against: str) -> None:
        self._against, self._live = against, []
        for plot in (self.loss, self.error, self.sweep):
            plot.setVisible((plot is self.sweep) == (against == SETTING))
            plot.clear()
        self._key.setVisible(against == SETTING)

    def show_runs(self, runs: Sequence[Run], against: str) -> None:
        self._show(against)
        self.loss.against(f"training, by {against}")
        self.error.against(f"validation, by {against}")
        if runs:
            self.error.clear("These runs had too few samples to hold any out")
        self.legend = [(look_of(run.number), f"Run {run.number}: {summary(run)}") for run in runs]
        for run in runs:
            done = np.array([point.done for point in run.record.curve])
            x = done * run.record.epochs if against == EPOCHS else np.array(run.curve_seconds)
            self._draw(self._add(run.number), x, run.record.curve, bool(run.record.held_out))

    def show_live(self, number: int, points: Sequence[tuple[Measurement, float]]) -> None:
        if points and self._against != SETTING:
            self._live = self._live or self._add(number)
            x = [point.epoch if self._against == EPOCHS else second for point, second in points]
            self._draw(
                self._live, np.array(x), [one.point for one, _ in points], points[0][0].is_validated
            )

    def _add(self, number: int) -> list[Any]:
        return [plot.add_curve(look_of(number)) for plot in (self.loss, self.error)]

    def _draw(
        self, curves: list[Any], x: Array, points: Sequence[CurvePoint], is_validated: bool
    ) -> None:
        self.loss.set_curve(curves[0], x, np.array([point.loss for point in points]))
        if is_validated:
            errors = 100 * np.array([point.error for point in points])
            self.error.set_curve(curves[1], x, errors, _LEAST_ERROR)

    def show_sweep(self, runs: Sequence[Run]) -> None:
        self._show(SETTING)
        self.legend = ()
        if runs:
            x, records = np.array([run.swept_value for run in runs]), [run.record for run in runs]
            self.sweep.against(runs[0].swept, log=bool(x.min() > 0))
            curves = [
                (_TRAINING, "on its training samples", [r.training_error or 0 for r in records])
            ]
            if records[0].held_out:
                curves.append((_VALIDATION, "on unseen samples", [r.error for r in records]))
            for look, _, errors in curves:
                self.sweep.set_curve(self.sweep.add_curve(look), x, np.sqrt(100 * np.array(errors)))
            self.legend = [(look, text) for look, text, _ in curves]
        self._key.present(self.legend)
