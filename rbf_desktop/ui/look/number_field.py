"""A field for a number, typed in any usual way."""

import math
import re

from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QDoubleSpinBox, QToolTip

from rbf_desktop.ui.look.widgets import describe, shrinkable

_SMALLEST_STEP = 1e-8


class NumberField(QDoubleSpinBox):
    """Qt drops keys that it does not expect, which makes 1e-5 into 15. This takes every key, and
    judges the whole text at the end. Steps double or halve the value, unless it is `whole`.
    """

    def __init__(self, name: str, tip: str, low: float, high: float, whole: bool = False) -> None:
        super().__init__()
        self._whole = whole
        self.setDecimals(0 if whole else 30)
        self.setRange(low, high)
        self.setKeyboardTracking(False)
        self.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        shrinkable(self, 3.5)
        describe(self, name, tip)

    def number(self) -> float:
        """With what has been typed but not entered yet."""
        self.interpretText()
        return self.value()

    def valueFromText(self, text: str) -> float:
        """NaN if it is no number."""
        text = "".join(text.split()).replace("−", "-")
        separator = "[.,]" if self._whole else re.escape(self.locale().groupSeparator())
        if re.fullmatch(rf"[1-9]\d{{0,2}}({separator}\d{{3}})+", text):
            text = re.sub(separator, "", text)
        try:
            return float(text.replace(",", "."))
        except ValueError:
            return math.nan

    def textFromValue(self, value: float) -> str:
        return f"{value:.10g}".replace(".", self.locale().decimalPoint())

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        value = self.valueFromText(text)
        fits = self.minimum() <= value <= self.maximum() and (value.is_integer() or not self._whole)
        state = QValidator.State.Acceptable if fits else QValidator.State.Intermediate
        return state, text, position

    def fixup(self, text: str) -> str:
        """Called for a text that is no value. The last value stays, and a note says why."""
        kind = "a whole number" if self._whole else "a number"
        low, high = map(self.textFromValue, (self.minimum(), self.maximum()))
        note = f"{self.accessibleName()} must be {kind} from {low} to {high}."
        QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), note, self)
        return text

    def stepBy(self, steps: int) -> None:
        if self._whole:
            super().stepBy(steps)
        else:
            self.setValue(float(f"{max(self.number(), _SMALLEST_STEP) * 2.0**steps:.2g}"))
