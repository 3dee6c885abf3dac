"""The left half of the window: tools, canvas and answer."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QWidget

from rbf_desktop.ink.symbols import DIGITS, SIGNS, UNKNOWN
from rbf_desktop.ui.common import proofing
from rbf_desktop.ui.common.keys import ENTER, is_typed
from rbf_desktop.ui.common.teaching import teach
from rbf_desktop.ui.common.workspace import Workspace
from rbf_desktop.ui.drawing.answer import AnswerPanel
from rbf_desktop.ui.drawing.canvas import Canvas
from rbf_desktop.ui.drawing.only import OnlyChooser
from rbf_desktop.ui.drawing.picture_view import PictureView
from rbf_desktop.ui.look.widgets import STRETCH, button, column, lay_out, row, tool

_SIGN_KEYS = str.maketrans("*%", "×÷")


class DrawingPanel(QWidget):
    def __init__(self, workspace: Workspace, open_picture: Callable[[], object]) -> None:
        super().__init__()
        self._workspace = workspace
        self.canvas = Canvas(workspace)
        self.picture = PictureView(workspace)
        self._surfaces = QStackedWidget()
        self._surfaces.addWidget(self.canvas)
        self._surfaces.addWidget(self.picture)
        self.answer = AnswerPanel(workspace)
        self.pen = tool(
            "pencil-simple", "Pen", lambda: self._use(False), "Pen (Ctrl+Shift+P).", "pen"
        )
        tip = "Eraser (Ctrl+Shift+E). So is the right mouse button."
        self.eraser = tool("eraser", "Eraser", lambda: self._use(True), tip, "eraser")
        tip = "Take back the last stroke, correction or lesson (Ctrl+Z)."
        self.undo = tool("arrow-u-up-left", "Undo", workspace.undo, tip, "undo")
        self.redo = tool("arrow-u-up-right", "Redo", workspace.redo, "Do it again.", "redo")
        self.clear = button("Clear", self.start_over, "Empty the canvas (Esc).", "clear", "trash")
        self.clear.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        picture = tool("folder-open", "Open a picture", open_picture, "Open a picture or a PDF.")
        self.only = OnlyChooser(workspace)
        tools = QButtonGroup(self)
        for one in (self.pen, self.eraser):
            one.setCheckable(True)
            tools.addButton(one)
        self.pen.click()
        history = row(self.pen, self.eraser, self.undo, self.redo, spacing=0.1)
        bar = row(history, self.clear, STRETCH, (self.only, 5), picture, spacing=0.25)
        lay_out(self, column(bar, (self._surfaces, 1), self.answer, spacing=0.4))
        self.answer.name.finished.connect(self.focus_surface)
        workspace.reading_changed.connect(self._enable)
        self._enable()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys come here only while the focus is on the canvas or its buttons."""
        workspace = self._workspace
        is_entered = event.key() in ENTER
        if proofing.is_proofing_key(workspace, event):
            proofing.press(workspace, event)
        elif event.isAutoRepeat() or not (is_entered or is_typed(event)):
            super().keyPressEvent(event)
        elif workspace.prompt:
            if is_entered or event.key() == Qt.Key.Key_Space:
                workspace.submitted.emit()
        elif (name := event.text().translate(_SIGN_KEYS)) in (*DIGITS, *SIGNS, UNKNOWN):
            teach(workspace, name)
        elif event.key() != Qt.Key.Key_Space:
            self.answer.name.begin("" if is_entered else event.text())

    def _use(self, eraser: bool) -> None:
        self.canvas.erasing = eraser

    def start_over(self) -> None:
        self._workspace.clear()
        self.pen.click()

    def _enable(self) -> None:
        self.undo.setEnabled(bool(self._workspace.history.past))
        self.redo.setEnabled(bool(self._workspace.history.future))
        surface = self.picture if self._workspace.sheet.album else self.canvas
        if surface is not self._surfaces.currentWidget():
            self._surfaces.setCurrentWidget(surface)
            self.focus_surface()
        for one in (self.pen, self.eraser):
            one.setEnabled(surface is self.canvas)

    def focus_surface(self) -> None:
        (self.picture if self._workspace.sheet.album else self.canvas).setFocus()
