"""The left half of the window: tools, canvas and answer."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QWidget

from rbf_desktop.ink.symbols import DIGITS, SIGNS, UNKNOWN
from rbf_desktop.model.alphabet import typed_symbol
from rbf_desktop.ui.common import proofing, theme
from rbf_desktop.ui.common.widgets import button, column, row
from rbf_desktop.ui.common.workspace import Workspace
from rbf_desktop.ui.drawing.answer import AnswerPanel
from rbf_desktop.ui.drawing.canvas import Canvas
from rbf_desktop.ui.drawing.only import OnlyChooser
from rbf_desktop.ui.drawing.picture_view import PictureView


class DrawingPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.canvas = Canvas(workspace)
        self.picture = PictureView(workspace)
        self._surfaces = QStackedWidget()
        self._surfaces.addWidget(self.canvas)
        self._surfaces.addWidget(self.picture)
        self.answer = AnswerPanel(workspace)
        self.pen = button("Pen", lambda: self._use(False), "Draw (P).", "pen")
        self.eraser = button(
            "Eraser",
            lambda: self._use(True),
            "Rub out (E). So does the right mouse button.",
            "eraser",
        )
        self.undo = button("Undo", workspace.undo, "Take back the last stroke or lesson.", "undo")
        self.redo = button("Redo", workspace.redo, "Do it again.", "redo")
        self.clear = button("Clear", self.start_over, "Empty the canvas (Esc).", "clear")
        self.only = OnlyChooser(workspace)
        tools = QButtonGroup(self)
        for tool in (self.pen, self.eraser):
            tool.setCheckable(True)
            tools.addButton(tool)
        self.pen.click()
        # A click leaves the keyboard with the canvas, where the arrow keys choose a symbol.
        for widget in (
            self.pen,
            self.eraser,
            self.undo,
            self.redo,
            self.clear,
            *self.answer.teachers,
        ):
            widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        bar = row(self.pen, self.eraser, (self.only, 1), self.undo, self.redo, self.clear)
        self.setLayout(column(bar, (self._surfaces, 1), self.answer))
        workspace.reading_changed.connect(self._enable)
        self._enable()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys come here only while the focus is on the canvas or its buttons."""
        name = typed_symbol(event.text(), self._workspace.recognizer.alphabet)
        if proofing.is_proofing_key(self._workspace, event):
            proofing.press(self._workspace, event)
        elif name in (*DIGITS, *SIGNS, UNKNOWN) and not event.isAutoRepeat():
            self._workspace.teach(name)
        else:
            super().keyPressEvent(event)

    def _use(self, eraser: bool) -> None:
        self.canvas.erasing = eraser
        # A pressed button is hard to tell in a dark palette.
        self.pen.setFont(theme.font(bold=not eraser))
        self.eraser.setFont(theme.font(bold=eraser))

    def start_over(self) -> None:
        self._workspace.clear()
        self.pen.click()

    def _enable(self) -> None:
        self.undo.setEnabled(self._workspace.can_undo)
        self.redo.setEnabled(self._workspace.can_redo)
        surface = self.picture if self._workspace.sheet.album else self.canvas
        if surface is not self._surfaces.currentWidget():
            self._surfaces.setCurrentWidget(surface)
            self.focus_surface()
        for tool in (self.pen, self.eraser):
            tool.setEnabled(surface is self.canvas)

    def focus_surface(self) -> None:
        (self.picture if self._workspace.sheet.album else self.canvas).setFocus()
