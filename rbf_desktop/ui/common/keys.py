"""What kind of key was pressed."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def is_command(event: QKeyEvent) -> bool:
    """AltGr arrives as Ctrl with Alt on Windows, so only Ctrl without Alt makes a command."""
    held, keys = event.modifiers(), Qt.KeyboardModifier
    is_control = held & keys.ControlModifier and not held & keys.AltModifier
    return bool(is_control or held & keys.MetaModifier)


def is_typed(event: QKeyEvent) -> bool:
    return bool(event.text()) and event.text().isprintable() and not is_command(event)
