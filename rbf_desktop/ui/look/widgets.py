"""Small building blocks that the panels share."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QStyledItemDelegate,
    QToolButton,
    QWidget,
)

from rbf_desktop.ui.look import theme
from rbf_desktop.ui.look.icons import give_icon

CENTER = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
STRETCH = None
DELETE_KEYS = ("Del", "Backspace")

Item = QWidget | QLayout | None
Index = QModelIndex | QPersistentModelIndex


def _box(
    direction: QBoxLayout.Direction, items: Sequence[Item | tuple[Item, int]], spacing: float
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(0, 0, 0, 0)
    theme.follow(layout, lambda: layout.setSpacing(theme.lines(spacing)))
    for entry in items:
        item, stretch = entry if isinstance(entry, tuple) else (entry, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item, stretch)
        else:
            layout.addLayout(item, stretch)
    return layout


def row(*items: Item | tuple[Item, int], spacing: float = 0.5) -> QBoxLayout:
    """Items side by side. A pair is an item and its stretch."""
    return _box(QBoxLayout.Direction.LeftToRight, items, spacing)


def column(*items: Item | tuple[Item, int], spacing: float = 0.5) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, spacing)


def make_elastic(widget: QWidget, least_lines: float) -> None:
    """Let the widget take whatever height is left, so that its page needs no scrolling."""
    theme.follow(widget, lambda: widget.setMinimumHeight(theme.lines(least_lines)))
    widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)


def as_markup(text: str) -> str:
    """For a tooltip or a dialog, which would guess at markup. It also makes the text wrap."""
    return f"<p>{escape(text)}</p>"


def _control_key() -> str:
    """As this system writes it: on macOS, Qt's Ctrl is ⌘."""
    return QKeySequence("Ctrl+A").toString(QKeySequence.SequenceFormat.NativeText)[:-1]


def describe(widget: QWidget, name: str, tip: str = "") -> None:
    """Name a control for screen readers, and explain it in a tooltip."""
    widget.setAccessibleName(name.replace("&", ""))
    widget.setAccessibleDescription(tip)
    widget.setToolTip(as_markup(tip.replace("Ctrl+", _control_key())) if tip else "")


def on_keys(widget: QWidget, keys: Sequence[str], action: Callable[[], object]) -> None:
    """These keys do `action` while the widget has the focus."""
    shortcut = QShortcut(widget)
    shortcut.setKeys([QKeySequence(key) for key in keys])
    shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
    shortcut.setAutoRepeat(False)
    shortcut.activated.connect(action)


def label(text: str = "", wrap: bool = False, role: str = "") -> QLabel:
    """The style sheet knows the roles."""
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(wrap)
    widget.setProperty("role", role)
    return widget


def caption(text: str = "") -> QLabel:
    return label(text, wrap=True, role="caption")


def literal(text: str) -> str:
    """For a button or a menu, where & would mark a key."""
    return text.replace("&", "&&")


def button(
    text: str,
    action: Callable[[], object],
    tip: str = "",
    name: str = "",
    icon: str = "",
    role: str = "",
) -> QPushButton:
    widget = QPushButton(text)
    widget.setProperty("role", role)
    _set_up(widget, text, action, tip, name)
    if icon:
        give_icon(widget, icon)
    return widget


def main_button(
    text: str, action: Callable[[], object], tip: str, name: str, icon: str
) -> QPushButton:
    """Each page has one."""
    return button(text, action, tip, name, icon, "main")


def tool(
    icon: str, text: str, action: Callable[[], object], tip: str, name: str = ""
) -> QToolButton:
    """Only its icon shows. A click leaves the keyboard where it was."""
    widget = QToolButton()
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    _set_up(widget, text, action, tip, name)
    give_icon(widget, icon, 1.3)
    return widget


def _set_up(
    widget: QAbstractButton, text: str, action: Callable[[], object], tip: str, name: str
) -> None:
    widget.setObjectName(name)
    widget.clicked.connect(lambda: action())
    describe(widget, text, tip)


def holder(layout: QLayout, margin: float = 0.0, role: str = "") -> QFrame:
    """A widget around a layout, to hide it as one, or with the role "card" to frame it."""
    frame = QFrame()
    frame.setProperty("role", role)
    lay_out(frame, layout, margin)
    return frame


def lay_out(widget: QWidget, layout: QLayout, margin: float = 0.6) -> None:
    widget.setLayout(layout)
    theme.follow(layout, lambda: layout.setContentsMargins(*[theme.lines(margin)] * 4))


def heading(title: str, *items: Item | tuple[Item, int]) -> QBoxLayout:
    return row(label(title, role="title"), STRETCH, *items)


def shrinkable(widget: QWidget, least_lines: float = 3.0) -> None:
    """However long its text, it takes only the width that is left."""
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    theme.follow(widget, lambda: widget.setMinimumWidth(theme.lines(least_lines)))


def choice(name: str, tip: str, options: dict[str, Any]) -> QComboBox:
    """`options` maps each text to its `currentData`."""
    widget = QComboBox()
    widget.setItemDelegate(QStyledItemDelegate(widget))  # the usual one ignores the style sheet
    for text, value in options.items():
        widget.addItem(text, value)
    describe(widget, name, tip)
    return widget


class Bar(QProgressBar):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setRange(0, 1000)
        self.report(0, "")
        describe(self, name)

    def report(self, fraction: float, text: str) -> None:
        self.setValue(round(1000 * fraction))
        self.setFormat(text)
