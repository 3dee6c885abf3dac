"""The answer, how sure it is, what it comes to, and the buttons that teach it."""

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPalette, QResizeEvent
from PySide6.QtWidgets import QInputDialog, QLabel, QSizePolicy, QWidget

from rbf_desktop.analysis.arithmetic import outcome
from rbf_desktop.ink.symbols import DIGITS, SIGNS, UNKNOWN
from rbf_desktop.model.alphabet import typed_symbol
from rbf_desktop.model.reading import text_of
from rbf_desktop.ui.common import theme
from rbf_desktop.ui.common.widgets import STRETCH, button, column, describe, label, row
from rbf_desktop.ui.common.workspace import Workspace
from rbf_desktop.ui.drawing.outputs import OutputsView

_LARGEST_FONT = 4.0
_MOST_ROWS = 4


class AnswerPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        line = self.fontMetrics().height()
        self.answer, self.result, self.verdict = label(), label(), label()
        self.answer.setObjectName("answer")
        self.answer.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.answer.setFixedHeight(round(3.6 * line))
        self.answer.setMinimumWidth(1)
        self.result.setObjectName("result")
        self.result.setMinimumWidth(1)
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.verdict.setFixedWidth(10 * line)
        describe(self.answer, "Answer")
        describe(self.result, "Result of the sum")
        self.outputs = OutputsView()

        self.teachers = []
        for name in (*DIGITS, *SIGNS, UNKNOWN):
            what = "no symbol" if name == UNKNOWN else name
            tip = f"Teach the network that the selected mark is {what}."
            teacher = button(name, partial(workspace.teach, name), tip, f"teach{name}")
            teacher.setMinimumWidth(line)
            self.teachers.append(teacher)
        tip = "Type all the symbols, also when one was cut in two or two were taken as one."
        self._whole = button("Whole text…", self.ask_for_text, tip)
        keys = row(*self.teachers)
        keys.setSpacing(1)
        layout = column(
            row(self.answer, self.result, STRETCH, self.verdict),
            self.outputs,
            row(label("Teach it the right symbol, or ? for none:"), STRETCH, self._whole),
            keys,
        )
        layout.setSpacing(theme.GAP // 2)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        workspace.reading_changed.connect(self._refresh)
        self._refresh()

    def ask_for_text(self) -> None:
        if self._workspace.reading.symbols:
            now = self._workspace.reading.text.replace("\n", " ")
            text, accepted = QInputDialog.getText(self, "Teach", "What is written?", text=now)
            if accepted:
                alphabet = self._workspace.recognizer.alphabet
                self._workspace.teach_text("".join(typed_symbol(key, alphabet) for key in text))

    def _refresh(self) -> None:
        reading, symbol = self._workspace.reading, self._workspace.selected
        own_row = next((r for r in reading.rows if any(one is symbol for one in r)), ())
        result = outcome(text_of(own_row))
        is_long = len(reading.rows) > _MOST_ROWS  # the Read page shows the rest
        texts = text_of(own_row) if is_long else reading.text, result.text if result else ""
        if texts != (self.answer.text(), self.result.text()):
            self.answer.setText(texts[0])
            self.result.setText(texts[1])
            self._fit_answer()
        is_doubtful = bool(reading.rows) and not reading.sure
        is_false = result is not None and result.holds is False
        _tint(self.answer, theme.CONTRAST if is_doubtful else None)
        _tint(self.result, theme.CONTRAST if is_doubtful or is_false else theme.ACCENT)
        if self.answer.font().italic() != is_doubtful:
            self._fit_answer()
        self.verdict.setText(self._verdict())
        self.outputs.present(self._workspace.recognizer.alphabet, symbol)
        for teacher in (*self.teachers, self._whole):
            teacher.setEnabled(symbol is not None)

    def _verdict(self) -> str:
        symbol, symbols = self._workspace.selected, self._workspace.reading.symbols
        if symbol is None:
            is_waiting = self._workspace.sheet.empty or self._workspace.pictures.busy
            return "" if is_waiting else "no writing found"
        if symbol.corrected:
            return "as you typed it"
        if symbol.symbol == UNKNOWN:
            return "not sure\nno known symbol"
        percent = f"{min(math.floor(100 * symbol.confidence), 99)}%"
        if not symbol.sure:
            other = "no symbol" if symbol.alternative == UNKNOWN else symbol.alternative
            return f"not sure ({percent})\n{symbol.symbol} or maybe {other}"
        if len(symbols) == 1:
            return f"{percent} sure"
        doubts = sum(not other.sure for other in symbols)
        others = f"\nnot sure of {doubts} more" if doubts else ""
        return f"{percent} sure of the {symbol.symbol}{others}"

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_answer()

    def _fit_answer(self) -> None:
        metrics = QFontMetricsF(theme.font(_LARGEST_FONT, bold=True))
        size, beside = (
            metrics.size(0, self.answer.text() or "0"),
            metrics.size(0, self.result.text()),
        )
        share = 1.0 if len(self.result.text()) < 10 else 0.5  # a remark is smaller than a number
        room = self.width() - self.verdict.width() - 5 * theme.GAP
        fit = min(
            room / (size.width() + share * beside.width()), self.answer.height() / size.height(), 1
        )
        font = theme.font(max(_LARGEST_FONT * fit, 0.7), bold=True)
        font.setItalic(bool(self._workspace.reading.rows) and not self._workspace.reading.sure)
        self.answer.setFont(font)
        self.result.setFont(theme.font(max(_LARGEST_FONT * fit * share, 0.9)))


def _tint(widget: QLabel, color: QColor | None) -> None:
    palette = QPalette()
    if color:
        palette.setColor(QPalette.ColorRole.WindowText, color)
    widget.setPalette(palette)
