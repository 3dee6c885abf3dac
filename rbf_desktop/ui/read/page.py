"""The Read page."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QComboBox, QWidget

from rbf_desktop import resources
from rbf_desktop.analysis.arithmetic import outcomes
from rbf_desktop.ink.pieces import Box
from rbf_desktop.model.cells import Cells, Entry, split_at_spaces, summary
from rbf_desktop.model.reading import Cell, Reading, text_of
from rbf_desktop.recognition.pictures.album import Album
from rbf_desktop.recognition.pictures.corrections import lies_in
from rbf_desktop.storage.export import SPREADSHEET_SUFFIXES, export_pages, tab_separated
from rbf_desktop.storage.files import FileError
from rbf_desktop.ui.common import proofing
from rbf_desktop.ui.common.teaching import teach
from rbf_desktop.ui.common.worker import Worker
from rbf_desktop.ui.common.workspace import Workspace
from rbf_desktop.ui.look import dialogs
from rbf_desktop.ui.look.widgets import (
    STRETCH,
    Bar,
    button,
    caption,
    column,
    describe,
    heading,
    holder,
    label,
    lay_out,
    main_button,
    row,
    shrinkable,
    tool,
)
from rbf_desktop.ui.read.cells import CellTable
from rbf_desktop.ui.read.examples import Examples
from rbf_desktop.ui.read.loupe import Loupe

_ALL_TEXT = "All text"
_NO_PAGE = (
    "Drop a photo, a PDF or a folder on the window, to check its numbers here and export them."
)
_HOW = "Type over the frame, and Enter confirms it. In the table, typing replaces the whole cell."
_MOST_SUMS = _MOST_ERRORS_SHOWN = 5


def _doubts(reading: Reading) -> str:
    """The words around a table would outnumber the doubts that matter."""
    symbols = [symbol for table in reading.tables for symbol in table.symbols] or reading.symbols
    doubts, everywhere = (sum(not one.sure for one in own) for own in (symbols, reading.symbols))
    if doubts < everywhere:
        return (
            f"In doubt: {doubts:,} of {len(symbols):,} in tables, and {everywhere - doubts:,} more"
        )
    return f"{doubts:,} of {len(symbols):,} symbols in doubt"


class ReadPanel(QWidget):
    def __init__(self, workspace: Workspace, focus_picture: Callable[[], object]) -> None:
        super().__init__()
        self._workspace, self._focus_picture = workspace, focus_picture
        self.exporter = Worker(self)
        self._blocks: dict[str, Cells] = {}
        self._reading = Reading()
        self._followed: Box | None = None
        back, on = (partial(proofing.step_page, workspace, step) for step in (-1, 1))
        self.previous = tool(
            "caret-left", "Previous", back, "The page before (Page Up).", "previous"
        )
        self.next = tool("caret-right", "Next", on, "The page after (Page Down).", "next")
        self.title = label(role="strong")
        shrinkable(self.title)
        tip = "Turn the page to the right (Ctrl+R)."
        turn = tool("arrow-clockwise", "Turn", partial(proofing.turn_right, workspace), tip, "turn")
        self.whole = button(
            "Whole page",
            partial(proofing.read_region, workspace, None),
            "Read all of it, not only the dragged region.",
            "whole",
        )
        self.doubt = button(
            "Next doubt", self._next_doubt, "Jump to the next doubtful symbol (N).", "doubt"
        )
        self.teach = button(
            "Teach it", self._teach, "Also teach the network what you typed.", "teach"
        )
        self.doubts, self._hint = caption(), caption(_NO_PAGE)
        self.blocks = QComboBox()
        describe(self.blocks, "Table to show")
        self.blocks.activated.connect(lambda: self._show_block(follow=False))
        self.table = CellTable(workspace)
        self._copy = button(
            "Copy",
            self.copy,
            "Copy the cells, to paste into a spreadsheet (Ctrl+C).",
            "copy",
            "copy",
        )
        self._export = main_button(
            "Export…",
            self.export,
            "Write all pages to an XLSX or CSV file (Ctrl+E).",
            "export",
            "export",
        )
        self.bar, self.cancel = (
            Bar("Reading"),
            button("Cancel", self._cancel, name="cancel reading"),
        )
        self._again = button(
            "Read it", workspace.refresh, "Reading this page was cancelled.", "read again"
        )
        self._proofing = holder(
            column(
                row((self.title, 1), self.previous, self.next, turn, self.whole, spacing=0.2),
                Loupe(workspace),
                row(self.doubt, self.teach, (self.doubts, 1), self._again),
            )
        )
        self._cells = holder(
            column(self._proofing, self._hint, (self.table, 1), row(self.blocks, STRETCH))
        )
        self.examples = Examples(workspace)
        lay_out(
            self,
            column(
                heading("Read", self._copy, self._export),
                (self._cells, 1),
                (self.examples, 1),
                row((self.bar, 1), self.cancel),
            ),
        )
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        workspace.reading_changed.connect(self._refresh)
        for worker in (workspace.pictures, self.exporter):
            worker.progressed.connect(self.bar.report)
            worker.changed.connect(self._show_work)
        self.exporter.failed.connect(workspace.failed)
        self._show_work()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _show_work(self) -> None:
        workspace = self._workspace
        is_busy = workspace.pictures.busy or self.exporter.busy
        self.bar.report(0, "")
        self.bar.setVisible(is_busy)
        self.cancel.setVisible(is_busy)
        is_read = workspace.shown is not None and workspace.shown.reader is workspace.reader
        self._again.setVisible(not is_busy and not is_read)

    def _cancel(self) -> None:
        (self.exporter if self.exporter.busy else self._workspace.pictures).cancel()

    def _refresh(self) -> None:
        workspace = self._workspace
        if not self.isVisible() or (workspace.pen_moving and self._cells.isVisible()):
            return
        reading, album, symbol = workspace.reading, workspace.sheet.album, workspace.selected
        self._proofing.setVisible(album is not None)
        self.examples.setVisible(workspace.sheet.empty)
        self._cells.setVisible(not workspace.sheet.empty)
        self.setFocusProxy(self.examples if workspace.sheet.empty else self.table)
        of_rows = zip(reading.rows, outcomes(reading), strict=True)
        sums = [f"{text_of(row)} {result.text}" for row, result in of_rows if result][:_MOST_SUMS]
        self._hint.setText(_HOW if album else "\n".join([*sums, _NO_PAGE]))
        if album:
            count = f"{album.current + 1} of {len(album.looks)}: " if len(album.looks) > 1 else ""
            self.title.setText(count + album.title(album.look))
            self.previous.setEnabled(album.current > 0)
            self.next.setEnabled(album.current < len(album.looks) - 1)
            self.whole.setEnabled(album.look.region is not None)
            error = workspace.shown.error if workspace.shown else None
            self.doubts.setText(error.reason if error else _doubts(reading))
            self.doubt.setEnabled(not all(one.sure for one in reading.symbols))
            self.teach.setEnabled(symbol is not None and symbol.corrected)
        self._copy.setEnabled(bool(reading.rows))
        self._export.setEnabled(bool(reading.rows or album))
        self._show_work()
        if reading is not self._reading:
            self._list_blocks(reading)
        chosen = symbol.box if symbol and workspace.has_chosen else None
        has_moved, self._followed = chosen != self._followed, chosen
        if has_moved and chosen and not self._holds_selection(self.blocks.currentText()):
            self.blocks.setCurrentText(next(filter(self._holds_selection, self._blocks), _ALL_TEXT))
        self._show_block(follow=has_moved or not workspace.sheet.album)

    def _list_blocks(self, reading: Reading) -> None:
        self._reading = reading
        self._blocks = {
            f"Table {number}: {len(table.rows)} × {len(table.rows[0])}": table.rows
            for number, table in enumerate(reading.tables, start=1)
        }
        self._blocks[_ALL_TEXT] = split_at_spaces(reading.rows)
        if list(self._blocks) != [self.blocks.itemText(i) for i in range(self.blocks.count())]:
            self.blocks.clear()
            self.blocks.addItems(list(self._blocks))
        self.blocks.setVisible(len(self._blocks) > 1)

    def _holds_selection(self, block: str) -> bool:
        selected = self._workspace.selected
        cells = (cell for line in self._blocks[block] for cell in line)
        return any(symbol is selected for cell in cells for symbol in cell.symbols)

    def _show_block(self, follow: bool) -> None:
        self.table.present(self._blocks.get(self.blocks.currentText(), ()), follow)

    def _next_doubt(self) -> None:
        proofing.next_doubt(self._workspace)
        self._focus_picture()

    def _teach(self) -> None:
        if symbol := self._workspace.selected:
            teach(self._workspace, symbol.symbol)

    def copy(self) -> None:
        """The selected cells if there are several, or else the table in view."""
        workspace, reading = self._workspace, self._workspace.reading
        if not reading.rows:
            return
        is_current = self.isVisible() and reading is self._reading
        chosen = self.table.selected_cells() if is_current else []
        if sum(map(len, chosen)) > 1:
            cells: list[list[Cell | None]] = chosen
        else:
            whole = reading.tables[0].rows if reading.tables else split_at_spaces(reading.rows)
            cells = [
                list(line)
                for line in (self._blocks[self.blocks.currentText()] if is_current else whole)
            ]
        rows = [
            [Entry(cell.text, cell.sure) if cell else Entry("") for cell in line] for line in cells
        ]
        QApplication.clipboard().setText(tab_separated(rows))
        if album := workspace.sheet.album:
            boxes = [cell.box for line in cells for cell in line if cell]
            workspace.exported |= {
                correction
                for correction in album.corrections_in(album.look)
                if not correction.names or any(lies_in(correction.place, box) for box in boxes)
            }
        workspace.noticed.emit(f"Copied {summary(rows)}.")

    def export(self) -> None:
        workspace, album = self._workspace, self._workspace.sheet.album
        if not (album or workspace.reading.rows):
            return
        source = Path(album.look.leaf.name if album else "Drawing")
        source = Path(source.name) if source == resources.EXAMPLE_PAGE else source
        suggestion = source.with_name(source.stem + SPREADSHEET_SUFFIXES[0])
        path = dialogs.choose_target(self, "Export the cells", suggestion, SPREADSHEET_SUFFIXES)
        if path and album:
            from rbf_desktop.ui.common.pictures import read_album  # brings OpenCV

            steps = read_album(album, workspace.reader, dict(workspace.shelf.known))
            self.exporter.start(steps, lambda result: self._write(path, album, *result))
        elif path:
            self._write(path, None, [(source.name, workspace.reading)], [])

    def _write(
        self,
        path: Path,
        album: Album | None,
        pages: list[tuple[str, Reading]],
        errors: list[FileError],
    ) -> None:
        with dialogs.reporting(self):
            written = export_pages(path, pages)
            if album:
                self._workspace.exported |= {
                    one for look in album.looks for one in album.corrections_in(look)
                }
            self._workspace.noticed.emit(f"Saved {path.name}: {written}.")
            if errors:
                reasons = "\n".join(map(str, errors[:_MOST_ERRORS_SHOWN]))
                dialogs.warn(self, f"Pages that could not be read: {len(errors)}.\n\n{reasons}")
