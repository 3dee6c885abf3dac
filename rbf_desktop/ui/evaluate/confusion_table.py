"""The confusion matrix, with each class's precision and recall."""

import math

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from rbf_desktop.analysis.evaluation import MISCUT, Evaluation
from rbf_desktop.model.alphabet import DIGITS
from rbf_desktop.ui.common import theme
from rbf_desktop.ui.common.widgets import CENTER, describe, make_elastic


class ConfusionTable(QTableWidget):
    def __init__(self) -> None:
        super().__init__(DIGITS, DIGITS + 3)
        self._result: Evaluation | None = None
        self.setHorizontalHeaderLabels([*map(str, range(DIGITS)), "cut", "precision", "recall"])
        self.setVerticalHeaderLabels([f" is {digit} " for digit in range(DIGITS)])
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setMinimumSectionSize(14)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for place in (MISCUT + 1, MISCUT + 2):
            self.horizontalHeader().setSectionResizeMode(place, QHeaderView.ResizeMode.Fixed)
            self.setColumnWidth(place, self.fontMetrics().horizontalAdvance("precision") + 16)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        make_elastic(self, 200)
        describe(self, "Confusion matrix")
        self.present(None)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self.present(self._result)

    def present(self, result: Evaluation | None) -> None:
        self._result = result
        self.clearContents()
        self.setEnabled(result is not None)
        self.setColumnHidden(MISCUT, not (result and result.confusion[:, MISCUT].any()))
        if result is None:
            return
        counts = result.confusion.tolist()
        worst = max(n for d, line in enumerate(counts) for a, n in enumerate(line) if a != d)
        for digit, shares in enumerate(zip(result.precision, result.recall, strict=True)):
            for answer, count in enumerate(counts[digit]):
                item = self._put(digit, answer, str(count or ""))
                if answer == digit:
                    item.setForeground(theme.muted())
                    item.setFont(theme.font(0.85))
                elif count:
                    heat = 0.15 + 0.65 * math.sqrt(count / worst)
                    item.setBackground(theme.mix(theme.paper(), theme.CONTRAST, heat))
                    item.setFont(theme.font(bold=True))
            tips = (
                f"Of all that were read as {digit}, the share that really are.",
                f"Of all that are a {digit}, the share that were read so.",
            )
            for place, (share, tip) in enumerate(zip(shares, tips, strict=True), start=MISCUT + 1):
                self._put(digit, place, "–" if share is None else f"{share:.2%}").setToolTip(tip)

    def _put(self, row: int, column: int, text: str) -> QTableWidgetItem:
        item = QTableWidgetItem(text)
        item.setTextAlignment(CENTER)
        self.setItem(row, column, item)
        return item
