"""The Lessons tab."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QAbstractItemView, QWidget

from rbf_desktop.ink.symbols import DIGITS, SIGNS, UNKNOWN
from rbf_desktop.model.lessons import Lesson
from rbf_desktop.storage.datasets.drawings import write_lessons
from rbf_desktop.ui.common import dialogs
from rbf_desktop.ui.common.sheet import digit_sheet, drawing_sheet
from rbf_desktop.ui.common.widgets import (
    DELETE_KEYS,
    STRETCH,
    Thumbnails,
    button,
    caption,
    choice,
    column,
    on_keys,
    row,
)
from rbf_desktop.ui.common.workspace import Workspace

_NAMES = (*DIGITS, *SIGNS, UNKNOWN)


class LessonsPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.list = Thumbnails(
            "Lessons",
            56,
            "No lessons yet.\nWhen an answer is wrong, press or click the right symbol.",
        )
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.undo = button("Undo", workspace.undo_lesson, "Undo the latest change to the lessons.")
        self.label = choice("New label", "The right symbol.", {name: name for name in _NAMES})
        self.relabel = button(
            "Relabel as",
            lambda: self._relabel(self.label.currentData()),
            "Give the selected lessons this label.",
        )
        self.delete = button("Delete", self.delete_selected, "Forget the selected lessons.")
        self.export = button("Export…", self._export, "Save all lessons as a drawings file.")
        self.setLayout(
            column(
                caption("Each lesson is one extra hidden unit, which corrects drawings like it."),
                (self.list, 1),
                row(self.undo, self.delete, self.relabel, self.label, STRETCH, self.export),
            )
        )
        self.list.selectionModel().selectionChanged.connect(self._enable)
        on_keys(self.list, DELETE_KEYS, self.delete_selected)
        for name in _NAMES:
            on_keys(self.list, [name], partial(self._relabel, name))
        self.list.activated.connect(self._put_on_canvas)
        workspace.model_changed.connect(self._refresh)
        workspace.reading_changed.connect(self._enable)
        self._refresh()

    def _refresh(self) -> None:
        lessons = self._workspace.document.lessons
        self.list.show_digits(
            [one.image for one in lessons], [f"is {one.label}" for one in lessons]
        )
        self._enable()

    def _enable(self) -> None:
        for widget in (self.label, self.relabel, self.delete):
            widget.setEnabled(self.list.selectionModel().hasSelection())
        self.undo.setEnabled(self._workspace.can_undo_lesson)
        self.export.setEnabled(bool(self._workspace.document.lessons))

    def _selected(self) -> list[Lesson]:
        return [self._workspace.document.lessons[i.row()] for i in self.list.selectedIndexes()]

    def _relabel(self, label: str) -> None:
        if changed := [replace(lesson, label=label) for lesson in self._selected()]:
            self._workspace.change_lessons(changed, (), f"Relabelled as {label}.")

    def delete_selected(self) -> None:
        if chosen := self._selected():
            self._workspace.change_lessons((), chosen, "Deleted.")

    def _put_on_canvas(self, index: QModelIndex) -> None:
        lesson = self._workspace.document.lessons[index.row()]
        sheet = (
            drawing_sheet(lesson.strokes) if lesson.strokes else digit_sheet(lesson.image, "Lesson")
        )
        self._workspace.show(sheet)

    def _export(self) -> None:
        if path := dialogs.choose_target(self, "Export the lessons", Path("lessons.jsonl")):
            with dialogs.reporting(self):
                write_lessons(path, self._workspace.document.lessons)
                self._workspace.noticed.emit(f"Exported the lessons to {path}.")
