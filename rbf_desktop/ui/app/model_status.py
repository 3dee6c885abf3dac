"""The open model in one line: its name, its size and its error on MNIST's test digits."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel

from rbf_desktop.analysis.evaluation import Evaluation, evaluate
from rbf_desktop.ink.symbols import DIGITS
from rbf_desktop.model.numbers import counted
from rbf_desktop.ui.common.worker import Worker
from rbf_desktop.ui.common.workspace import Workspace

_LONGEST_NAME = 40


class ModelStatus(QLabel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", "caption")
        self._workspace = workspace
        self._worker = Worker(self)
        self._worker.failed.connect(workspace.noticed)
        # The measuring waits a moment, so that it slows down neither the start nor a lesson.
        self.timer = QTimer(self, singleShot=True, interval=700)
        self.timer.timeout.connect(self._measure)
        workspace.model_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self._worker.cancel()
        self._show(None)
        self.timer.start()

    def _measure(self) -> None:
        if self._has_digits():
            self._worker.start(evaluate(self._workspace.recognizer), self._show)

    def _has_digits(self) -> bool:
        recognizer = self._workspace.recognizer
        return set(DIGITS) <= set(recognizer.model.classes) and not recognizer.judge.is_own_alphabet

    def _show(self, result: Evaluation | None) -> None:
        document = self._workspace.document
        name, lessons = document.name, len(document.lessons)
        model, error = (
            document.recognizer.model,
            f"{result.errors / result.count:.2%}" if result else "…",
        )
        symbols = counted(len(document.recognizer.alphabet), "symbol")
        parts = [
            name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME] + "…",
            f"{len(model.network.units):,} centers" if model.record.samples else "not trained yet",
            counted(lessons, "lesson") if lessons else "",
            f"MNIST test error {error}" if self._has_digits() else symbols,
        ]
        self.setText("  ·  ".join(filter(None, parts)) + " ")
