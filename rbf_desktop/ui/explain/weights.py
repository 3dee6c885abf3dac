"""Every hidden unit with its raw weights, for whoever asks."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtWidgets import QTableView, QWidget

from rbf_desktop.analysis.explanation import Explainer
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.ui.explain.view import Case
from rbf_desktop.ui.look import theme
from rbf_desktop.ui.look.widgets import CENTER, Index, caption, column, describe, make_elastic

Role = Qt.ItemDataRole
_FIRST_WEIGHT = 2  # column


class _Units(QAbstractTableModel):
    """The most active first, and the answer's weights first."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._explainer: Explainer | None = None
        self._activations: Array | None = None
        self.units = np.empty(0, int)
        self._outputs: list[int] = []

    def present(self, explainer: Explainer, case: Case | None) -> None:
        self.beginResetModel()
        self._explainer, self._activations = explainer, None
        self.units, self._outputs = (
            np.arange(len(explainer.labels)),
            list(range(len(explainer.classes))),
        )
        if case:
            explanation = case.explanation
            self._activations = explanation.activations
            self.units = np.argsort(-explanation.activations, kind="stable")
            self._outputs = list(
                dict.fromkeys([explanation.answer, explanation.runner_up, *self._outputs])
            )
        self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.units)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return _FIRST_WEIGHT + len(self._outputs)

    def headerData(self, section: int, side: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole or side != Qt.Orientation.Horizontal or not self._explainer:
            return None
        if section < _FIRST_WEIGHT:
            return ("unit", "activation")[section]
        return f"to {self._explainer.classes[self._outputs[section - _FIRST_WEIGHT]]}"

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        explainer, unit, place = self._explainer, int(self.units[index.row()]), index.column()
        if explainer and role == Role.DecorationRole and not place:
            smooth = Qt.TransformationMode.SmoothTransformation
            return theme.ink_image(explainer.images[unit]).scaledToWidth(theme.lines(1.8), smooth)
        if role == Role.TextAlignmentRole:
            return CENTER
        if not explainer or role != Role.DisplayRole:
            return None
        if not place:
            return explainer.classes[explainer.labels[unit]] if explainer.labels[unit] >= 0 else ""
        if place < _FIRST_WEIGHT:
            return "" if self._activations is None else f"{self._activations[unit]:.3f}"
        weight = explainer.weights(np.array([unit]))[0, self._outputs[place - _FIRST_WEIGHT]]
        return "lesson" if np.isnan(weight) else f"{weight:+z.2f}"


class WeightsView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.table, self.model = QTableView(), _Units(self)
        self.table.setModel(self.model)
        self.table.verticalHeader().hide()
        self.table.setTabKeyNavigation(False)
        make_elastic(self.table, 8)
        describe(self.table, "Hidden units and their weights")
        about = caption(
            "An output is the sum of every activation times its weight, plus a bias. "
            "Neighbouring units overlap, so a raw weight mostly corrects its neighbours' "
            "and may even speak against the symbol that its unit stands for."
        )
        self.setLayout(column((self.table, 1), about))
        theme.follow(self, self._resize)

    def _resize(self) -> None:
        self.table.verticalHeader().setDefaultSectionSize(theme.lines(2))
        self.table.horizontalHeader().setDefaultSectionSize(theme.lines(4.8))

    def present(self, explainer: Explainer, case: Case | None) -> None:
        self.model.present(explainer, case)
