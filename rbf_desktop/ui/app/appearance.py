"""The user's choice of colors and zoom."""

from functools import partial

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from rbf_desktop.ui.look import theme
from rbf_desktop.ui.look.widgets import tool

_ZOOMS = (0.8, 0.9, 1.0, 1.15, 1.3, 1.4, 1.5, 1.75, 2.0, 2.5)
_LEAST_ROOM = 56, 30  # lines that the window needs


class Appearance(QObject):
    noticed = Signal(str)

    def __init__(self, settings: QSettings, parent: QWidget) -> None:
        super().__init__(parent)
        self._settings, self._window = settings, parent
        scheme, zoom = str(settings.value("scheme")), str(settings.value("zoom"))
        self.scheme = scheme if scheme in theme.SCHEMES else theme.SYSTEM
        self.zoom = next((one for one in _ZOOMS if str(one) == zoom), 1.0)
        self._apply()
        if not self._fits(self.zoom):  # it was chosen on a larger screen
            self.zoom = 1.0
            self._apply()
        self.menu, self._choices = QMenu("&Colors", parent), QActionGroup(self)
        for scheme, text in zip(theme.SCHEMES, ("As the &System", "&Light", "&Dark"), strict=True):
            action = self._choices.addAction(
                self.menu.addAction(text, partial(self.choose, scheme))
            )
            action.setCheckable(True)
            action.setChecked(scheme == self.scheme)
        self.switch = tool(
            "circle-half", "Light or dark", self.toggle, "Switch between light and dark.", "scheme"
        )
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)

    def _apply(self) -> None:
        theme.apply(self.scheme, self.zoom)

    def _fits(self, zoom: float) -> bool:
        room = self._window.screen().size().expandedTo(self._window.size())
        width, height = (theme.lines(count * zoom / self.zoom) for count in _LEAST_ROOM)
        return zoom <= 1 or (width <= room.width() and height <= room.height())

    def choose(self, scheme: str) -> None:
        self.scheme = scheme
        self._choices.actions()[theme.SCHEMES.index(scheme)].setChecked(True)
        self._settings.setValue("scheme", scheme)
        self._apply()

    def toggle(self) -> None:
        self.choose(theme.LIGHT if theme.is_dark() else theme.DARK)

    def step_zoom(self, step: int) -> None:
        """No step goes back to the usual size."""
        place = min(max(_ZOOMS.index(self.zoom) + step, 0), len(_ZOOMS) - 1)
        if step > 0 and not self._fits(_ZOOMS[place]):
            self.noticed.emit("Any larger would not fit on this screen.")
            return
        self.zoom = _ZOOMS[place] if step else 1.0
        self._settings.setValue("zoom", str(self.zoom))
        self._apply()
