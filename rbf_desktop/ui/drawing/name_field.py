"""The field in which a symbol gets its name."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from rbf_desktop import limits
from rbf_desktop.model.alphabet import symbol_name
from rbf_desktop.ui.common.keys import ENTER
from rbf_desktop.ui.common.teaching import teach
from rbf_desktop.ui.common.workspace import Workspace
from rbf_desktop.ui.look import dialogs
from rbf_desktop.ui.look.widgets import describe, shrinkable


class NameField(QLineEdit):
    finished = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.setObjectName("name")
        self.setMaxLength(limits.NAME_CHARACTERS)
        self.setPlaceholderText("Wrong or new? Type its name")
        describe(self, "Name", "Any character or short word. Enter teaches it, and Esc cancels.")
        shrinkable(self)

    def begin(self, text: str) -> None:
        if self._workspace.selected:
            self.setFocus()
            self.setText(text)

    def event(self, event: QEvent) -> bool:
        # Esc would otherwise clear the canvas.
        is_offer = event.type() == QEvent.Type.ShortcutOverride
        if is_offer and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_entered = event.key() in ENTER
        if not is_entered and event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
            return
        if is_entered and self.text().strip():
            with dialogs.reporting(self):
                teach(self._workspace, symbol_name(self.text()))
        self.clear()
        self.finished.emit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._frame_the_ink(True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._frame_the_ink(False)

    def _frame_the_ink(self, naming: bool) -> None:
        self._workspace.naming = naming
        self._workspace.marks_changed.emit()
