"""Narrowing the alphabet to the symbols that can occur."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QInputDialog, QSizePolicy

from rbf_desktop.ink.symbols import DIGITS
from rbf_desktop.model.alphabet import symbol_names, typed_symbol
from rbf_desktop.recognition.reader import Reader
from rbf_desktop.ui.common import dialogs
from rbf_desktop.ui.common.widgets import describe
from rbf_desktop.ui.common.workspace import Workspace

_CHOICES = {"All symbols": None, "Numbers only": [*DIGITS, ".", ",", "-"], "Digits only": [*DIGITS]}


class OnlyChooser(QComboBox):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._last = 0
        self.addItems([*_CHOICES, "Only these…"])
        self.setObjectName("only")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        describe(
            self, "Symbols to read", "With fewer symbols to choose from, it makes fewer mistakes."
        )
        self.activated.connect(self._choose)

    def _choose(self, index: int) -> None:
        if index < len(_CHOICES):
            self._last = index
            self._workspace.narrow(list(_CHOICES.values())[index])
            return
        now = " ".join(self._workspace.only or ())
        text, accepted = QInputDialog.getText(
            self, "Only these", "Which symbols can occur?", text=now
        )
        with dialogs.reporting(self):
            if accepted:
                self._narrow_to(text)
                self._last = index
        self.setCurrentIndex(self._last)

    def _narrow_to(self, text: str) -> None:
        judge = self._workspace.recognizer.judge
        words = ([word] if word in judge.alphabet else symbol_names(word) for word in text.split())
        names = [typed_symbol(name, judge.alphabet) for word in words for name in word]
        self._workspace.narrow(Reader(judge, names).only)  # which refuses names that it lacks
        self.setItemText(len(_CHOICES), f"Only {' '.join(names)}…")
