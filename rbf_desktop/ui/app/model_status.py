"""The open model in one line: its name, its size and its error on MNIST's test digits."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel

from rbf_desktop.analysis.evaluation import Evaluation, evaluate
from rbf_desktop.ui.common.worker import Worker
from rbf_desktop.ui.common.workspace import Workspace

_LONGEST_NAME = 40


class ModelStatus(QLabel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self._workspace = workspace
        self._worker = Worker(self)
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
        self._worker.start(evaluate(self._workspace.recognizer), self._show)

    def _show(self, result: Evaluation | None) -> None:
        document = self._workspace.document
        name, lessons = document.name, len(document.lessons)
        parts = [
            name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME] + "…",
            f"{len(document.recognizer.model.network.units):,} centers",
            f"{lessons} {'lesson' if lessons == 1 else 'lessons'}" if lessons else "",
            f"MNIST test error {f'{result.errors / result.count:.2%}' if result else '…'}",
        ]
        self.setText("  ·  ".join(filter(None, parts)) + " ")
