"""Opening and saving models, and remembering which."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMenu, QWidget

from rbf_desktop.errors import RBFError
from rbf_desktop.recognition.document import Document
from rbf_desktop.storage.models.model_file import SUFFIX
from rbf_desktop.ui.common import dialogs
from rbf_desktop.ui.common.workspace import Workspace

_RECENT = 8


def last_document(home: Path, settings: QSettings) -> tuple[Document, str]:
    """The model that was open last, with its lessons; or the built-in one, and why."""
    name = str(settings.value("model", ""))
    try:
        return Document(home, Path(name) if name else None), ""
    except RBFError as error:
        document = Document(home)
        rescued = 0 if Path(name).exists() else document.adopt(Path(name))
        return document, f"{error}. Opened the built-in model" + " with its lessons" * bool(rescued)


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
            menu.addAction(name.replace("&", "&&"), partial(self.open, Path(name)))
        if menu.isEmpty():
            menu.addAction("No recent models").setEnabled(False)

    def remember_open_model(self) -> None:
        name = str(self._workspace.document.path or "")
        if name != self._settings.value("model", ""):
            self._settings.setValue("model", name)
            if name:
                others = [other for other in self.recent() if other != name]
                self._settings.setValue("recent", [name, *others][:_RECENT])
            self._settings.sync()  # at once: the next start may follow a kill

    def _folder(self) -> Path:
        return Path(self.recent()[0]).parent if self.recent() else Path()

    def choose_and_open(self) -> None:
        kinds = f"Models (*{SUFFIX})"
        if path := dialogs.choose_file(self._window, "Open a model", kinds, str(self._folder())):
            self.open(path)

    def open(self, path: Path | None) -> None:
        """Open a file, or the built-in model. If that fails, the open model stays."""
        path = path and path.resolve()
        with dialogs.reporting(self._window):
            document = Document(self._home, path)
            asked = self._workspace.document.model_unsaved
            if self.may_drop_model():
                # Saving in answer to the question may have changed the file or its journal.
                self._workspace.open_document(Document(self._home, path) if asked else document)

    def may_drop_model(self) -> bool:
        document = self._workspace.document
        if not document.model_unsaved:
            return True
        answer = dialogs.ask_to_save(self._window, document.name)
        return self.save() if answer == dialogs.Button.Save else answer == dialogs.Button.Discard

    def save(self) -> bool:
        """A newly trained model never replaces the file of the one before it unasked."""
        document = self._workspace.document
        if document.path is None or document.model_unsaved:
            return self.save_as()
        return self._write(document.path)

    def save_as(self) -> bool:
        name = (self._workspace.document.path or self._folder() / "my-model").with_suffix(SUFFIX)
        path = dialogs.choose_target(self._window, "Save the model", name)
        return path is not None and self._write(path)

    def _write(self, path: Path) -> bool:
        saved = False
        with dialogs.reporting(self._window):
            self._workspace.document.save(path)
            saved = True
            self._workspace.refresh()
            self._workspace.noticed.emit(f"Saved {path}.")
        return saved
