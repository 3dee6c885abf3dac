"""The answer, how sure it is, what the network saw, and the buttons that teach it."""

import math
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QResizeEvent
from PySide6.QtWidgets import QInputDialog, QSizePolicy, QWidget

from rbf_desktop.model.alphabet import DIGITS
from rbf_desktop.model.reading import DigitReading
from rbf_desktop.ui.common import theme
from rbf_desktop.ui.common.widgets import (
    CENTER,
    STRETCH,
    Painted,
    button,
    column,
    describe,
    label,
    row,
)
from rbf_desktop.ui.common.workspace import Workspace

_HEIGHT = 124
_LINE = 18


class _InputAndOutputs(Painted):
    """The selected digit's 28×28 image, and its ten output activations as bars."""

    def __init__(self) -> None:
        super().__init__()
        self.digit: DigitReading | None = None
        self.setFixedHeight(_HEIGHT)
        self.setMinimumWidth(390)
        describe(self, "Image and outputs", "What the network sees, and its output for each digit.")

    def draw(self, painter: QPainter) -> None:
        side = _HEIGHT - _LINE
        image, bars = QRectF(0, 0, side, side), QRectF(side + 8, 0, self.width() - side - 8, side)
        painter.setFont(theme.font(0.9))
        painter.setPen(theme.muted())
        for area, text in ((image, "28×28 input"), (bars, "output for each digit")):
            self.draw_card(painter, area=area)
            painter.drawText(QRectF(area.left(), side, area.width(), _LINE), CENTER, text)
        if self.digit:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
            painter.drawImage(image.adjusted(4, 4, -4, -4), theme.ink_image(self.digit.image))
        self._draw_bars(painter, bars.adjusted(4, 2, -4, -2))

    def _draw_bars(self, painter: QPainter, area: QRectF) -> None:
        width, floor = area.width() / DIGITS, area.bottom() - _LINE - 6
        for digit in range(DIGITS):
            left = area.left() + digit * width
            wins = self.digit is not None and digit == self.digit.digit
            painter.setPen(theme.ink() if wins else theme.muted())
            painter.setFont(theme.font(bold=wins))
            painter.drawText(QRectF(left, area.bottom() - _LINE, width, _LINE), CENTER, str(digit))
            painter.fillRect(QRectF(left + 4, floor, width - 8, 1), theme.faint())
            if self.digit:
                output = self.digit.outputs[digit]
                height = min(max(output, -0.1), 1.15) / 1.15 * (floor - area.top() - 14)
                bar = QRectF(left + 4, floor, width - 8, -height).normalized()
                painter.fillRect(bar, theme.ACCENT if wins else theme.muted())
                painter.setFont(theme.font(0.8))
                text = f"{output:z.2f}".replace("0.", ".", abs(output) < 1)
                painter.drawText(QRectF(left - 4, bar.top() - 14, width + 8, 14), CENTER, text)


class AnswerPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.answer = label()
        self.answer.setObjectName("answer")
        self.answer.setAlignment(CENTER)
        self.answer.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.answer.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        describe(self.answer, "Answer")
        self.verdict = label(wrap=True)
        self.verdict.setAlignment(CENTER)
        self.verdict.setFixedHeight(2 * _LINE)
        self.verdict.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.verdict.setMinimumWidth(130)
        self.outputs = _InputAndOutputs()

        self.teachers = []
        for digit in range(DIGITS):
            tip = f"Teach the network that the selected digit is a {digit}."
            teacher = button(str(digit), partial(workspace.teach, digit), tip, f"teach{digit}")
            teacher.setFixedWidth(26)
            self.teachers.append(teacher)
        tip = "Type all the digits, also when one was cut in two or two were taken as one."
        self._whole = button("Whole text…", self.ask_for_text, tip)
        keys = row(*self.teachers)
        keys.setSpacing(2)
        layout = column(
            row((column((self.answer, 1), self.verdict), 1), (self.outputs, 2)),
            row(label("Wrong? Press the right digit"), STRETCH, keys, self._whole),
        )
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        workspace.reading_changed.connect(self._refresh)
        self._refresh()

    def ask_for_text(self) -> None:
        if self._workspace.reading.digits:
            now = self._workspace.reading.text.replace("\n", " ")
            text, accepted = QInputDialog.getText(self, "Teach", "What is written?", text=now)
            if accepted:
                self._workspace.teach_text(text)

    def _refresh(self) -> None:
        reading, digit = self._workspace.reading, self._workspace.selected
        if reading.text != self.answer.text():
            self.answer.setText(reading.text)
            self._fit_answer()
        self.verdict.setText(self._verdict())
        self.outputs.digit = digit
        outputs = enumerate(digit.outputs if digit else ())
        self.outputs.setAccessibleDescription(
            ", ".join(f"{d}: {value:.2f}" for d, value in outputs)
        )
        self.outputs.update()
        for teacher in (*self.teachers, self._whole):
            teacher.setEnabled(digit is not None)

    def _verdict(self) -> str:
        digit, digits = self._workspace.selected, self._workspace.reading.digits
        if digit is None:
            return "" if self._workspace.sheet.empty else "no digits found"
        percent = f"{min(math.floor(100 * digit.confidence), 99)}%"
        if not digit.sure:
            return f"not sure ({percent})\n{digit.digit}, or maybe {digit.runner_up}"
        if len(digits) == 1:
            return f"{percent} sure"
        doubts = sum(not other.sure for other in digits)
        others = f"\nnot sure of {doubts} more" if doubts else ""
        return f"{percent} sure of the {digit.digit}{others}"

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_answer()

    def _fit_answer(self) -> None:
        size = QFontMetricsF(theme.font(5, bold=True)).size(0, self.answer.text() or "0")
        fit = min(self.answer.width() / (size.width() + 8), self.answer.height() / size.height(), 1)
        self.answer.setFont(theme.font(max(5 * fit, 0.7), bold=True))
