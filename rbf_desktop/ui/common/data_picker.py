"""Choosing the data to train or evaluate on, with a preview of the user's own."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton, QSizePolicy, QWidget

from rbf_desktop.ink.strokes.render import render
from rbf_desktop.model.alphabet import Alphabet
from rbf_desktop.recognition.orientation import WrongWayRound, load_upright
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.runtime.progress import Steps
from rbf_desktop.storage.datasets.dataset import DataSet, Images, Part
from rbf_desktop.storage.datasets.sources import BUILTIN, Source, load
from rbf_desktop.ui.common.worker import Worker
from rbf_desktop.ui.look import dialogs, theme
from rbf_desktop.ui.look.painting import Painted, write
from rbf_desktop.ui.look.widgets import Bar, button, choice, describe, label, row, shrinkable
from rbf_desktop.ui.look.widgets import column as stack

_KINDS = "Data sets (*ubyte *.gz *.csv *.tsv *.npz *.jsonl)"
_EXAMPLES = 2
_MOST_SHOWN = 10


class _Preview(Painted):
    """For the first symbols, a few examples and how many there are."""

    def __init__(self) -> None:
        super().__init__()
        self.counts = [0]
        self._names: Alphabet = ()
        self._examples: list[Array] = []
        theme.follow(self, lambda: self.setFixedHeight(theme.lines(3.2)))
        describe(self, "Preview of the data")

    def show_data(self, data: DataSet) -> None:
        self.counts = data.counts().tolist()
        self._names = data.alphabet
        self._examples = [_examples(data, label) for label in range(len(self._names))[:_MOST_SHOWN]]
        self.setAccessibleDescription(
            ", ".join(f"{d}: {n}" for d, n in zip(self._names, self.counts, strict=True))
        )
        self.update()

    def draw(self, painter: QPainter) -> None:
        self.draw_card(painter)
        width = (self.width() - 8) / max(len(self._examples), 1)
        side = min(theme.lines(1.7), width / _EXAMPLES)
        for digit, images in enumerate(self._examples):
            left = 4 + digit * width
            for place, image in enumerate(images):
                start = left + width / 2 + (place - len(images) / 2) * side
                painter.drawImage(QRectF(start, 4, side, side), theme.ink_image(image))
            text = f"{self._names[digit]}: {self.counts[digit]:,}"
            write(painter, QRectF(left, theme.lines(2), width - 2, theme.lines()), text, 0.8)


def _examples(data: DataSet, label: int) -> Array:
    if isinstance(data, Images):
        return np.asarray(data.images[np.flatnonzero(data.labels == label)[:_EXAMPLES]])
    alone = [
        strokes
        for strokes, text in zip(data.strokes, data.texts, strict=True)
        if list(text) == [data.alphabet[label]]
    ]
    return render(alone[:_EXAMPLES]) if alone else np.empty(0)


def _load_either_way(path: Path, part: Part, transpose: bool) -> Steps[tuple[DataSet, bool]]:
    """The data with its digits upright, and whether it was transposed for that."""
    try:
        return (yield from load_upright(path, part, transpose)), transpose
    except WrongWayRound:
        return (yield from load(path, part, not transpose)), not transpose


class DataPicker(QWidget):
    """The preview, which is this widget, goes below `controls`."""

    changed = Signal()

    def __init__(self, part: Part, bundled: str) -> None:
        super().__init__()
        self._part: Part = part
        self._own: DataSet | None = None
        self._origin: tuple[Path, bool] | None = None
        self.worker = Worker(self)
        self.which = choice("Data", "The samples to use.", {bundled: "bundled"})
        self._bundled = bundled
        shrinkable(self.which, 5)
        self._browse = QPushButton("Your data")
        describe(
            self._browse, "Your data", "IDX, CSV, .npz, drawings, or a folder for each symbol."
        )
        self._browse.setProperty("role", "menu")
        menu = QMenu(self._browse)
        menu.addAction("From a file…", self._choose_file)
        menu.addAction("From a folder…", self._choose_folder)
        self._browse.setMenu(menu)
        self.controls = row(label("Data"), (self.which, 1), self._browse)

        self.summary = label()
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.transpose = QCheckBox("Transpose")
        describe(self.transpose, "Transpose", "Swap rows and columns. EMNIST needs this.")
        self.preview = _Preview()
        self._bar = Bar("Loading progress")
        self._stop = button("Stop loading", self.worker.cancel)
        top = row((self.summary, 1), (self._bar, 1), self._stop, self.transpose)
        self.setLayout(stack(top, self.preview))
        self.hide()

        self.which.currentIndexChanged.connect(self._refresh)
        self.transpose.clicked.connect(self._reload)
        self.worker.changed.connect(self._refresh)
        self.worker.progressed.connect(self._bar.report)
        self.worker.failed.connect(lambda reason: dialogs.warn(self, reason))

    def sources(self) -> list[Source]:
        which = self.which.currentData()
        own: list[Source] = [self._own] if self._own and which != "bundled" else []
        return own if which == "own" else [BUILTIN, *own]

    def _choose_file(self) -> None:
        if path := dialogs.choose_file(self, "Choose a data set", _KINDS):
            self.load(path)

    def _choose_folder(self) -> None:
        if path := dialogs.choose_folder(self, "Choose the folder of a data set"):
            self.load(path)

    def _reload(self, transpose: bool) -> None:
        if self._origin:
            self.load(self._origin[0], transpose)

    def load(self, path: Path, transpose: bool = False) -> None:
        def loaded(outcome: tuple[DataSet, bool]) -> None:
            data, transposed = outcome
            if transposed != transpose:
                state = "on" if transposed else "off"
                note = f"The digits of {data.name} read well only with Transpose {state}."
                dialogs.inform(self, note, f"It is {state} now.")
            self._own, self._origin = data, (path, transposed)
            self.preview.show_data(data)
            self.summary.setText(
                f"{data.name}: {sum(self.preview.counts):,} samples of {len(data.alphabet)} symbols"
            )
            if self.which.count() == 1:
                self.which.addItem("Your data alone", "own")
                self.which.addItem(f"{self._bundled} and yours", "both")
            self.which.setCurrentIndex(self.which.currentIndex() or 1)
            self._refresh()

        self._bar.report(0, "reading data")
        self.worker.start(_load_either_way(path, self._part, transpose), loaded)

    def _refresh(self) -> None:
        busy = self.worker.busy
        self.setVisible(busy or self.which.currentData() != "bundled")
        for widget in (self._bar, self._stop):
            widget.setVisible(busy)
        for other in (self.summary, self.transpose):
            other.setVisible(not busy)
        self.transpose.setChecked(bool(self._origin and self._origin[1]))
        self.changed.emit()
