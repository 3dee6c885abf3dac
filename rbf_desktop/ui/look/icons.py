"""Icons from Phosphor, by way of QtAwesome, in the theme's colors and sizes."""

from functools import cache

import qtawesome
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QAbstractButton, QPushButton

from rbf_desktop.ui.look import theme

_SHARPNESS = 2  # pixels for each one of the window, as dense screens need


@cache
def _icon(name: str, side: int, blank: int, color: str, disabled: str) -> QIcon:
    """Drawn once. QtAwesome's own icons are drawn by Python at every repaint."""
    icon = QIcon()
    for mode, shade in ((QIcon.Mode.Normal, color), (QIcon.Mode.Disabled, disabled)):
        pixmap = QPixmap(QSize(side + blank, side) * _SHARPNESS)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            area = QRect(0, 0, pixmap.height(), pixmap.height())
            qtawesome.icon(f"ph.{name}", color=shade).paint(painter, area)
        icon.addPixmap(pixmap, mode)
    return icon


def show_icon(button: QAbstractButton, name: str, lines: float = 1.1) -> None:
    color = theme.paper() if button.property("role") == "main" else theme.ink()
    side, blank = theme.lines(lines), theme.lines(0.2) if isinstance(button, QPushButton) else 0
    button.setIcon(_icon(name, side, blank, color.name(), theme.disabled().name()))
    button.setIconSize(QSize(side + blank, side))


def give_icon(button: QAbstractButton, name: str, lines: float = 1.1) -> None:
    theme.follow(button, lambda: show_icon(button, name, lines))
