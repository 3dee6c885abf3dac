"""Using the window through real mouse and key events."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from rbf_desktop.ui.look.dialogs import Button
from tests.writing import write

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def drag(widget, points, button=LEFT):
    first, *rest = [QPoint(*point) for point in np.round(points).astype(int).tolist()]
    QTest.mousePress(widget, button, pos=first)
    for point in rest:
        QTest.mouseMove(widget, point)
    QTest.mouseRelease(widget, button, pos=[first, *rest][-1])


def wait_until(condition, seconds=120):
    """Sleeps between checks, where Qt's own waiting would keep the interpreter from the workers."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        QApplication.processEvents()
        time.sleep(0.002)


class User:
    def __init__(self, window):
        self.window, self.workspace = window, window.workspace
        self.canvas, self.trainer = self.find("canvas"), window.train_panel
        self.file = None  # what they pick in a file chooser
        self.reply = Button.Discard  # what they answer to a question
        self.text = None  # what they type in a dialog
        self.questions = 0
        self.gone = False

    def find(self, name):
        return self.window.findChild(QWidget, name)

    @property
    def answer(self):
        return self.find("answer").text()

    @property
    def verdict(self):
        return self.window.drawing.answer.verdict.text()

    def draw(self, text, x=40, y=60, size=120):
        for stroke in write(text, 25, x, y, size):
            drag(self.canvas, stroke)

    def click(self, widget):
        widget = self.find(widget) if isinstance(widget, str) else widget
        QTest.mouseClick(
            widget, LEFT, pos=QPoint(min(10, widget.width() // 2), widget.height() // 2)
        )

    def click_item(self, view, row, column=0):
        place = view.visualRect(view.model().index(row, column)).center()
        QTest.mouseClick(view.viewport(), LEFT, pos=place)

    def press(self, keys):
        if not self.window.isActiveWindow():
            self.window.activateWindow()
            QTest.qWaitForWindowActive(self.window)
        QTest.keySequence(self.window.focusWidget() or self.window, QKeySequence(keys))

    def choose(self, box, text):
        for _ in range(abs(steps := box.findText(text) - box.currentIndex())):
            QTest.keyClick(box, Qt.Key.Key_Down if steps > 0 else Qt.Key.Key_Up)
        assert box.currentText() == text

    def tab(self, name):
        self.click(self.window.pages.buttons[name])
        QApplication.processEvents()
        return self.window.pages.page(name)

    def type(self, text):
        """Any characters, as a keyboard of any layout sends them."""
        for character in text:
            event = QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, character)
            QApplication.sendEvent(self.window.focusWidget(), event)

    def drop(self, path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path)])
        how = Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(self.window, QDragEnterEvent(QPoint(99, 99), *how))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(99, 99), *how))

    def messages(self):
        """Read and close the open message boxes."""
        boxes = [box for box in self.window.findChildren(QMessageBox) if box.isVisible()]
        texts = [box.text() for box in boxes]
        for box in boxes:
            box.accept()
        return texts

    def wait_for(self, worker):
        wait_until(lambda: not worker.busy)

    def use_data(self, path, centers=60):
        self.drop(path)
        self.wait_for(self.trainer.data.worker)
        self.trainer.form.centers.setValue(centers)

    def train(self):
        self.click("train")
        self.wait_for(self.trainer.worker)

    def quit(self):
        if not self.gone and self.window.close():
            self.gone = True
            self.window.deleteLater()
