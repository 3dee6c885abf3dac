"""Narrowing the alphabet to the symbols that can occur."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from rbf_desktop.ink.symbols import DIGITS
from rbf_desktop.model.alphabet import typed_names, typed_symbol
from rbf_desktop.recognition.reader import Reader
from rbf_desktop.ui.common.workspace import Workspace
from rbf_desktop.ui.look import dialogs, theme
from rbf_desktop.ui.look.widgets import describe, shrinkable

_CHOICES = {"All symbols": None, "Numbers only": [*DIGITS, ".", ",", "-"], "Digits only": [*DIGITS]}


class OnlyChooser(QComboBox):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._last = 0
        self.addItems([*_CHOICES, "Only these…"])
        self.setObjectName("only")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        shrinkable(self, 7.8)
        theme.follow(self, lambda: self.setMaximumWidth(theme.lines(10)))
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
        text = dialogs.ask_for_text(self, "Which symbols can occur?", now)
        with dialogs.reporting(self):
            if text is not None:
                self._narrow_to(text)
                self._last = index
        self.setCurrentIndex(self._last)

    def _narrow_to(self, text: str) -> None:
        judge = self._workspace.recognizer.judge
        typed = (name for name in typed_names(text, judge.alphabet) if name.strip())
        names = [typed_symbol(name, judge.alphabet) for name in typed]
        self._workspace.narrow(Reader(judge, names).only)  # which refuses names that it lacks
        self.setItemText(len(_CHOICES), f"Only {' '.join(names)}…")
