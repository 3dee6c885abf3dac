"""The selected symbol's 28×28 image, and the network's outputs as bars over keys that teach."""

from functools import partial

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QToolButton

from rbf_desktop.ink.symbols import SIGNS, UNKNOWN
from rbf_desktop.model.alphabet import Alphabet, spoken
from rbf_desktop.model.reading import SymbolReading
from rbf_desktop.ui.look import theme
from rbf_desktop.ui.look.painting import Painted, write
from rbf_desktop.ui.look.widgets import CENTER, describe, literal

_MOST_KEYS = 28
_SIGN_WIDTH, _LONGEST_NAME = 0.72, 3.2  # of a digit's key
_KEY_WIDTHS = 0.95, 2.6  # lines, of a digit's key
_HEIGHT, _KEY_HEIGHT, _IMAGE = 6.2, 1.4, 3.6  # lines
_HIGHEST = 1.15


class OutputsView(Painted):
    taught = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.symbol: SymbolReading | None = None
        self.shown: list[int] = []  # places in the alphabet
        self._alphabet: Alphabet = ()
        self._names: list[str] = []  # on the keys, with UNKNOWN last
        self.keys = [QToolButton(self) for _ in range(_MOST_KEYS)]
        for place, key in enumerate(self.keys):
            key.setProperty("role", "key")
            key.setCheckable(True)
            key.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keyboard has these keys itself
            key.clicked.connect(partial(self._teach, place))
            describe(key, "Teach")
        describe(
            self, "Image and outputs", "What the network sees, and its output for each symbol."
        )
        theme.follow(self, self._resize)

    def _resize(self) -> None:
        self.setFixedHeight(theme.lines(_HEIGHT))
        self.setMinimumWidth(theme.lines(19))
        self._names = []
        self.present(self._alphabet, self.symbol)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._resize()

    def _teach(self, place: int) -> None:
        self.taught.emit(self._names[place])
        self.present(self._alphabet, self.symbol)

    def present(self, alphabet: Alphabet, symbol: SymbolReading | None) -> None:
        if symbol and len(symbol.outputs) != len(alphabet):  # a page that awaits the new model
            symbol = None
        self._alphabet, self.symbol = alphabet, symbol
        self.shown = self._with_room()
        if (names := [*(alphabet[index] for index in self.shown), UNKNOWN]) != self._names:
            self._names = names
            self._place_keys()
        for key, name in zip(self.keys, names, strict=False):
            key.setEnabled(symbol is not None)
            key.setChecked(symbol is not None and name == symbol.symbol)
        pairs = ((alphabet[i], symbol.outputs[i]) for i in self.shown) if symbol else ()
        self.setAccessibleDescription(", ".join(f"{name}: {value:.2f}" for name, value in pairs))
        self.update()

    def _keys_area(self) -> QRectF:
        margin, height = theme.lines(0.3), theme.lines(_KEY_HEIGHT)
        left = theme.lines(_IMAGE) + 2 * margin
        return QRectF(left, self.height() - height - margin, self.width() - left - margin, height)

    def _with_room(self) -> list[int]:
        """Of a large alphabet, the symbols with the largest outputs."""
        places = list(range(len(self._alphabet)))
        if symbol := self.symbol:
            places.sort(key=lambda i: (self._alphabet[i] != symbol.symbol, -symbol.outputs[i]))
        room, shown = self._keys_area().width() / theme.lines(_KEY_WIDTHS[0]) - _SIGN_WIDTH, []
        for index in places[: _MOST_KEYS - 1]:
            room -= _share(self._alphabet[index])
            if room >= 0:
                shown.append(index)
        return sorted(shown)

    def _place_keys(self) -> None:
        area, shares = self._keys_area(), list(map(_share, self._names))
        unit, left = min(area.width() / sum(shares), theme.lines(_KEY_WIDTHS[1])), area.left()
        for key, name, share in zip(self.keys, self._names, shares, strict=False):
            key.setGeometry(QRectF(left, area.top(), share * unit - 1, area.height()).toRect())
            elided = key.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, key.width())
            key.setText(literal(elided if len(name) > 2 else name))
            key.setObjectName(f"teach{name}")
            what = spoken(name)
            describe(key, f"Teach {what}", f"Teach the network that the selected ink is {what}.")
            left += share * unit
        for place, key in enumerate(self.keys):
            key.setVisible(place < len(self._names))
            key.setEnabled(False)
            key.setObjectName(key.objectName() if place < len(self._names) else "")

    def draw(self, painter: QPainter) -> None:
        self.draw_card(painter)
        margin, side, keys = theme.lines(0.3), theme.lines(_IMAGE), self._keys_area()
        image = QRectF(margin, (keys.top() - side + margin) / 2, side, side)
        write(
            painter, QRectF(margin, keys.top(), side, keys.height()), "it sees", 0.8, theme.muted()
        )
        painter.setPen(theme.faint())
        painter.drawRect(image)
        bars = QRectF(keys.left(), margin, keys.width(), keys.top() - 2 * margin)
        if self.symbol is None:
            write(painter, bars, "Each symbol's output will rise here", theme.SMALL, theme.muted())
            return
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.drawImage(image.adjusted(1, 1, -1, -1), theme.ink_image(self.symbol.image))
        self._draw_bars(painter, bars, self.symbol)

    def _draw_bars(self, painter: QPainter, area: QRectF, symbol: SymbolReading) -> None:
        line, accent, muted = theme.lines(), theme.accent(), theme.disabled()
        floor = area.bottom() - 0.2 * line
        painter.setFont(theme.font(0.75))
        painter.setPen(theme.muted())
        outputs = [*(symbol.outputs[index] for index in self.shown), symbol.no_symbol]
        for key, name, output in zip(self.keys, self._names, outputs, strict=False):
            wins = name == symbol.symbol
            height = (
                min(max(output, -0.08), _HIGHEST) / _HIGHEST * (floor - area.top() - 0.8 * line)
            )
            bar = QRectF(key.x() + 2, floor, key.width() - 4, -height).normalized()
            painter.fillRect(bar.adjusted(0, 0, 0, 1), accent if wins else muted)
            if output >= 0.05:
                text = f"{output:.2f}".removeprefix("0")
                above = QRectF(
                    bar.center().x() - line, bar.top() - 0.8 * line, 2 * line, 0.8 * line
                )
                painter.drawText(above, CENTER, text)
        if len(self.shown) < len(self._alphabet):
            about = f"{len(self.shown)} largest of {len(self._alphabet)}"
            painter.drawText(area, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop, about)


def _share(name: str) -> float:
    if name in (*SIGNS, UNKNOWN):
        return _SIGN_WIDTH
    return min(max(0.45 + 0.52 * len(name), 1 if name.isascii() else 1.2), _LONGEST_NAME)
