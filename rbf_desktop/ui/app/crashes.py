"""An unexpected exception is logged and shown, and the application goes on."""

import logging
import sys
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtWidgets import QApplication, QMessageBox

from rbf_desktop.ui.look.dialogs import message_box

_log = logging.getLogger("rbf_desktop")


def install(log_file: Path) -> None:
    with suppress(OSError):  # without a folder, the log goes to stderr
        log_file.parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_file, "a", 2**20, 1, "utf-8", delay=True)
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        _log.addHandler(handler)
    showing: list[QMessageBox] = []

    def report(kind: type[BaseException], error: BaseException, _: TracebackType | None) -> None:
        _log.error("unexpected exception", exc_info=error)
        if showing:  # a fault in painting would otherwise bury the window in dialogs
            return
        box = message_box(
            QApplication.activeWindow(),
            QMessageBox.Icon.Critical,
            f"Something went wrong: {kind.__name__}: {error}",
            f"Your drawing, model and lessons are still there. The details are in {log_file}.",
        )
        box.setDetailedText("".join(traceback.format_exception(error)))
        box.finished.connect(showing.clear)
        showing.append(box)
        box.show()

    sys.excepthook = report
