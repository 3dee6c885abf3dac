"""Menus and shortcuts from one table of commands."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

Key = QKeySequence.StandardKey
Role = QAction.MenuRole


class Command(NamedTuple):
    name: str
    text: str
    run: Callable[[], object]
    keys: Sequence[str | Key] = ()
    scope: QWidget | None = None  # the keys work only while the focus is in it
    # On macOS, Qt would otherwise move any "About…" into the application's menu.
    role: Role = Role.NoRole


def make_action(window: QMainWindow, command: Command) -> QAction:
    action = QAction(command.text, window)
    action.setMenuRole(command.role)
    shortcuts: list[QKeySequence] = []
    for key in command.keys:
        found = [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
        shortcuts += [one for one in found if one not in shortcuts]  # a double one would never fire
    action.setShortcuts(shortcuts)
    action.triggered.connect(lambda: command.run())
    if command.scope:
        action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    (command.scope or window).addAction(action)
    return action


def build_menus(
    window: QMainWindow, table: dict[str, list[Command | QMenu | None]]
) -> dict[str, QAction]:
    """None is a separator. Returns the actions by name."""
    actions = {}
    for title, entries in table.items():
        menu = window.menuBar().addMenu(title)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, QMenu):
                menu.addMenu(entry)
            else:
                actions[entry.name] = make_action(window, entry)
                menu.addAction(actions[entry.name])
    return actions
