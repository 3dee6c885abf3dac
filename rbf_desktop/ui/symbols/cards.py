"""A card for each symbol: its name, a few examples, and how many there are."""

from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractListModel, QModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from rbf_desktop.ink.symbols import UNKNOWN
from rbf_desktop.model.alphabet import own_symbols, spoken
from rbf_desktop.model.lessons import Lesson
from rbf_desktop.recognition.recognizer import Recognizer
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.ui.look import theme
from rbf_desktop.ui.look.painting import write
from rbf_desktop.ui.look.widgets import LEFT, Index, describe, make_elastic

_SIZE = 7.2, 3.9  # lines
_SHOWN = 3


class Card(NamedTuple):
    name: str
    examples: list[Lesson]
    prototypes: Array  # of the trained network; they stand in where there are no examples

    @property
    def title(self) -> str:
        return spoken(self.name)


def cards_of(recognizer: Recognizer) -> list[Card]:
    """The user's own first."""
    judge = recognizer.judge
    examples: dict[str, list[Lesson]] = {name: [] for name in judge.classes}
    for lesson in recognizer.lessons:
        examples[lesson.label].append(lesson)
    labels, images = judge.unit_labels, recognizer.model.unit_images
    cards = [
        Card(name, examples[name], images[np.flatnonzero(labels == place)[:_SHOWN]])
        for place, name in enumerate(judge.classes)
        if name != UNKNOWN or examples[name]
    ]
    return sorted(cards, key=lambda card: not own_symbols([card.name]) and not card.examples)


class _Cards(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.cards: list[Card] = []

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.cards)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return self.cards[index.row()].title if role == Qt.ItemDataRole.DisplayRole else None


class _Painter(QStyledItemDelegate):
    def __init__(self, cards: _Cards, view: QListView) -> None:
        super().__init__(view)
        self._cards, self._view = cards, view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._view.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        card, margin = self._cards.cards[index.row()], theme.lines(0.2)
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        area = QRectF(option.rect).adjusted(margin, margin, -margin, -margin)
        painter.save()
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        painter.setPen(QPen(theme.accent(), 2.5) if is_selected else QPen(theme.faint()))
        painter.drawRoundedRect(area, theme.lines(0.4), theme.lines(0.4))
        area.adjust(2 * margin, margin, -2 * margin, -margin)
        top = QRectF(area.left(), area.top(), area.width(), theme.lines(1.4))
        write(
            painter,
            top.adjusted(0, 0, -theme.lines(1.8), 0),
            card.title,
            1.25,
            bold=True,
            align=LEFT,
        )
        if card.examples:
            right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            write(painter, top, f"{len(card.examples):,}", theme.SMALL, theme.accent(), align=right)
        images = [one.image for one in card.examples[-_SHOWN:]] or list(card.prototypes)
        side, color = area.bottom() - top.bottom(), None if card.examples else theme.muted()
        for place, image in enumerate(images):
            tile = QRectF(area.left() + place * area.width() / _SHOWN, top.bottom(), side, side)
            painter.drawImage(tile, theme.ink_image(image, color))
        painter.restore()


class CardList(QListView):
    def __init__(self) -> None:
        super().__init__()
        self._cards = _Cards(self)
        self.setModel(self._cards)
        self.setItemDelegate(_Painter(self._cards, self))
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setObjectName("symbols")
        make_elastic(self, 4.2)
        describe(self, "Symbols")
        theme.follow(self, self._fill_the_width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fill_the_width()
        super().resizeEvent(event)

    def _fill_the_width(self) -> None:
        room = self.width() - theme.lines(1.5)
        columns = max(round(room / theme.lines(_SIZE[0])), 1)
        self.setGridSize(QSize(max(room // columns, 1), theme.lines(_SIZE[1])))

    @property
    def cards(self) -> list[Card]:
        return self._cards.cards

    @property
    def current(self) -> Card | None:
        index = self.currentIndex()
        return self.cards[index.row()] if index.isValid() else None

    def present(self, cards: list[Card], chosen: str | None) -> None:
        self._cards.beginResetModel()
        self._cards.cards = cards
        self._cards.endResetModel()
        place = next((i for i, card in enumerate(cards) if card.name == chosen), 0)
        self.setCurrentIndex(self._cards.index(place))
