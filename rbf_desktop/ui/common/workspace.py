"""What the pages share: the open model, the sheet, its reading, and the undo history."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from rbf_desktop.errors import RBFError
from rbf_desktop.ink.pieces import Box, Ink
from rbf_desktop.ink.strokes.stroke_ink import StrokeInk
from rbf_desktop.model.editing import Entry
from rbf_desktop.model.lessons import Lesson
from rbf_desktop.model.reading import Reading, SymbolReading
from rbf_desktop.recognition.document import Document
from rbf_desktop.recognition.pictures.album import Album
from rbf_desktop.recognition.pictures.corrections import Correction, lies_in
from rbf_desktop.recognition.reader import Reader
from rbf_desktop.recognition.recognizer import Recognizer
from rbf_desktop.runtime.blas import single_threaded_blas
from rbf_desktop.storage.models.runs import Run
from rbf_desktop.ui.common.history import Edit, History, LessonEdit
from rbf_desktop.ui.common.sheet import Sheet
from rbf_desktop.ui.common.shelf import Shelf
from rbf_desktop.ui.common.worker import FOREGROUND

if TYPE_CHECKING:
    from rbf_desktop.ui.common.pictures import Shown


class Workspace(QObject):
    model_changed = Signal()  # the recognizer, or the file that it belongs to
    reading_changed = Signal()  # the sheet, its reading, the selection or the history
    marks_changed = Signal()  # what the canvas shows over the ink
    submitted = Signal()  # the drawing that `prompt` asked for
    replaced = Signal()  # the document, by another
    opened = Signal()  # pictures
    noticed = Signal(str)
    failed = Signal(str)

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.sheet = Sheet()
        self.reading = Reading()
        self.only: Sequence[str] | None = None  # the symbols that can occur
        self.reader = Reader(document.recognizer.judge)
        self.ink: Ink = StrokeInk(())
        self.pen_moving = False
        self.prompt = ""  # the symbol that the user is asked to draw
        self.naming = False  # whether the user is typing a name
        self.typed: tuple[str, ...] = ()  # the latest correction, while keys add to it
        self.evidence: tuple[SymbolReading, QImage] | None = None  # colors for a symbol's ink
        self._chosen: int | None = None
        self.history = History(self._apply)
        self._recall_renamings()
        # However fast the pen reports, it is read once for each turn of the event loop.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._read)
        self.shelf = Shelf(self)
        self.shelf.received.connect(self._read)
        self.pictures = self.shelf.worker
        self.pictures.failed.connect(self.failed)
        self.shown: Shown | None = None  # the album's current page, once it has been read
        self.exported: set[Correction] = set()
        self.may_drop: Callable[[int], bool] = lambda _: True  # so many corrections

    @property
    def recognizer(self) -> Recognizer:
        return self.document.recognizer

    def open_document(self, document: Document) -> None:
        self.document = document
        self.history.forget(lambda _: True)
        self._recall_renamings()
        self.replaced.emit()
        self.refresh()

    def _recall_renamings(self) -> None:
        """Or a symbol that was deleted before a restart could never be had back."""
        for lessons, renaming in self.document.reversals():
            self.history.remember(LessonEdit(lessons, [renaming]))

    def use(self, run: Run) -> None:
        self.document.use(run)
        self.settle()

    def settle(self) -> None:
        """The network is new, about to be, or saved. Renamings can no longer be undone."""
        self.history.forget(lambda edit: edit.changes_network)
        self.refresh()

    def refresh(self) -> None:
        self.model_changed.emit()
        self._read()

    def show(self, sheet: Sheet) -> None:
        """Replace the sheet, as one step to undo."""
        if self.may_leave(sheet.album):
            self.pictures.cancel()
            self.history.remember(self._apply(sheet))
            self._read()

    def may_leave(self, successor: Album | None = None) -> bool:
        """Asks before corrections go that were neither exported nor copied."""
        now, then = (
            {correction for _, correction in album.corrections} if album else set()
            for album in (self.sheet.album, successor)
        )
        lost = now - then - self.exported
        return not lost or self.may_drop(len(lost))

    def continue_with(self, sheet: Sheet, at_once: bool) -> None:
        """Replace the sheet within the latest step, as the pen moves."""
        self.sheet = sheet
        self.pen_moving = not at_once
        if at_once:
            self._read()
        else:
            self._soon.start()

    def narrow(self, only: Sequence[str] | None) -> None:
        self.only = only
        self._read()

    def clear(self) -> None:
        self.pictures.cancel()
        if not self.sheet.empty:
            self.show(Sheet())

    def open_pictures(self, source: Sequence[Path] | QImage) -> None:
        self.shelf.open(source, self.reader, self.change_album)
        self.opened.emit()

    def _read(self) -> None:
        self._soon.stop()
        # On a busy machine, BLAS would wait longer for a second core than the work takes.
        with FOREGROUND, single_threaded_blas():
            judge = self.recognizer.judge
            only = [name for name in self.only or () if name in judge.alphabet] or None
            if self.reader.judge is not judge or self.reader.only != only:
                self.reader = Reader(judge, only)
            if album := self.sheet.album:
                self._read_page(album)
            else:
                self.shown, self.shelf.known = None, {}
                self.ink = self.sheet.ink(self.ink)
                self.reading = self.reader.read([self.ink])[0]
            self.reading_changed.emit()

    def _read_page(self, album: Album) -> None:
        shown = self.shelf.page(album.look, self.reader)
        self.ink = (shown and shown.ink) or StrokeInk(())
        self.shown = shown
        self.reading = (
            album.result(shown.reader.judge, album.look, shown.reading) if shown else Reading()
        )

    def change_album(self, album: Album) -> None:
        self.show(Sheet(album=album))

    def correct(self, symbols: Sequence[SymbolReading], place: Box, names: Sequence[str]) -> None:
        """Changes the result, and teaches nothing."""
        if album := self.sheet.album:
            correction = Correction(place, tuple(symbol.box for symbol in symbols), tuple(names))
            self.change_album(album.correcting(correction))
            if names:
                self.select_at(place)

    def select_at(self, place: Box) -> None:
        inside = (i for i, one in enumerate(self.reading.symbols) if lies_in(one.box, place))
        index = self.selected_index
        if index is not None:
            is_there = lies_in(self.reading.symbols[index].box, place)
            self.select(index if is_there else next(inside, index))

    @property
    def selected_index(self) -> int | None:
        """The symbol that the user chose, or else the one that was drawn last."""
        symbols = self.reading.symbols
        if not symbols:
            return None
        if self._chosen is not None:
            return min(self._chosen, len(symbols) - 1)
        if self.sheet.album and self.reading.tables:  # and not the words around it
            first = self.reading.tables[0].symbols[:1]
            return next((i for i, one in enumerate(symbols) if first and one is first[0]), 0)
        last = self.sheet.strokes[-1:]
        owners = (i for i, d in enumerate(symbols) if any(s is t for s in d.strokes for t in last))
        return next(owners, 0)

    @property
    def has_chosen(self) -> bool:
        return self._chosen is not None

    @property
    def selected(self) -> SymbolReading | None:
        index = self.selected_index
        return None if index is None else self.reading.symbols[index]

    def select(self, index: int) -> None:
        if self.reading.symbols:
            self._chosen, self.typed = index % len(self.reading.symbols), ()
            self.reading_changed.emit()

    def change_lessons(self, add: Sequence[Entry], remove: Sequence[Entry], notice: str) -> bool:
        """Returns whether the change was made and is on disk."""
        reverse, stored = self._edit_lessons(LessonEdit(add, remove))
        self.history.remember(reverse)
        self._read()
        asked = {entry.id for entry in (*add, *remove)}
        replaced = (one for one in reverse.add if isinstance(one, Lesson) and one.id not in asked)
        if twins := sorted({one.label for one in replaced}):
            notice += f" It replaces the same drawing as {', '.join(twins):.60}."
        if stored:
            self.noticed.emit(f"{notice} Undo takes that back.")
        return stored

    def undo(self) -> None:
        self._travel(self.history.undo)

    def redo(self) -> None:
        self._travel(self.history.redo)

    def undo_lesson(self) -> None:
        self._travel(self.history.undo_lesson_edit)

    def _travel(self, step: Callable[[], None]) -> None:
        self.pictures.cancel()
        before = self.recognizer
        step()
        self._read()
        self.noticed.emit("" if self.recognizer is before else "The lessons are as they were.")

    def _apply(self, edit: Edit) -> Edit:
        """Returns the edit that reverses this one."""
        if isinstance(edit, Sheet):
            self.pen_moving, self.typed = False, ()
            previous, self.sheet = self.sheet, edit
            if not (edit.album and previous.album and edit.album.look == previous.album.look):
                self._chosen = None
            return previous
        return self._edit_lessons(edit)[0]

    def _edit_lessons(self, edit: LessonEdit) -> tuple[LessonEdit, bool]:
        stored = True
        before = self.document.entries
        try:
            self.document.change(edit.add, edit.remove)
        except RBFError as error:
            stored = False
            self.failed.emit(f"The lessons could not be stored: {error}")
        after = self.document.entries
        self.model_changed.emit()
        return LessonEdit(list(before - after), list(after - before)), stored
