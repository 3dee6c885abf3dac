"""The ink that decided, and the prototypes that the drawing resembles."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen, QTransform

from rbf_desktop.analysis.explanation import PROTOTYPES, Explainer, Explanation, Prototype
from rbf_desktop.analysis.reasons import called
from rbf_desktop.ink.image import SIDE
from rbf_desktop.ink.symbols import UNKNOWN
from rbf_desktop.ui.explain.view import Case, View, draw_title, take_left, take_top
from rbf_desktop.ui.look import theme
from rbf_desktop.ui.look.ink_painting import (
    evidence_brush,
    evidence_colors,
    evidence_image,
    image_area,
    round_pen,
    smooth_path,
)
from rbf_desktop.ui.look.painting import paragraph, square_in, write
from rbf_desktop.ui.look.widgets import LEFT, as_markup

_TIP = (
    "A prototype is the mean of some training samples. Blue ones vote for the answer, and orange "
    "ones for the runner-up. Training adds varied copies of your examples, and as “no symbol” "
    "it adds pairs, parts, print and scribbles."
)
_WORTH_A_MARK = 0.04  # of the lead
_NO_VOTE = 0.2  # an output


class Resemblance(View):
    def __init__(self) -> None:
        super().__init__("The ink that decided, and the prototypes")
        self.setToolTip(as_markup(_TIP))

    def draw_case(self, painter: QPainter, explainer: Explainer, case: Case) -> None:
        area = self.inside()
        lower = min(0.56 * area.height(), area.width() / PROTOTYPES + theme.lines(8))
        self._draw_ink(painter, take_top(area, area.height() - lower), explainer, case)
        draw_title(painter, area, "Which prototypes it resembles")
        tiles = take_top(area, area.height() - theme.lines(3.4))
        width = tiles.width() / PROTOTYPES
        for prototype in case.explanation.prototypes:
            _draw_prototype(
                painter, take_left(tiles, width), explainer, case.explanation, prototype
            )
        _draw_sum(painter, area, explainer, case.explanation)

    def _draw_ink(self, painter: QPainter, area: QRectF, explainer: Explainer, case: Case) -> None:
        draw_title(painter, area, "Which ink decided")
        picture = square_in(take_left(area, min(area.height(), area.width() / 2)))
        symbol, explanation = case.symbol, case.explanation
        if symbol.strokes:
            whole = image_area(symbol, QTransform())
            scale = picture.width() / whole.width()
            corner = picture.topLeft() - whole.topLeft() * scale
            view = QTransform(scale, 0, 0, scale, corner.x(), corner.y())
            brush = evidence_brush(evidence_image(case.evidence), picture)
            painter.save()
            painter.setClipRect(picture)
            for stroke in symbol.strokes:
                painter.strokePath(
                    view.map(smooth_path(stroke)), round_pen(brush, picture.width() / 16)
                )
            painter.restore()
        else:
            paper, cover = theme.rgb(theme.paper()), symbol.image[..., None] / 255
            painter.drawImage(
                picture, theme.color_image(paper + cover * (evidence_colors(case.evidence) - paper))
            )
        take_left(area, theme.lines())
        take_top(area, max(area.height() - theme.lines(7.5), 0) / 2)
        on_ink = case.evidence * (symbol.image > 127)
        for sign, color, place in (
            (1, theme.accent(), explanation.answer),
            (-1, theme.contrast(), explanation.runner_up),
        ):
            line, name = take_top(area, theme.lines(1.6)), called(explainer.classes[place])
            strongest = float((sign * on_ink).max())
            _draw_badge(painter, take_left(line, theme.lines(1.4)).center(), sign, color)
            take_left(line, theme.gap())
            is_worth_it = strongest > _WORTH_A_MARK
            write(painter, line, _speaking(name, sign, is_worth_it), align=LEFT)
            if is_worth_it:
                y, x = divmod(int((sign * on_ink).argmax()), SIDE)
                spot = picture.topLeft() + QPointF(x + 0.5, y + 0.5) * (picture.width() / SIDE)
                _draw_badge(painter, spot, sign, color)
        about = "Rub out such ink, and that symbol loses ground. Gray ink matters little."
        paragraph(painter, take_top(area, min(area.height(), theme.lines(3.4))), about)


def _speaking(name: str, sign: int, is_any: bool) -> str:
    side = "against it" if sign < 0 and name == called(UNKNOWN) else f"for {name}"
    return f"ink that speaks {side}" if is_any else f"no ink speaks {side}"


def _draw_badge(painter: QPainter, spot: QPointF, sign: int, color: QColor) -> None:
    radius = theme.lines(0.55)
    painter.setPen(QPen(theme.paper(), 1.5))
    painter.setBrush(color)
    painter.drawEllipse(spot, radius, radius)
    area = QRectF(spot.x() - radius, spot.y() - radius, 2 * radius, 2 * radius)
    write(painter, area, "+" if sign > 0 else "−", theme.SMALL, theme.paper(), bold=True)


def _color(prototype: Prototype, explanation: Explanation) -> QColor:
    vote = int(prototype.outputs.argmax())
    colors = {explanation.runner_up: theme.contrast(), explanation.answer: theme.accent()}
    return colors.get(vote, theme.muted())


def _draw_prototype(
    painter: QPainter,
    area: QRectF,
    explainer: Explainer,
    explanation: Explanation,
    prototype: Prototype,
) -> None:
    is_lesson = prototype.unit >= explainer.first_lesson
    share = f"yours {prototype.share:.0%}" if is_lesson else f"{prototype.share:.0%}"
    color, vote = _color(prototype, explanation), int(prototype.outputs.argmax())
    area = area.adjusted(2, 0, -2, 0)
    picture = square_in(take_top(area, min(area.height() - theme.lines(2.5), area.width())))
    painter.drawImage(picture, theme.ink_image(explainer.images[prototype.unit]))
    painter.setPen(QPen(color, 1 + 4 * prototype.share))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(picture.adjusted(1, 1, -1, -1), theme.lines(0.4), theme.lines(0.4))
    write(painter, take_top(area, theme.lines(1.35)), share, theme.LEAD, bold=True)
    name = explainer.classes[vote]
    has_voted = prototype.outputs[vote] > _NO_VOTE and name != UNKNOWN
    write(
        painter,
        take_top(area, theme.lines()),
        f"votes {name}" if has_voted else "no symbol",
        theme.SMALL,
        color,
    )


def _draw_sum(
    painter: QPainter, area: QRectF, explainer: Explainer, explanation: Explanation
) -> None:
    """The shares side by side, and then what they leave unexplained."""
    take_top(area, theme.lines(0.3))
    bar = take_top(area, theme.lines(0.7))
    explained = bar.width() * (1 - explanation.unexplained)
    for prototype in explanation.prototypes:
        part = take_left(bar, explained * prototype.share)
        painter.fillRect(part.adjusted(0, 0, -2, 0), _color(prototype, explanation))
    painter.fillRect(bar, QBrush(theme.muted(), Qt.BrushStyle.BDiagPattern))
    answer = explanation.answer
    paragraph(
        painter,
        area,
        f"For {called(explainer.classes[answer])} they predict {explanation.votes[answer]:z.2f}, "
        f"and the network gives {explanation.outputs[answer]:z.2f}. "
        f"The difference, {explanation.unexplained:.0%}, is left unexplained.",
    )
