"""Small building blocks that the panels share."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QKeySequence, QPainter, QPaintEvent, QPixmap, QShortcut
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QLabel,
    QLayout,
    QListView,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from rbf_desktop.runtime.arrays import Array
from rbf_desktop.ui.common import theme

CENTER = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
STRETCH = None
DELETE_KEYS = ("Del", "Backspace")

Item = QWidget | QLayout | None
Index = QModelIndex | QPersistentModelIndex


def _box(direction: QBoxLayout.Direction, items: Sequence[Item | tuple[Item, int]]) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(theme.GAP)
    for entry in items:
        item, stretch = entry if isinstance(entry, tuple) else (entry, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item, stretch)
        else:
            layout.addLayout(item, stretch)
    return layout


def row(*items: Item | tuple[Item, int]) -> QBoxLayout:
    """Items side by side. A pair is an item and its stretch."""
    return _box(QBoxLayout.Direction.LeftToRight, items)


def column(*items: Item | tuple[Item, int]) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items)


def make_elastic(widget: QWidget, least_height: int) -> None:
    """Let the widget take whatever height is left, so that its tab needs no scrolling."""
    widget.setMinimumHeight(least_height)
    widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)


def describe(widget: QWidget, name: str, tip: str = "") -> None:
    """Name a control for screen readers, and explain it in a tooltip."""
    widget.setAccessibleName(name.replace("&", ""))
    widget.setAccessibleDescription(tip)
    widget.setToolTip(f"<p>{escape(tip)}</p>" if tip else "")  # rich text wraps


def on_keys(widget: QWidget, keys: Sequence[str], action: Callable[[], object]) -> None:
    """These keys do `action` while the widget has the focus."""
    shortcut = QShortcut(widget)
    shortcut.setKeys([QKeySequence(key) for key in keys])
    shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
    shortcut.setAutoRepeat(False)
    shortcut.activated.connect(action)


def label(text: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(wrap)
    return widget


def caption(text: str = "") -> QLabel:
    widget = label(text, wrap=True)
    widget.setFont(theme.font(0.95))
    return widget


def button(text: str, action: Callable[[], object], tip: str = "", name: str = "") -> QPushButton:
    widget = QPushButton(text)
    widget.setObjectName(name)
    widget.clicked.connect(lambda: action())
    describe(widget, text, tip)
    return widget


def choice(name: str, tip: str, options: dict[str, Any]) -> QComboBox:
    """`options` maps each text to its `currentData`."""
    widget = QComboBox()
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


class Painted(QWidget):
    """A widget that draws itself in `draw`."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(theme.ink())
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def draw_card(self, painter: QPainter, hint: str = "", area: QRectF | None = None) -> None:
        """A sheet of paper, with a hint where there is nothing else to show."""
        area = QRectF(self.rect()) if area is None else area
        painter.save()
        painter.setPen(theme.ACCENT if self.hasFocus() else theme.faint())
        painter.setBrush(theme.paper())
        painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        painter.setPen(theme.muted())
        painter.drawText(area.adjusted(12, 0, -12, 0), CENTER | Qt.TextFlag.TextWordWrap, hint)
        painter.restore()


class _Digits(QAbstractListModel):
    def __init__(self, parent: QWidget, side: int) -> None:
        super().__init__(parent)
        self.images: Sequence[Array] | Array = ()
        self.texts: Sequence[str] = ()
        self._side = side

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.images)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DecorationRole:
            smooth = Qt.TransformationMode.SmoothTransformation
            image = theme.ink_image(self.images[index.row()]).scaledToWidth(2 * self._side, smooth)
            return QIcon(QPixmap.fromImage(image))
        if role == Qt.ItemDataRole.AccessibleTextRole and not self.texts:
            return f"digit {index.row() + 1}"
        return (
            self.texts[index.row()] if role == Qt.ItemDataRole.DisplayRole and self.texts else None
        )


class Thumbnails(QListView):
    """A grid of 28×28 digits, however many, with a hint while it is empty."""

    def __init__(self, name: str, side: int, hint: str) -> None:
        super().__init__()
        self._hint = hint
        self._digits = _Digits(self, side)
        self.setModel(self._digits)
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setIconSize(QSize(side, side))
        self.setSpacing(side // 12)
        make_elastic(self, 2 * side)
        describe(self, name)

    def show_digits(self, images: Sequence[Array] | Array, texts: Sequence[str] = ()) -> None:
        self._digits.beginResetModel()
        self._digits.images, self._digits.texts = images, texts
        self._digits.endResetModel()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not len(self._digits.images):
            with QPainter(self.viewport()) as painter:
                painter.setPen(theme.muted())
                area = self.viewport().rect().adjusted(12, 0, -12, 0)
                painter.drawText(area, CENTER | Qt.TextFlag.TextWordWrap, self._hint)
