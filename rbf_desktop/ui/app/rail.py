"""The rail of pages, and the two halves beside it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QButtonGroup,
    QFrame,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QStackedWidget,
    QToolButton,
    QWidget,
)

from rbf_desktop.ui.look.icons import give_icon
from rbf_desktop.ui.look.widgets import STRETCH, column, describe, holder, row


class PageEntry(NamedTuple):
    icon: str
    tip: str
    build: Callable[[], QWidget]
    is_wide: bool = False  # whether it takes the canvas's room too


def scrolling(widget: QWidget | None = None) -> QScrollArea:
    """Under a large zoom, a half scrolls, rather than make the window outgrow the screen."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if widget:
        area.setWidget(widget)
    return area


class Pages(QWidget):
    """A page is built when it is first shown, so that the window starts sooner."""

    def __init__(
        self, drawing: QWidget, entries: dict[str, PageEntry], extras: Sequence[QWidget]
    ) -> None:
        super().__init__()
        self.entries, self.current = entries, next(iter(entries))
        self.shows_canvas = self.shows_page = True
        self.areas = {name: scrolling() for name in entries}
        self.buttons: dict[str, QToolButton] = {}
        self.canvas_half, self._stack, group = (
            scrolling(drawing),
            QStackedWidget(),
            QButtonGroup(self),
        )
        for number, (name, entry) in enumerate(entries.items(), start=1):
            self._stack.addWidget(self.areas[name])
            choose = self.buttons[name] = QToolButton()
            choose.setText(name)
            choose.setCheckable(True)
            choose.setProperty("role", "page")
            choose.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            choose.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            choose.clicked.connect(partial(self.show_page, name))
            give_icon(choose, entry.icon, 1.5)
            describe(choose, name, f"{entry.tip} (Ctrl+{number})")
            group.addButton(choose)
        rail = holder(
            column(*self.buttons.values(), STRETCH, row(*extras, spacing=0), spacing=0.15), 0.25
        )
        rail.setObjectName("rail")
        self.splitter = QSplitter(childrenCollapsible=False)
        self.splitter.addWidget(self.canvas_half)
        self.splitter.addWidget(self._stack)
        self.splitter.setHandleWidth(2)
        self.splitter.setSizes([9_750, 10_250])
        self.setLayout(row(rail, (self.splitter, 1), spacing=0))

    def page(self, name: str) -> QWidget:
        page = self.areas[name].widget()
        if page is None:
            self.areas[name].setWidget(page := self.entries[name].build())
        return page

    def show_page(self, name: str) -> QWidget:
        page, self.current = self.page(name), name
        self._stack.setCurrentWidget(self.areas[name])
        self.buttons[name].setChecked(True)
        self.fold(shows_canvas=self.shows_canvas)
        page.setFocus()
        if not page.hasFocus():  # its first choice is disabled
            page.focusNextChild()
        return page

    def fold(self, *, shows_canvas: bool = True, shows_page: bool = True) -> None:
        """One of the two always shows."""
        is_wide = self.entries[self.current].is_wide
        self.shows_canvas, self.shows_page = shows_canvas or not shows_page, shows_page
        self.canvas_half.setVisible(self.shows_canvas and not (is_wide and shows_page))
        self._stack.setVisible(shows_page)

    def show_canvas(self) -> None:
        if self.entries[self.current].is_wide:
            self.show_page(next(iter(self.entries)))
        self.fold(shows_page=self.shows_page)
