"""The confusion matrix, with each class's precision and recall."""

import math
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from rbf_desktop.analysis.evaluation import OTHER, Evaluation
from rbf_desktop.ink.symbols import DIGITS
from rbf_desktop.ui.look import theme
from rbf_desktop.ui.look.widgets import CENTER, as_markup, describe, make_elastic

_FEW = 15  # symbols, which share the room without scrolling
_DIAGONAL = 0.75  # the size of its counts


class ConfusionTable(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        self._result: Evaluation | None = None
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        make_elastic(self, 6)
        describe(
            self,
            "Confusion matrix",
            "Rows are the true symbols, and columns the answers. Click a cell.",
        )
        theme.follow(self, lambda: self.present(self._result))

    def present(self, result: Evaluation | None) -> None:
        self._result = result
        self.clearContents()
        self.setEnabled(result is not None)
        alphabet = result.alphabet if result else DIGITS
        self._lay_out(alphabet, int(result.confusion.max()) if result else 0)
        has_no_others = not (result and result.confusion[:, OTHER].any())
        for place in range(self.columnCount()):
            self.setColumnHidden(place, has_no_others and place == len(alphabet))
        for line in range(len(alphabet)):
            self.setRowHidden(line, result is not None and not result.confusion[line].any())
        if result is None:
            return
        counts = result.confusion.tolist()
        worst = max(n for d, line in enumerate(counts) for a, n in enumerate(line) if a != d)
        for truth, shares in enumerate(zip(result.precision, result.recall, strict=True)):
            for answer, count in enumerate(counts[truth]):
                if not count:
                    continue
                item = self._put(truth, answer, str(count))
                if answer == truth:
                    item.setForeground(theme.muted())
                    item.setFont(theme.font(_DIAGONAL))
                else:
                    heat = 0.15 + 0.65 * math.sqrt(count / worst)
                    item.setBackground(theme.mix(theme.paper(), theme.contrast(), heat))
                    item.setFont(theme.font(theme.SMALL, bold=True))
            tips = (
                f"Precision: of all read as {alphabet[truth]}, the share that really are.",
                f"Recall: of all that are {alphabet[truth]}, the share that were read so.",
            )
            for place, (share, tip) in enumerate(
                zip(shares, tips, strict=True), start=len(alphabet) + 1
            ):
                self._put(truth, place, "–" if share is None else f"{share:.1%}").setToolTip(
                    as_markup(tip)
                )

    def _lay_out(self, alphabet: Sequence[str], largest: int) -> None:
        """A large alphabet scrolls, rather than have cells too small to read."""
        self.setFont(theme.font(theme.SMALL))
        count, metrics = len(alphabet), self.fontMetrics()
        self.setRowCount(count)
        self.setColumnCount(count + 3)
        self.setHorizontalHeaderLabels([*alphabet, "other", "precision", "recall"])
        self.setVerticalHeaderLabels([f" is {name} " for name in alphabet])
        few = count <= _FEW
        widest = max(metrics.horizontalAdvance(name) for name in (*alphabet, "00"))
        widest = min(widest, theme.lines(4))
        for_counts = QFontMetrics(theme.font(_DIAGONAL)).horizontalAdvance(str(largest)) + 3
        for header, least in (
            (self.horizontalHeader(), for_counts if few else max(widest + 8, for_counts)),
            (self.verticalHeader(), theme.lines(0.8) if few else metrics.height()),
        ):
            header.setMinimumSectionSize(least)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for place, text in enumerate(("other", "precision", "100.0%"), start=count):
            self.horizontalHeader().setSectionResizeMode(place, QHeaderView.ResizeMode.Fixed)
            self.setColumnWidth(place, metrics.horizontalAdvance(text) + theme.lines(1.1))

    def _put(self, row: int, column: int, text: str) -> QTableWidgetItem:
        item = QTableWidgetItem(text)
        item.setTextAlignment(CENTER)
        self.setItem(row, column, item)
        return item
