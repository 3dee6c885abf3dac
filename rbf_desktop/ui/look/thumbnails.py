"""Many small images in a grid."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QListView, QWidget

from rbf_desktop.runtime.arrays import Array
from rbf_desktop.ui.look import theme
from rbf_desktop.ui.look.widgets import CENTER, Index, describe, make_elastic

_SIDE = 2.4  # lines


class _Images(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.images: Sequence[Array] | Array = ()
        self.texts: Sequence[str] = ()
        self.cell = QSize()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.images)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DecorationRole:
            smooth = Qt.TransformationMode.SmoothTransformation
            image = theme.ink_image(self.images[index.row()]).scaledToWidth(
                theme.lines(2 * _SIDE), smooth
            )
            return QIcon(QPixmap.fromImage(image))
        if role == Qt.ItemDataRole.SizeHintRole:
            return self.cell
        if role == Qt.ItemDataRole.AccessibleTextRole and not self.texts:
            return f"example {index.row() + 1}"
        return (
            self.texts[index.row()] if role == Qt.ItemDataRole.DisplayRole and self.texts else None
        )


class Thumbnails(QListView):
    """A grid of 28×28 images, however many, with a hint while it is empty."""

    def __init__(self, name: str, hint: str, width: float = 3.0) -> None:
        super().__init__()
        self._hint = hint
        self._images = _Images(self)
        self.setModel(self._images)
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setUniformItemSizes(True)
        self._width = width
        theme.follow(self, self._resize)
        make_elastic(self, 4)
        describe(self, name)

    def _resize(self) -> None:
        self.setIconSize(QSize(theme.lines(_SIDE), theme.lines(_SIDE)))
        self._images.cell = QSize(theme.lines(self._width), theme.lines(_SIDE + 1.3))
        self.setGridSize(self._images.cell)
        self.setFont(theme.font(theme.SMALL))

    def set_hint(self, hint: str) -> None:
        self._hint = hint
        self.viewport().update()

    def show_images(self, images: Sequence[Array] | Array, texts: Sequence[str] = ()) -> None:
        self._images.beginResetModel()
        self._images.images, self._images.texts = images, texts
        self._images.endResetModel()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not len(self._images.images):
            with QPainter(self.viewport()) as painter:
                painter.setPen(theme.muted())
                area = self.viewport().rect().adjusted(12, 0, -12, 0)
                painter.drawText(area, CENTER | Qt.TextFlag.TextWordWrap, self._hint)
