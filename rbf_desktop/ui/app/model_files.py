"""Opening and saving models, and remembering which."""

import os
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMenu, QWidget

from rbf_desktop import limits
from rbf_desktop.errors import RBFError
from rbf_desktop.model.numbers import counted
from rbf_desktop.recognition.document import Document, FileChanged, Keep, blank_file
from rbf_desktop.storage.models.journal import Journal, orphans
from rbf_desktop.storage.models.model_file import SUFFIX, is_model_file
from rbf_desktop.storage.models.runs import Run
from rbf_desktop.ui.common.workspace import Workspace
from rbf_desktop.ui.look import dialogs
from rbf_desktop.ui.look.dialogs import Button
from rbf_desktop.ui.look.widgets import literal

_RECENT = 8
_RECOVER = "Model ▸ Recover Lessons"


def last_document(home: Path, settings: QSettings, runs: list[Run]) -> tuple[Document, str]:
    """The model that was open last, with its lessons, and anything to tell the user about it."""
    name = str(settings.value("model", ""))
    try:
        document = Document(home, Path(name) if name else None)
        notice = _about_lessons(home, document)
    except RBFError as error:
        document, notice = Document(home), f"{error}. Opened the built-in model."
        if orphans(home, Path(name)):
            notice += f" The unsaved lessons wait for that file, or for {_RECOVER}."
    for run in runs:
        if run.id == settings.value("run", ""):
            try:
                document.use(run)
                notice = f"Restored {run.name}, which is not saved yet. {notice}"
            except RBFError as error:
                notice = f"{run.name} could not be restored: {error}"
    return document, notice


def _about_lessons(home: Path, document: Document) -> str:
    if document.waiting:
        return (
            f"A model holds {limits.LESSONS:,} lessons. {len(document.waiting):,} more are kept, "
            "and join when there is room."
        )
    if document.path and orphans(home, document.path):
        return f"The model that was in this file before has unsaved lessons: see {_RECOVER}."
    if document.modified and any(document.reversals()):
        return "Symbols were renamed or deleted since the last save. Undo takes that back."
    if unsaved := document.unsaved_lessons:
        return f"Your {counted(unsaved, 'unsaved lesson')} came back too: see the Symbols page."
    return ""


class ModelFiles:
    def __init__(
        self, window: QWidget, workspace: Workspace, home: Path, settings: QSettings
    ) -> None:
        self._window = window
        self._workspace = workspace
        self._home = home
        self._settings = settings

    def recent(self) -> list[str]:
        names = self._settings.value("recent", [], list)
        return [str(name) for name in names] if isinstance(names, list) else []

    def fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for name in self.recent():
            menu.addAction(literal(name), partial(self.open, Path(name)))
        if menu.isEmpty():
            menu.addAction("No recent models").setEnabled(False)

    def fill_orphans(self, menu: QMenu) -> None:
        menu.clear()
        for journal in self._workspace.document.others_orphans():
            name = journal.owner.path.name if journal.owner else "another model"
            text = literal(f"{len(journal.lessons()):,} from {name}")
            menu.addAction(text, partial(self._recover, journal))
        if menu.isEmpty():
            menu.addAction("No lessons have lost their model").setEnabled(False)

    def _recover(self, journal: Journal) -> None:
        lessons = journal.lessons()
        if self._workspace.change_lessons(lessons, (), "Recovered the lessons."):
            journal.forget({lesson.id for lesson in lessons})

    def remember_run(self) -> None:
        run = self._workspace.document.run
        self._remember("run", run.id if run else "")

    def forget_run(self) -> None:
        self._remember("run", "")

    def _remember_file(self) -> None:
        """Only when the user chose it: a file that is away at one start is tried at the next."""
        name = str(self._workspace.document.path or "")
        self._remember("model", name)
        if name and not self._workspace.document.is_from_nothing:
            others = [other for other in self.recent() if other != name]
            self._remember("recent", [name, *others][:_RECENT])

    def _remember(self, key: str, value: object) -> None:
        if value != self._settings.value(key):
            self._settings.setValue(key, value)
            self._settings.sync()  # at once: the next start may follow a kill

    def _folder(self) -> Path:
        return Path(self.recent()[0]).parent if self.recent() else Path()

    def choose_and_open(self) -> None:
        kinds = f"Models (*{SUFFIX})"
        if path := dialogs.choose_file(self._window, "Open a model", kinds, str(self._folder())):
            self.open(path)

    def open(self, path: Path | None) -> None:
        """Open a file, or the built-in model. If that fails, the open model stays."""
        with dialogs.reporting(self._window):
            document = Document(self._home, path)
            asked = self._workspace.document.run
            if self.may_drop_model():
                # Saving in answer to the question may have changed the file or its journal.
                self._workspace.open_document(Document(self._home, path) if asked else document)
                self._remember_file()
                self._workspace.noticed.emit(_about_lessons(self._home, self._workspace.document))

    def open_built_in(self) -> None:
        self.open(None)

    def open_blank(self) -> None:
        with dialogs.reporting(self._window):
            self.open(blank_file(self._home))

    def may_drop_model(self) -> bool:
        document = self._workspace.document
        if not document.run:
            return True
        answer = dialogs.ask_to_save(self._window, document.name)
        return self.save() if answer == dialogs.Button.Save else answer == dialogs.Button.Discard

    def save(self) -> bool:
        """A newly trained model never replaces the file of the one before it unasked."""
        document = self._workspace.document
        if document.path is None or document.run or document.is_from_nothing:
            return self.save_as()
        return self._write(document.path)

    def save_as(self) -> bool:
        document = self._workspace.document
        own = None if document.is_from_nothing else document.path
        name = (own or self._folder() / "my-model").with_suffix(SUFFIX)
        path = dialogs.choose_target(self._window, "Save the model", name)
        return path is not None and self._write(path)

    def _write(self, path: Path, keep: Keep | None = None) -> bool:
        try:
            self._workspace.document.save(path, keep)
        except FileChanged as change:
            return self._settle_conflict(path, change.reason)
        except RBFError as error:
            dialogs.warn(self._window, str(error))
            return False
        self._remember_file()
        self._workspace.settle()
        self._workspace.noticed.emit(f"Saved {path}.")
        return True

    def _settle_conflict(self, path: Path, reason: str) -> bool:
        answers = {Button.Yes: "Replace It", Button.Save: "Save As…", Button.Cancel: ""}
        if is_model_file(path) and not self._workspace.document.run:
            answers = {Button.Apply: "Add My Lessons to It", **answers}
        answer = dialogs.ask(self._window, f"{path.name} has changed: {reason}.", "", answers)
        if answer == Button.Save:
            chosen = dialogs.choose_target(self._window, "Save the model", path)
            if chosen and os.path.realpath(chosen) == str(path):  # the chooser has asked
                return self._write(path, Keep.MINE)
            return chosen is not None and self._write(chosen)
        keep = {Button.Yes: Keep.MINE, Button.Apply: Keep.THEIRS}.get(answer)
        return keep is not None and self._write(path, keep)
