"""The latest few pages that were read. Others are read in the background when they are wanted."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from rbf_desktop.recognition.pictures.album import Album, Look
from rbf_desktop.recognition.reader import Reader
from rbf_desktop.ui.common.worker import Worker

if TYPE_CHECKING:
    from rbf_desktop.ui.common.pictures import Shown

_REMEMBERED_PAGES = 4


class Shelf(QObject):
    received = Signal()  # a page that was asked for

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self.known: dict[Look, Shown] = {}

    def open(
        self, source: Sequence[Path] | QImage, reader: Reader, done: Callable[[Album], None]
    ) -> None:
        # Imported here because OpenCV and Pillow would slow down every start.
        from rbf_desktop.ui.common.pictures import open_album

        def receive(opened: "tuple[Album, Shown]") -> None:
            self._keep(opened[1])
            done(opened[0])

        self.worker.start(open_album(source, reader), receive)

    def page(self, look: Look, reader: Reader) -> "Shown | None":
        """What is known of it so far, which may be another reader's reading."""
        from rbf_desktop.ui.common.pictures import read_look

        shown = self.known.get(look)
        if shown and shown.reader is not reader and shown.is_small:
            shown = self.known[look] = shown.read_with(reader)
        if shown is None or shown.reader is not reader:
            self.worker.start(read_look(look, reader, shown), self._receive)
        return shown

    def _receive(self, shown: "Shown") -> None:
        self._keep(shown)
        self.received.emit()

    def _keep(self, shown: "Shown") -> None:
        self.known.pop(shown.look, None)
        self.known = dict([*self.known.items(), (shown.look, shown)][-_REMEMBERED_PAGES:])
