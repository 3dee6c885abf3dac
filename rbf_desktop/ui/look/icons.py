"""Icons from QtAwesome's Phosphor font, in the theme's colors and sizes."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontDatabase, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QAbstractButton, QPushButton

from rbf_desktop.ui.look import theme

_SHARPNESS = 2  # pixels for each one of the window, as dense screens need
_FILLED = 0.875  # of an icon's height


@cache
def _phosphor() -> tuple[str, dict[str, str]]:
    """The font's family, and each icon's code.

    Importing QtAwesome would slow the start by a fifth, and on Windows install a dozen fonts.
    """
    package = find_spec("qtawesome")
    assert package and package.origin, "QtAwesome is not installed"
    fonts = Path(package.origin).with_name("fonts")
    (font,), (codes,) = fonts.glob("phosphor*.ttf"), fonts.glob("phosphor*.json")
    families = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(font)))
    return families[0], json.loads(codes.read_bytes())


@cache
def _icon(name: str, side: int, blank: int, color: str, disabled: str) -> QIcon:
    family, codes = _phosphor()
    area = QRect(0, 0, side * _SHARPNESS, side * _SHARPNESS)
    font, icon = QFont(family), QIcon()
    font.setPixelSize(round(_FILLED * area.height()))
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    for mode, shade in ((QIcon.Mode.Normal, color), (QIcon.Mode.Disabled, disabled)):
        pixmap = QPixmap(QSize(side + blank, side) * _SHARPNESS)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setFont(font)
            painter.setPen(shade)
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
        icon.addPixmap(pixmap, mode)
    return icon


def show_icon(button: QAbstractButton, name: str, lines: float = 1.1) -> None:
    color = theme.paper() if button.property("role") == "main" else theme.ink()
    side, blank = theme.lines(lines), theme.lines(0.2) if isinstance(button, QPushButton) else 0
    button.setIcon(_icon(name, side, blank, color.name(), theme.disabled().name()))
    button.setIconSize(QSize(side + blank, side))


def give_icon(button: QAbstractButton, name: str, lines: float = 1.1) -> None:
    theme.follow(button, lambda: show_icon(button, name, lines))
