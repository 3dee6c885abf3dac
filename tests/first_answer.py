"""Start the installed application as its command does, draw a 1, print the answer, and quit."""

import sys

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from rbf_desktop.cli import main


def draw():
    window = next(w for w in QApplication.topLevelWidgets() if w.findChild(QWidget, "canvas"))
    QTest.qWaitForWindowExposed(window)
    canvas = window.findChild(QWidget, "canvas")
    QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=QPoint(100, 40))
    QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=QPoint(95, 160))
    answer = window.findChild(QLabel, "answer").text()
    print(answer, flush=True)
    QApplication.exit(int(answer != "1"))


if __name__ == "__main__":
    application = QApplication([])
    QTimer.singleShot(0, draw)
    sys.exit(main([]))
