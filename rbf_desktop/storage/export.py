"""Cells for a spreadsheet: CSV, XLSX and the clipboard. Text never becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from rbf_desktop.model.cells import Entry, spreadsheet, summary
from rbf_desktop.model.numbers import plain_number
from rbf_desktop.model.reading import Reading
from rbf_desktop.storage.files import FileError, replacing

SPREADSHEET_SUFFIXES = (".xlsx", ".csv")

_EXACT_DIGITS = 15  # a spreadsheet rounds longer numbers
_LEADING_ZERO = re.compile(r"-?0[0-9]")
_XLSX_ROWS = 2**20
_DOUBTFUL = {"bg_color": "#FFE2B8", "italic": True}


def check_spreadsheet_name(path: Path) -> None:
    if path.suffix.lower() not in SPREADSHEET_SUFFIXES:
        raise FileError(path, "the name must end in .csv or .xlsx")
    if not path.parent.is_dir() or path.is_dir():
        reason = "it is a folder" if path.is_dir() else "its folder is missing"
        raise FileError(path, f"cannot be saved: {reason}")


def export_pages(path: Path, pages: Sequence[tuple[str, Reading]]) -> str:
    """Write titled pages as CSV or XLSX, by the name. Returns what was written, in words."""
    check_spreadsheet_name(path)
    if not any(reading.rows for _, reading in pages):
        raise FileError(path, "not written, because nothing was read")
    rows, left_out = spreadsheet(pages)
    if path.suffix.lower() == ".csv":
        write_csv(path, ([entry.text for entry in row] for row in rows))
    else:
        _write_xlsx(path, rows)
    return summary(rows, left_out)


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    text = _delimited(rows, delimiter=",")
    with replacing(path) as file:
        file.write(text.encode("utf-8-sig", errors="replace"))


def tab_separated(rows: Iterable[Sequence[Entry]]) -> str:
    # The csv module would write a lone empty cell as two quotes.
    texts = ([entry.text for entry in row if entry.text or len(row) > 1] for row in rows)
    return _delimited(texts, "\t").replace("\r\n", "\n").removesuffix("\n")


def _delimited(rows: Iterable[Sequence[object]], delimiter: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    is_text = isinstance(cell, str) and plain_number(cell) is None and cell != "-"
    return f"'{cell}" if is_text and str(cell).lstrip().startswith(tuple("=+-@")) else cell


def _as_number(text: str) -> str | None:
    """Codes such as 007, and numbers too long to stay exact, are text."""
    number = plain_number(text)
    if number is None or _LEADING_ZERO.match(number):
        return None
    return number if len(number.lstrip("-0.").replace(".", "")) <= _EXACT_DIGITS else None


def _write_xlsx(path: Path, rows: Sequence[Sequence[Entry]]) -> None:
    import xlsxwriter  # slow to import

    if len(rows) > _XLSX_ROWS:
        raise FileError(path, f"XLSX holds at most {_XLSX_ROWS:,} rows; write CSV instead")
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet()

        @cache
        def style(layout: str, sure: bool) -> object:
            return book.add_format({"num_format": layout} | ({} if sure else _DOUBTFUL))

        for line, row in enumerate(rows):
            for column, (text, sure) in enumerate(row):
                if number := _as_number(text):
                    layout = f"0.{'0' * len(number.partition('.')[2])}".rstrip(".")  # 2.50 stays so
                    sheet.write_number(line, column, float(number), style(layout, sure))
                elif text:
                    valid = text.encode(errors="replace").decode()  # a file's name may be no UTF-8
                    sheet.write_string(line, column, valid, style("@", sure))
        sheet.autofit()
    with replacing(path) as file:
        file.write(content.getvalue())
