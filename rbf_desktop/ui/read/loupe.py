"""The selected symbol, enlarged among its neighbours."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from rbf_desktop.ui.common.workspace import Workspace
from rbf_desktop.ui.look import theme
from rbf_desktop.ui.look.page_painting import draw_frame, rectangle, view_of
from rbf_desktop.ui.look.painting import Painted
from rbf_desktop.ui.look.widgets import describe

_FILLED = 0.55  # of the height, by the row's symbols


class Loupe(Painted):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        theme.follow(self, lambda: self.setFixedHeight(theme.lines(5.5)))
        describe(self, "The selected symbol, enlarged")
        workspace.reading_changed.connect(self.update)

    def draw(self, painter: QPainter) -> None:
        reading, shown, symbol = (
            self._workspace.reading,
            self._workspace.shown,
            self._workspace.selected,
        )
        self.draw_card(painter)
        if shown is None or shown.preview is None or symbol is None:
            return
        row = next(row for row in reading.rows if any(one is symbol for one in row))
        heights = sorted(one.box.width if reading.turn % 180 else one.box.height for one in row)
        height = max(heights[len(heights) * 3 // 4], symbol.box.height, symbol.box.width / 3, 1)
        area = QRectF(self.rect()).adjusted(2, 2, -2, -2)
        view = view_of(
            rectangle(symbol.box).center(), _FILLED * area.height() / height, reading.turn, area
        )
        painter.setClipRect(area)
        painter.setTransform(view)
        painter.drawImage(QRectF(0, 0, *shown.size), shown.preview)
        painter.resetTransform()
        draw_frame(painter, view, symbol, selected=True)
