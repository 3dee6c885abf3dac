"""The answer, how sure it is, what it comes to, and how to teach it."""

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontMetricsF, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from rbf_desktop.analysis.arithmetic import Outcome, outcomes
from rbf_desktop.ink.symbols import UNKNOWN
from rbf_desktop.model.alphabet import spoken, typed_names, typed_symbol
from rbf_desktop.model.numbers import counted
from rbf_desktop.model.reading import Reading
from rbf_desktop.ui.common.teaching import teach, teach_text
from rbf_desktop.ui.common.workspace import Workspace
from rbf_desktop.ui.drawing.name_field import NameField
from rbf_desktop.ui.drawing.outputs import OutputsView
from rbf_desktop.ui.look import dialogs, theme
from rbf_desktop.ui.look.widgets import STRETCH, button, column, describe, holder, label, row

_LARGEST_FONT = 3.0
_MOST_ROWS = 4
_REMARK = 10  # characters; it is smaller than a number
_MOST_TO_TYPE = 60  # symbols


class AnswerPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._is_doubtful = False  # of what it shows
        self.answer, self.result, self.verdict = label(), label(), label(role="caption")
        self.answer.setObjectName("answer")
        self.answer.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.answer.setMinimumWidth(1)
        self.result.setObjectName("result")
        self.result.setMinimumWidth(1)
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        describe(self.answer, "Answer")
        describe(self.result, "Result of the sum")
        self.outputs, self.name = OutputsView(), NameField(workspace)
        tip = "Type all the symbols, also when one was cut in two or two were taken as one (F2)."
        self._whole = button("Whole text…", self.ask_for_text, tip)
        self._top = holder(row(self.answer, self.result, STRETCH, self.verdict))
        self.setLayout(
            column(self._top, self.outputs, row((self.name, 1), self._whole), spacing=0.4)
        )
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.outputs.taught.connect(partial(teach, workspace))
        workspace.reading_changed.connect(self._refresh)
        theme.follow(self, self._restyle)

    def _restyle(self) -> None:
        self._top.setFixedHeight(theme.lines(3.2))
        self._refresh()
        self._fit_answer()

    def ask_for_text(self) -> None:
        count = len(self._workspace.reading.symbols)
        if self._workspace.sheet.album and count > _MOST_TO_TYPE:
            self._workspace.noticed.emit("First drag around the number that you want to teach.")
        elif count:
            now = self._workspace.reading.text.replace("\n", " ")
            if text := dialogs.ask_for_text(self, "What is written?", now):
                alphabet = self._workspace.recognizer.alphabet
                names = (name for name in typed_names(text, alphabet) if name.strip())
                teach_text(self._workspace, [typed_symbol(name, alphabet) for name in names])

    def _refresh(self) -> None:
        reading, symbol = self._workspace.reading, self._workspace.selected
        own_row = next((r for r in reading.rows if any(one is symbol for one in r)), ())
        is_long = len(reading.rows) > _MOST_ROWS  # the Read page shows the rest
        shown = Reading((own_row,)) if is_long else reading
        of_rows = zip(reading.rows, outcomes(reading), strict=True)
        results = [result for row, result in of_rows if row is own_row or not is_long]
        beside = "\n".join(one.text if one else " " for one in results) if any(results) else ""
        texts = shown.text, beside
        if texts != (self.answer.text(), self.result.text()):
            self.answer.setText(texts[0])
            self.result.setText(texts[1])
            self._fit_answer()
        is_doubtful = self._is_doubtful = not all(one.sure for one in shown.symbols)
        _tint(self.answer, theme.contrast() if is_doubtful else theme.ink())
        _tint(self.result, theme.contrast() if is_doubtful else _color_of(results))
        self.verdict.setText(self._verdict())
        width = max(self.verdict.sizeHint().width(), theme.lines(7.5))
        if self.answer.font().italic() != is_doubtful or width != self.verdict.width():
            self.verdict.setFixedWidth(width)
            self._fit_answer()
        self.outputs.present(self._workspace.recognizer.alphabet, symbol)
        for teacher in (self.name, self._whole):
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
            other = spoken(symbol.alternative)
            return f"not sure ({percent})\n{symbol.symbol:.12} or maybe {other:.12}"
        if len(symbols) == 1:
            return f"{percent} sure"
        doubts = sum(not other.sure for other in symbols)
        others = f"\n{counted(doubts, 'symbol')} in doubt" if doubts else ""
        return f"{percent} sure of the {symbol.symbol:.12}{others}"

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_answer()

    def _fit_answer(self) -> None:
        metrics = QFontMetricsF(theme.font(_LARGEST_FONT, bold=True))
        size, beside = (
            metrics.size(0, self.answer.text() or "0"),
            metrics.size(0, self.result.text()),
        )
        is_in_rows = "\n" in self.result.text()  # which must be level with the answer's
        share = 0.5 if len(self.result.text()) >= _REMARK and not is_in_rows else 1.0
        room = self.width() - self.verdict.width() - 4 * theme.gap()
        fit = min(
            room / (size.width() + share * beside.width()), self._top.height() / size.height(), 1
        )
        font = theme.font(max(_LARGEST_FONT * fit, 0.7), bold=True)
        font.setItalic(self._is_doubtful)
        self.answer.setFont(font)
        self.result.setFont(
            theme.font(max(_LARGEST_FONT * fit * share, 0.7 if is_in_rows else 0.9))
        )


def _color_of(results: list[Outcome | None]) -> QColor:
    """Neutral where only some lines are false: their marks tell which."""
    are_false = [one.holds is False for one in results if one]
    if not any(are_false):
        return theme.accent()
    return theme.contrast() if all(are_false) else theme.ink()


def _tint(widget: QLabel, color: QColor) -> None:
    if widget.styleSheet() != (style := f"color: {color.name()}"):
        widget.setStyleSheet(style)
