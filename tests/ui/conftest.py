import gc

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QComboBox, QFileDialog, QInputDialog, QMessageBox

from rbf_desktop.ui.app.window import MainWindow
from rbf_desktop.ui.look import dialogs
from tests.ui.user import User


@pytest.fixture
def start(qtbot, tmp_path, monkeypatch):
    """Starts the application, as often as a test likes, with one home folder."""
    users = []

    def chosen(*_):
        return str(users[-1].file or ""), ""

    def typed(dialog):
        field = dialog.findChild(QComboBox).lineEdit()
        field.selectAll()
        for character in users[-1].text or "":
            QApplication.sendEvent(
                field.parent(),
                QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, character),
            )
        return bool(users[-1].text)

    def asked(*_):
        users[-1].questions += 1
        return users[-1].reply

    monkeypatch.setattr(QFileDialog, "getOpenFileName", chosen)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", chosen)
    monkeypatch.setattr(QMessageBox, "exec", asked)
    monkeypatch.setattr(
        QFileDialog, "getOpenFileNames", lambda *_: (list(map(str, users[-1].file)), "")
    )
    monkeypatch.setattr(
        QInputDialog, "getText", lambda *_, **__: (users[-1].text, bool(users[-1].text))
    )
    monkeypatch.setattr(QInputDialog, "exec", typed)
    gc.disable()  # as the application does: a worker must not destroy Qt objects

    def launch(size=(1280, 690)):
        window = MainWindow(tmp_path / "home")
        if size:
            window.resize(*size)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        users[:] = [*(user for user in users if not user.gone), User(window)]
        return users[-1]

    yield launch
    for user in users:
        users[-1].reply = dialogs.Button.Discard
        user.quit()
    users.clear()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()
    gc.collect()


@pytest.fixture
def user(start):
    return start()
