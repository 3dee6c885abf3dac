"""The cells of a reading, in a table that follows the selection and takes corrections."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from rbf_desktop.model.alphabet import typed_names, typed_symbol
from rbf_desktop.model.cells import Cells
from rbf_desktop.model.reading import Cell
from rbf_desktop.ui.common import proofing
from rbf_desktop.ui.common.keys import ENTER
from rbf_desktop.ui.common.workspace import Workspace
from rbf_desktop.ui.look import theme
from rbf_desktop.ui.look.widgets import Index, describe, make_elastic

Role = Qt.ItemDataRole

_LONGEST_TEXT = 200
_DOUBT_TINT = 0.25


class _Model(QAbstractTableModel):
    def __init__(self, workspace: Workspace, parent: QTableView) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._cells: Cells = ()
        self._columns = 0

    def present(self, cells: Cells) -> None:
        columns = max(map(len, cells), default=0)
        has_same_shape = (len(cells), columns) == (len(self._cells), self._columns)
        if columns and has_same_shape:  # the view keeps its place
            self._cells = cells
            self.dataChanged.emit(self.index(0, 0), self.index(len(cells) - 1, columns - 1))
        else:
            self.beginResetModel()
            self._cells, self._columns = cells, columns
            self.endResetModel()

    def cell(self, index: Index) -> Cell | None:
        row = self._cells[index.row()] if index.isValid() else ()
        return row[index.column()] if 0 <= index.column() < len(row) else None

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self._cells)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return self._columns

    def flags(self, index: Index) -> Qt.ItemFlag:
        is_editable = self._workspace.sheet.album is not None and self.cell(index) is not None
        usual = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return usual | Qt.ItemFlag.ItemIsEditable if is_editable else usual

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        cell = self.cell(index)
        if cell is None:
            return None
        if role in (Role.DisplayRole, Role.EditRole):
            return cell.text
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role == Role.FontRole:
            font = theme.font(1.15, bold=any(symbol.corrected for symbol in cell.symbols))
            font.setItalic(not cell.sure)
            return font
        if role == Role.BackgroundRole and not cell.sure:
            return theme.mix(theme.paper(), theme.contrast(), _DOUBT_TINT)
        return "not sure" if role == Role.AccessibleDescriptionRole and not cell.sure else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        cell, text = self.cell(index), " ".join(str(value).split())[:_LONGEST_TEXT]
        if cell is not None and (text != cell.text or not cell.sure):
            alphabet = self._workspace.recognizer.alphabet
            keys = typed_names(text, alphabet)
            names = [key if key.isalpha() else typed_symbol(key, alphabet) for key in keys]
            self._workspace.correct(cell.symbols, cell.box, names)
        return cell is not None


class CellTable(QTableView):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._model = _Model(workspace, self)
        self._is_following = False
        self.setModel(self._model)
        self.setObjectName("cells")
        describe(self, "Cells")
        self.setTabKeyNavigation(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        theme.follow(self, self._resize)
        make_elastic(self, 5)

    def _resize(self) -> None:
        self.horizontalHeader().setMinimumSectionSize(theme.lines(3.4))
        self.verticalHeader().setDefaultSectionSize(theme.lines(1.9))

    def present(self, cells: Cells, follow: bool) -> None:
        """With `follow`, the selected symbol's cell becomes the current one."""
        self._is_following, selected = True, self._workspace.selected
        self._model.present(cells)
        for line, row in enumerate(cells if follow or not self.currentIndex().isValid() else ()):
            for column, cell in enumerate(row):
                if any(symbol is selected for symbol in cell.symbols):
                    index = self._model.index(line, column)
                    if index != self.currentIndex():
                        self.setCurrentIndex(index)
        self._is_following = False

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        cell = self._model.cell(current)
        if cell and cell.symbols and not self._is_following:
            wanted = min(cell.symbols, key=lambda symbol: symbol.sure)
            self._workspace.select(list(map(id, self._workspace.reading.symbols)).index(id(wanted)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cell = self._model.cell(self.currentIndex())
        is_editing = self.state() == QTableView.State.EditingState
        if event.key() == Qt.Key.Key_N and not event.modifiers():
            proofing.next_doubt(self._workspace)
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._model.setData(self.currentIndex(), "")
        elif event.key() in ENTER and cell and not is_editing:
            self._model.setData(self.currentIndex(), cell.text)
            proofing.next_doubt(self._workspace)
        else:
            super().keyPressEvent(event)

    def selected_cells(self) -> list[list[Cell | None]]:
        """The rectangle around the selection."""
        places = [(index.row(), index.column()) for index in self.selectedIndexes()]
        if not places:
            return []
        rows, columns = (range(min(side), max(side) + 1) for side in zip(*places, strict=True))
        return [[self._model.cell(self._model.index(r, c)) for c in columns] for r in rows]
