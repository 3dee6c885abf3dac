"""The selected symbol's 28×28 image, and the network's outputs as bars."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from rbf_desktop.ink.symbols import SIGNS
from rbf_desktop.model.alphabet import Alphabet
from rbf_desktop.model.reading import SymbolReading
from rbf_desktop.ui.common import theme
from rbf_desktop.ui.common.widgets import CENTER, Painted, describe

_MOST_BARS = 26
_SIGN_WIDTH = 0.55  # of a digit's bar
_HIGHEST = 1.15


class OutputsView(Painted):
    def __init__(self) -> None:
        super().__init__()
        self.symbol: SymbolReading | None = None
        self._alphabet: Alphabet = ()
        line = self.fontMetrics().height()
        self.setFixedHeight(7 * line)
        self.setMinimumWidth(28 * line)
        describe(
            self, "Image and outputs", "What the network sees, and its output for each symbol."
        )

    def present(self, alphabet: Alphabet, symbol: SymbolReading | None) -> None:
        if symbol and len(symbol.outputs) != len(alphabet):  # a page that awaits the new model
            symbol = None
        self._alphabet, self.symbol = alphabet, symbol
        pairs = (
            ((alphabet[index], symbol.outputs[index]) for index in self._shown()) if symbol else ()
        )
        self.setAccessibleDescription(", ".join(f"{name}: {value:.2f}" for name, value in pairs))
        self.update()

    def _shown(self) -> list[int]:
        """Of a large alphabet, the symbols with the largest outputs."""
        places = list(range(len(self._alphabet)))
        if symbol := self.symbol:
            places.sort(key=lambda i: (self._alphabet[i] != symbol.symbol, -symbol.outputs[i]))
        return sorted(places[:_MOST_BARS])

    def draw(self, painter: QPainter) -> None:
        line = self.fontMetrics().height()
        side = self.height() - line
        image, bars = QRectF(0, 0, side, side), QRectF(side + 8, 0, self.width() - side - 8, side)
        painter.setFont(theme.font(0.9))
        painter.setPen(theme.muted())
        count = len(self._alphabet)
        about = (
            "output for each symbol" if count <= _MOST_BARS else f"the largest of {count} outputs"
        )
        for area, text in ((image, "28×28 input"), (bars, about)):
            self.draw_card(painter, area=area)
            painter.drawText(QRectF(area.left(), side, area.width(), line), CENTER, text)
        if self.symbol:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
            painter.drawImage(image.adjusted(4, 4, -4, -4), theme.ink_image(self.symbol.image))
        self._draw_bars(painter, bars.adjusted(6, 2, -6, -2), line)

    def _draw_bars(self, painter: QPainter, area: QRectF, line: int) -> None:
        shown = self._shown()
        widths = [
            _SIGN_WIDTH if self._alphabet[i] in SIGNS else min(len(self._alphabet[i]), 3) ** 0.7
            for i in shown
        ]
        unit, floor, left = area.width() / sum(widths), area.bottom() - 1.3 * line, area.left()
        muted, faint = theme.muted(), theme.faint()
        plain, bold, small = theme.font(), theme.font(bold=True), theme.font(0.75)
        for index, share in zip(shown, widths, strict=True):
            name, width = self._alphabet[index], share * unit
            wins = self.symbol is not None and name == self.symbol.symbol
            painter.setPen(theme.ink() if wins else muted)
            painter.setFont(bold if wins else plain)
            painter.drawText(QRectF(left - 2, area.bottom() - line, width + 4, line), CENTER, name)
            painter.fillRect(QRectF(left + 2, floor, width - 4, 1), faint)
            if self.symbol:
                output = self.symbol.outputs[index]
                height = (
                    min(max(output, -0.1), _HIGHEST) / _HIGHEST * (floor - area.top() - 0.8 * line)
                )
                bar = QRectF(left + 2, floor, width - 4, -height).normalized()
                painter.fillRect(bar, theme.ACCENT if wins else muted)
                if name not in SIGNS or abs(output) >= 0.1:
                    painter.setFont(small)
                    text = f"{output:z.2f}".replace("0.", ".", 1 if abs(output) < 1 else 0)
                    painter.drawText(
                        QRectF(left - line, bar.top() - 0.8 * line, width + 2 * line, 0.8 * line),
                        CENTER,
                        text,
                    )
            left += width
