"""The first screen: a drawing and a page, and the network at work on them."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QImage, QMouseEvent, QPainter, QShowEvent, QTransform
from PySide6.QtWidgets import QWidget

from rbf_desktop import resources
from rbf_desktop.analysis.arithmetic import outcome
from rbf_desktop.ink.pieces import Strokes
from rbf_desktop.ink.strokes.stroke_ink import StrokeInk
from rbf_desktop.ink.symbols import DIGITS
from rbf_desktop.model.reading import Reading
from rbf_desktop.recognition.judge import Judge, built_in
from rbf_desktop.recognition.reader import Reader
from rbf_desktop.runtime.progress import Progress, Steps, drain
from rbf_desktop.storage.datasets.drawings import read_drawings
from rbf_desktop.ui.common.sheet import Sheet, drawing_sheet
from rbf_desktop.ui.common.worker import Worker
from rbf_desktop.ui.common.workspace import Workspace
from rbf_desktop.ui.look import theme
from rbf_desktop.ui.look.ink_painting import draw_row, round_pen, smooth_path
from rbf_desktop.ui.look.page_painting import draw_frame
from rbf_desktop.ui.look.painting import Painted, write
from rbf_desktop.ui.look.widgets import button, caption, column, describe, label, make_elastic, row

if TYPE_CHECKING:
    from rbf_desktop.ui.common.pictures import Shown

_NO_DIGITS = (
    "The open model reads your own symbols. To try these examples, choose "
    "Model ▸ Back to the Built-in Model."
)
_FRAME = 30  # milliseconds
_POINTS_PER_FRAME = 2
_PAGE_DELAY = 700  # milliseconds: the start must not wait for OpenCV


@cache
def _example() -> Sheet:
    return drawing_sheet(drain(read_drawings(resources.EXAMPLE_DRAWING)).strokes[0], 0.85)


class _Hand(QObject):
    """Writes the example, a few points at a time."""

    moved = Signal(object, bool)  # the strokes so far, and whether the pen has just been lifted

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.timer = QTimer(self, interval=_FRAME)
        self.timer.timeout.connect(self._move)
        self._stroke = self._points = 0

    def start(self) -> None:
        self._stroke = self._points = 0
        self.timer.start()

    def _move(self) -> None:
        strokes = _example().strokes
        self._points += _POINTS_PER_FRAME
        done, points = strokes[: self._stroke], strokes[self._stroke][: self._points]
        is_lifted = self._points >= len(strokes[self._stroke])
        if is_lifted:
            self._stroke, self._points = self._stroke + 1, 0
        if self._stroke == len(strokes):
            self.timer.stop()
        self.moved.emit((*done, points), is_lifted)


class _Card(Painted):
    clicked = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        make_elastic(self, 5)
        describe(self, name)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()

    def halves(self, share: float) -> tuple[QRectF, QRectF]:
        """What was written, and what was read."""
        margin, arrow = theme.lines(0.7), theme.lines(2)
        area = QRectF(self.rect()).adjusted(margin, margin, -margin, -margin)
        split = share * area.width()
        return area.adjusted(0, 0, split - area.width(), 0), area.adjusted(split + arrow, 0, 0, 0)

    def draw_arrow(self, painter: QPainter, left: QRectF, right: QRectF) -> None:
        write(painter, QRectF(left.topRight(), right.bottomLeft()), "→", 1.4, theme.disabled())


def _fitting(source: QRectF, area: QRectF) -> QTransform:
    scale = min(area.width() / source.width(), area.height() / source.height())
    shift = area.center() - source.center() * scale
    return QTransform(scale, 0, 0, scale, shift.x(), shift.y())


class SumCard(_Card):
    def __init__(self) -> None:
        super().__init__("An example drawing")
        self.reading = Reading()
        self._strokes: Strokes = ()
        self._reader: Reader | None = None
        self._ink = StrokeInk(())
        self.hand = _Hand(self)
        self.hand.moved.connect(self.show_strokes)

    def show_strokes(self, strokes: Strokes, is_lifted: bool = True) -> None:
        self._strokes = strokes
        if is_lifted:
            self._reader = self._reader or Reader(Judge(built_in(), ()))
            self._ink = StrokeInk(strokes, self._ink)
            self.reading = self._reader.read([self._ink])[0]
        self.update()

    def draw(self, painter: QPainter) -> None:
        self.draw_card(painter)
        left, right = self.halves(0.6)
        points = np.concatenate(_example().strokes)
        whole = QRectF(QPointF(*points.min(axis=0).tolist()), QPointF(*points.max(axis=0).tolist()))
        view = _fitting(whole, left.adjusted(theme.gap(), theme.lines(1.5), 0, 0))
        for stroke in self._strokes:
            painter.strokePath(
                view.map(smooth_path(stroke)), round_pen(theme.ink(), theme.lines(0.22))
            )
        for symbols in self.reading.rows:
            draw_row(painter, view, symbols, None, theme.lines(0.25))
        self.draw_arrow(painter, left, right)
        result, half = outcome(self.reading.text), right.height() / 2
        upper = QRectF(
            right.left(), right.top() + half - theme.lines(1.8), right.width(), theme.lines(1.8)
        )
        write(painter, upper, self.reading.text.replace("\n", " "), 1.6, bold=True)
        if result:
            write(
                painter, upper.translated(0, upper.height()), result.text, 1.6, theme.accent(), True
            )


def _read_page() -> Steps["Shown"]:
    yield Progress(0.0)
    from rbf_desktop.ui.common.pictures import open_album  # brings OpenCV

    return (yield from open_album([resources.EXAMPLE_PAGE], Reader(Judge(built_in(), ()))))[1]


class PageCard(_Card):
    def __init__(self) -> None:
        super().__init__("An example page")
        self.shown: Shown | None = None
        self.worker = Worker(self)
        self._note = "reading…"
        self.worker.failed.connect(self._give_up)
        self._picture = QImage(str(resources.EXAMPLE_PAGE))

    def read(self) -> None:
        if self.shown is None and not self.worker.busy:
            self.worker.start(_read_page(), self._receive)

    def _give_up(self, reason: str) -> None:
        self._note = reason
        self.update()

    def _receive(self, shown: "Shown") -> None:
        self.shown = shown
        self.update()

    def draw(self, painter: QPainter) -> None:
        self.draw_card(painter)
        left, right = self.halves(0.6)
        view = _fitting(QRectF(self._picture.rect()), left)
        area = view.mapRect(QRectF(self._picture.rect()))
        width = max(round(area.width() * self.devicePixelRatioF()), 1)
        smooth = Qt.TransformationMode.SmoothTransformation
        painter.drawImage(area, self._picture.scaledToWidth(width, smooth))
        self.draw_arrow(painter, left, right)
        if self.shown is None or not self.shown.reading.tables:
            write(painter, right, self._note, theme.SMALL, theme.muted())
            return
        for symbol in self.shown.reading.symbols:
            draw_frame(painter, view, symbol, selected=False)
        rows = self.shown.reading.tables[0].rows
        height = min(right.height() / len(rows), theme.lines(1.7))
        top, step = right.center().y() - height * len(rows) / 2, right.width() / len(rows[0])
        for line, cells in enumerate(rows):
            for place, cell in enumerate(cells):
                box = QRectF(right.left() + place * step, top + line * height, step, height)
                painter.setPen(theme.faint())
                painter.drawRect(box)
                color = theme.ink() if cell.sure else theme.contrast()
                write(painter, box, cell.text, min(height / theme.lines(), 1), color)


class Examples(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.sum, self.page = SumCard(), PageCard()
        self._own: Sheet | None = None  # the sheet as the hand last left it
        self.hand = _Hand(self)
        self.hand.moved.connect(self._write)
        self._later = QTimer(self, singleShot=True, interval=_PAGE_DELAY)
        self._later.timeout.connect(self.page.read)
        draw = button(
            "Try this sum",
            self.play,
            "Watch it being written on the canvas.",
            "example drawing",
            "play",
        )
        read = button(
            "Try this page", self.open_page, "Open it, to check its cells.", "example page", "play"
        )
        self.setFocusProxy(draw)
        self.sum.clicked.connect(self.play)
        self.page.clicked.connect(self.open_page)
        self._notice = label(_NO_DIGITS, wrap=True, role="strong")
        self._offers = self.sum, self.page, draw, read
        workspace.model_changed.connect(self._enable)
        self.setLayout(
            column(
                self._notice,
                (self.sum, 2),
                row((caption("It reads as you write, and works out a sum."), 1), draw),
                (self.page, 4),
                row((caption("A photo of a table becomes cells for a spreadsheet."), 1), read),
            )
        )

    def _enable(self) -> None:
        has_digits = set(DIGITS) <= set(self._workspace.recognizer.alphabet)
        self._notice.setHidden(has_digits)
        for offer in self._offers:
            offer.setEnabled(has_digits)

    def showEvent(self, event: QShowEvent) -> None:
        self._enable()
        if not self.sum.reading.rows:
            self.sum.hand.start()
        self._later.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._later.stop()
        if self.sum.hand.timer.isActive():
            self.sum.hand.timer.stop()
            self.sum.show_strokes(_example().strokes)

    def play(self) -> None:
        self._own = None
        self.hand.start()

    def _write(self, strokes: Strokes, is_lifted: bool) -> None:
        workspace, sheet = self._workspace, Sheet(_example().size, strokes)
        if self._own is None:
            workspace.show(sheet)
        elif workspace.sheet is self._own:
            workspace.continue_with(sheet, at_once=is_lifted)
        self._own = sheet
        if workspace.sheet is not sheet:  # the user has taken over
            self.hand.timer.stop()

    def open_page(self) -> None:
        self._workspace.open_pictures([resources.EXAMPLE_PAGE])
