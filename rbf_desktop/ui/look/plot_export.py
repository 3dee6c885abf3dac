"""Saving a plot as a picture, or its numbers as a table."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QRectF, QSize
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QToolButton, QWidget

from rbf_desktop.storage.export import write_csv
from rbf_desktop.storage.files import replacing
from rbf_desktop.ui.look import dialogs, theme
from rbf_desktop.ui.look.plots import Legend, draw_entry
from rbf_desktop.ui.look.widgets import tool

_SHARPNESS = 2  # pixels for each one of the window, enough for a report


def with_legend(plot: QWidget, legend: Legend) -> QPixmap:
    step = theme.lines(1.3)
    height = plot.height() + step * len(legend) + theme.gap() * bool(legend)
    picture = QPixmap(QSize(plot.width(), height) * _SHARPNESS)
    picture.setDevicePixelRatio(_SHARPNESS)
    picture.fill(theme.paper())
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        plot.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
        for place, entry in enumerate(legend):
            area = QRectF(step, plot.height() + place * step, plot.width() - 2 * step, step)
            draw_entry(painter, area, *entry)
    return picture


def export_buttons(
    plot: QWidget,
    stem: str,
    table: Callable[[], Iterable[Sequence[object]]],
    legend: Callable[[], Legend] = tuple,
) -> list[QToolButton]:
    def save_picture() -> None:
        if path := dialogs.choose_target(plot, "Save the plot", Path(f"{stem}.png")):
            buffer = QBuffer()
            with_legend(plot, legend()).save(buffer, "PNG")
            with dialogs.reporting(plot), replacing(path) as file:
                file.write(buffer.data().data())

    def save_numbers() -> None:
        if path := dialogs.choose_target(plot, "Save the plot's numbers", Path(f"{stem}.csv")):
            with dialogs.reporting(plot):
                write_csv(path, table())

    return [
        tool("image", "Save PNG", save_picture, "Save the plot as a PNG picture.", f"{stem}-png"),
        tool("table", "Save CSV", save_numbers, "Save the numbers as a CSV table.", f"{stem}-csv"),
    ]
