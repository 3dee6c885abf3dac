"""A page in the canvas's place: to zoom, pan, select in, and drag a region on."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPen,
    QTransform,
    QWheelEvent,
)

from rbf_desktop.ink.pieces import Box
from rbf_desktop.ui.common import proofing
from rbf_desktop.ui.common.workspace import Workspace
from rbf_desktop.ui.look import theme
from rbf_desktop.ui.look.page_painting import draw_frame, rectangle, view_of
from rbf_desktop.ui.look.painting import Painted
from rbf_desktop.ui.look.widgets import describe

ZOOM_STEP = 1.25

_DEEPEST_ZOOM = 40.0
_TAP = 8.0  # pixels; a longer drag is a region
_SMALLEST_REGION = 4  # pixels of the picture
_WHEEL_NOTCH = 120
_MARGIN = 8
_OUTSIDE_THE_REGION = QColor(0, 0, 0, 90)
_TIP = (
    "Click a symbol, and type to correct it. Drag to read a region. "
    "The wheel zooms; the right button pans."
)


class PictureView(Painted):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.zoom = 1.0  # times the size that fits
        self._middle: QPointF | None = None
        self._pressed: QPointF | None = None
        self._pointer = QPointF()
        self._is_panning = False
        self._leaf: object = None
        self._followed: Box | None = None
        self._shrunk = (0, 0), QImage()
        self.setObjectName("picture")
        describe(self, "Picture")
        self.setAccessibleDescription(_TIP)
        self.setStatusTip(_TIP)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        workspace.reading_changed.connect(self._follow)

    def _page(self) -> QRectF:
        shown = self._workspace.shown
        return QRectF(0, 0, *(shown.size if shown else (1, 1)))

    def view(self) -> QTransform:
        page, turn = self._page(), self._workspace.reading.turn
        size = page.size().transposed() if turn % 180 else page.size()
        area = QRectF(self.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        fit = min(area.width() / size.width(), area.height() / size.height())
        middle = page.center() if self._middle is None else self._middle
        return view_of(middle, fit * self.zoom, turn, area)

    def _in_picture(self, place: QPointF) -> QPointF:
        return self.view().inverted()[0].map(place)

    def _pan(self, shift: QPointF) -> None:
        middle, page = self._in_picture(QRectF(self.rect()).center() - shift), self._page()
        inside = QPointF(
            min(max(middle.x(), 0), page.width()), min(max(middle.y(), 0), page.height())
        )
        self._middle = inside if self.zoom > 1 else None
        self.update()

    def zoom_by(self, factor: float, place: QPointF | None = None) -> None:
        """What is at `place` stays there."""
        place = QRectF(self.rect()).center() if place is None else place
        held = self._in_picture(place)
        self.zoom = min(max(self.zoom * factor, 1), _DEEPEST_ZOOM)
        self._pan(place - self.view().map(held))

    def fit(self) -> None:
        self.zoom_by(0)

    def _follow(self) -> None:
        album, symbol = self._workspace.sheet.album, self._workspace.selected
        if album is None:
            self._leaf = None
            return
        if album.look.leaf is not self._leaf:
            self._leaf = album.look.leaf
            self.fit()
        if symbol and symbol.box != self._followed:
            self._followed, area = symbol.box, QRectF(self.rect())
            if not area.contains(frame := self.view().mapRect(rectangle(symbol.box))):
                self._pan(area.center() - frame.center())
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / _WHEEL_NOTCH), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._pointer = event.position()
        with_shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self._is_panning = event.button() != Qt.MouseButton.LeftButton or with_shift

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and self._is_panning:
            self._pan(event.position() - self._pointer)
        self._pointer = event.position()
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        start, self._pressed = self._pressed, None
        self.update()
        if start is None or self._is_panning:
            return
        if (event.position() - start).manhattanLength() < _TAP:
            self._select_near(start)
            return
        dragged = QRectF(self._in_picture(start), self._in_picture(event.position()))
        region = dragged.normalized().intersected(self._page()).toRect()
        if min(region.width(), region.height()) >= _SMALLEST_REGION:
            left, top = region.left(), region.top()
            proofing.read_region(
                self._workspace, Box(left, top, left + region.width(), top + region.height())
            )

    def _select_near(self, place: QPointF) -> None:
        view = self.view()
        frames = [view.mapRect(rectangle(one.box)) for one in self._workspace.reading.symbols]
        hits = [
            i
            for i, frame in enumerate(frames)
            if frame.adjusted(-_TAP, -_TAP, _TAP, _TAP).contains(place)
        ]
        if hits:
            self._workspace.select(
                min(hits, key=lambda i: (frames[i].center() - place).manhattanLength())
            )

    def event(self, event: QEvent) -> bool:
        # Delete would otherwise clear the canvas.
        is_offer = event.type() == QEvent.Type.ShortcutOverride
        if (
            is_offer
            and isinstance(event, QKeyEvent)
            and proofing.is_proofing_key(self._workspace, event)
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        workspace = self._workspace
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if step and workspace.selected_index is not None:
            workspace.select(workspace.selected_index + step)
        elif proofing.is_proofing_key(workspace, event):
            proofing.press(workspace, event)
        else:
            super().keyPressEvent(event)

    def draw(self, painter: QPainter) -> None:
        workspace, shown = self._workspace, self._workspace.shown
        if shown is None or shown.preview is None:
            waiting = "Reading…" if workspace.pictures.busy else "This page was not read."
            self.draw_card(painter, str(shown.error) if shown else waiting)
            return
        self.draw_card(painter)
        painter.setClipRect(self.rect().adjusted(2, 2, -2, -2))
        view, area = self.view(), QRectF(self.rect())
        painter.setTransform(view)
        painter.drawImage(self._page(), self._sharpest(shown.preview, view))
        painter.resetTransform()
        selected = workspace.selected
        for symbol in workspace.reading.symbols:
            draw_frame(painter, view, symbol, symbol is selected)
        painter.setPen(QPen(theme.muted(), 1, Qt.PenStyle.DotLine))
        for box in workspace.reading.borders:
            painter.drawRect(view.mapRect(rectangle(box)))
        region = view.mapRect(rectangle(shown.look.region)) if shown.look.region else None
        if self._pressed is not None and not self._is_panning and self._pressed != self._pointer:
            region = QRectF(self._pressed, self._pointer).normalized()
        if region is not None:
            outside = QPainterPath()
            outside.addRect(area.united(region))
            outside.addRect(region)
            painter.fillPath(outside, _OUTSIDE_THE_REGION)

    def _sharpest(self, preview: QImage, view: QTransform) -> QImage:
        """The painter skips pixels when it shrinks by much, and thin strokes would vanish."""
        drawn = view.mapRect(self._page()).size() * self.devicePixelRatioF()
        step = int(max(preview.width(), preview.height()) / max(drawn.width(), drawn.height(), 1))
        if step < 2:
            return preview
        if self._shrunk[0] != (key := (preview.cacheKey(), step)):
            smooth = Qt.TransformationMode.SmoothTransformation
            self._shrunk = key, preview.scaledToWidth(max(preview.width() // step, 1), smooth)
        return self._shrunk[1]
