"""What the views of the Explain page share."""

from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from rbf_desktop.analysis.explanation import Explainer, Explanation
from rbf_desktop.model.reading import SymbolReading
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.ui.look import theme
from rbf_desktop.ui.look.painting import Painted, write
from rbf_desktop.ui.look.widgets import LEFT, describe, make_elastic


class Case(NamedTuple):
    """One symbol, explained."""

    symbol: SymbolReading
    explanation: Explanation
    evidence: Array


class View(Painted):
    hint = "Write something, and see why the network reads it so"

    def __init__(self, name: str) -> None:
        super().__init__()
        self.explainer: Explainer | None = None
        self.case: Case | None = None
        make_elastic(self, 14)
        describe(self, name)

    def present(self, explainer: Explainer, case: Case | None) -> None:
        self.explainer, self.case = explainer, case
        self.update()

    def inside(self) -> QRectF:
        margin = theme.lines(0.7)
        return QRectF(self.rect()).adjusted(margin, margin, -margin, -margin)

    def draw(self, painter: QPainter) -> None:
        self.draw_card(painter, "" if self.case else self.hint)
        if self.explainer and self.case:
            self.draw_case(painter, self.explainer, self.case)

    def draw_case(self, painter: QPainter, explainer: Explainer, case: Case) -> None:
        raise NotImplementedError


def take_top(area: QRectF, height: float) -> QRectF:
    """Cuts it off the area."""
    top = QRectF(area.left(), area.top(), area.width(), height)
    area.setTop(top.bottom())
    return top


def take_left(area: QRectF, width: float) -> QRectF:
    left = QRectF(area.left(), area.top(), width, area.height())
    area.setLeft(left.right())
    return left


def draw_title(painter: QPainter, area: QRectF, text: str) -> None:
    write(painter, take_top(area, theme.lines(1.4)), text, bold=True, align=LEFT)
