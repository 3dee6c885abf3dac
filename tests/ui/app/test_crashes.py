import sys

from PySide6.QtWidgets import QApplication, QMessageBox

from rbf_desktop.ui.app import crashes


def test_an_unexpected_exception_is_shown_and_logged(user, tmp_path, monkeypatch):
    def broken():
        yield from ()
        raise ZeroDivisionError("on purpose")

    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(crashes._log, "handlers", [])
    crashes.install(tmp_path / "log")
    user.draw("7")
    user.trainer.worker.start(broken(), print)
    user.wait_for(user.trainer.worker)
    (box,) = [w for w in QApplication.topLevelWidgets() if isinstance(w, QMessageBox)]
    assert "on purpose" in box.text()
    box.accept()
    crashes._log.handlers[0].close()
    assert "ZeroDivisionError: on purpose" in (tmp_path / "log").read_text()
    assert (user.answer, user.find("train").isEnabled()) == ("7", True)
