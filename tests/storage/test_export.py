import csv

import numpy as np
import openpyxl
import pytest

from rbf_desktop import RBFError
from rbf_desktop.ink.pieces import Box
from rbf_desktop.model.cells import Entry
from rbf_desktop.model.reading import Cell, Reading, SymbolReading, Table
from rbf_desktop.storage.export import export_pages, tab_separated, write_csv

BOX = Box(0, 0, 1, 1)


def cell(text):
    unseen = {"alternative": "", "outputs": (), "box": BOX, "image": np.zeros(0), "strokes": ()}
    symbols = (
        SymbolReading(symbol=name, confidence=float("?" not in text), spaced=not index, **unseen)
        for index, name in enumerate(text)
    )
    return Cell(tuple(symbols), BOX)


def page(*tables, note=""):
    found = [Table(tuple(tuple(map(cell, row)) for row in table)) for table in tables]
    rows = [sum((one.symbols for one in row), ()) for table in found for row in table.rows]
    return Reading(tuple(filter(None, [*rows, cell(note).symbols])), (), tuple(found))


def rows_of(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


def test_exported_text_is_never_a_formula(tmp_path):
    write_csv(tmp_path / "t.csv", [["=SUM(A1)", "a,b", -1.5, "-42", "-3,5", "-3+4"]])
    assert rows_of(tmp_path / "t.csv") == [["'=SUM(A1)", "a,b", "-1.5", "-42", "-3,5", "'-3+4"]]
    assert tab_separated([[Entry("=1"), Entry(""), Entry("-2")], [Entry("")]]) == "'=1\t\t-2\n"


def test_xlsx_has_numbers_as_numbers_and_all_else_as_text(tmp_path):
    numbers = {"-42": -42, "3.50": 3.5, "7,89": 7.89, "0.07": 0.07, "1.234,5": 1234.5, "0": 0}
    texts = ["007", "1/2", "3.4.2027", "12:30", "=1+2", "-3+4", "1234567890123456", "4?"]
    export_pages(tmp_path / "t.XLSX", [("a", page([[*numbers, *texts]]))])
    (row,) = openpyxl.load_workbook(tmp_path / "t.XLSX").active.rows
    assert [one.value for one in row] == [*numbers.values(), *texts]
    assert [one.data_type for one in row] == ["n"] * len(numbers) + ["s"] * len(texts)
    assert [one.value for one in row if one.fill.fill_type and one.font.italic] == ["4?"]
    assert row[1].number_format == "0.00"


def test_one_table_gives_just_its_cells_and_says_what_it_leaves_out(tmp_path):
    said = export_pages(tmp_path / "t.csv", [("a", page([["1", ""], ["2", "3"]], note="55"))])
    assert rows_of(tmp_path / "t.csv") == [["1", ""], ["2", "3"]]
    assert "left out 1 row" in said


def test_with_several_sources_each_row_names_its_own(tmp_path):
    pages = [
        ("a", page([["1", "2"]], [["3", "4"]], note="5")),
        ("=b", page(note="6")),
        ("c", page()),
    ]
    export_pages(tmp_path / "t.csv", pages)
    assert rows_of(tmp_path / "t.csv") == [
        ["a, table 1", "1", "2"],
        ["a, table 2", "3", "4"],
        ["a", "5"],
        ["'=b", "6"],
        ["c"],
    ]


def test_an_empty_result_replaces_no_file(tmp_path):
    (path := tmp_path / "t.csv").write_text("mine")
    with pytest.raises(RBFError, match="nothing was read"):
        export_pages(path, [("a", page())])
    assert path.read_text() == "mine"
