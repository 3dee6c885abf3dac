import openpyxl
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from rbf_desktop.ui.look.dialogs import Button
from rbf_desktop.ui.look.page_painting import rectangle
from tests.paper import CELL, MARGIN, TABLE, save_pages, table
from tests.ui.user import RIGHT, drag

DOUBTFUL = [["12", "W"], ["", "85"], ["M", "40"]]


def shown(user):
    user.wait_for(user.workspace.pictures)
    model = user.find("cells").model()
    columns = range(model.columnCount())
    return [[model.index(r, c).data() or "" for c in columns] for r in range(model.rowCount())]


def on_screen(user, x, y):
    point = user.find("picture").view().map(QPointF(x, y))
    return point.x(), point.y()


@pytest.fixture
def open_table(user, tmp_path):
    def open_it(cells=TABLE):
        table(cells).save(tmp_path / "table.png")
        user.drop(tmp_path / "table.png")
        return shown(user)

    return open_it


def test_a_table_is_shown_copied_and_exported(user, open_table, tmp_path):
    assert open_table() == TABLE
    user.press("Ctrl+C")
    assert QApplication.clipboard().text() == "\n".join(map("\t".join, TABLE))
    user.file = tmp_path / "out"
    user.click("export")
    user.wait_for(user.window.read_panel.exporter)
    assert next(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values) == (1, 3.25, -42)


def test_selecting_in_one_marks_the_other(user, open_table):
    open_table()
    cells = user.find("cells")
    user.click_item(cells, 2, 2)
    assert user.workspace.selected.symbol == "5"
    middle = rectangle(user.workspace.reading.symbols[-1].box).center()
    drag(user.find("picture"), [on_screen(user, middle.x(), middle.y())])
    assert (cells.currentIndex().row(), cells.currentIndex().column()) == (3, 2)


def test_doubts_are_corrected_by_key_and_teach_nothing_unasked(user, open_table):
    assert open_table(DOUBTFUL) == [["12", "?"], ["", "85"], ["?", "40"]]
    for key in ("N", "7", "N", "Del"):
        user.press(key)
    assert shown(user) == [["12", "7"], ["", "85"], ["", "40"]]
    assert user.workspace.document.lessons == ()
    user.press("Ctrl+Z")
    assert shown(user)[2] == ["?", "40"]
    user.press("N")
    user.press("9")
    user.click("teach")
    assert [lesson.label for lesson in user.workspace.document.lessons] == ["9"]
    assert shown(user) == [["12", "7"], ["", "85"], ["9", "40"]]


def test_keys_add_up_in_one_frame_until_enter(user, open_table):
    open_table(DOUBTFUL)
    for key in ("N", "4", "Backspace", "2", "7", "1", "Backspace", ".", "5", "Return", "9", "0"):
        user.press(key)
    assert shown(user) == [["12", "27.5"], ["", "85"], ["90", "40"]]
    user.press("Ctrl+Z")
    assert shown(user) == [["12", "27.5"], ["", "85"], ["?", "40"]]


def test_a_letter_corrects_a_picture_and_is_no_lesson(user, open_table):
    open_table(DOUBTFUL)
    user.press("N")
    QTest.keyClicks(user.window.focusWidget(), "min\r")
    assert (shown(user)[0], user.workspace.document.lessons) == (["12", "min"], ())


def test_a_cell_is_retyped_even_if_it_was_empty(user, open_table):
    open_table()
    user.click_item(user.find("cells"), 1, 1)
    user.press("4")
    QTest.keyClicks(user.window.focusWidget(), ".5\r")
    QApplication.processEvents()
    assert shown(user)[1] == ["2", "4.5", "708"]


def test_corrections_are_not_lost_unasked(user, open_table):
    open_table()
    user.press("9")
    user.reply = Button.Cancel
    user.click("clear")
    user.quit()
    assert (user.questions, user.gone, shown(user)[0][0]) == (2, False, "9")
    user.press("Ctrl+C")
    user.click("clear")
    assert (user.questions, user.answer) == (2, "")
    user.press("Ctrl+Z")
    assert shown(user)[0][0] == "9"


def test_a_dragged_region_is_read_alone(user, open_table):
    open_table()
    corner = MARGIN + CELL * [2, 1]
    drag(user.find("picture"), [on_screen(user, *corner + 8), on_screen(user, *corner + CELL - 8)])
    assert shown(user) == [["708"]]
    user.click("whole")
    assert shown(user) == TABLE


def test_turning_by_hand_overrides_the_found_turn(user, open_table):
    open_table()
    user.press("Ctrl+R")
    assert shown(user) != TABLE
    assert user.workspace.reading.turn == 270
    for _ in range(3):
        user.click("turn")
    assert shown(user) == TABLE


def test_the_wheel_zooms_about_the_pointer_and_the_right_button_pans(user, open_table):
    open_table()
    view, held = user.find("picture"), on_screen(user, 300, 200)
    place, plain = QPointF(*held), (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    turn = QWheelEvent(
        place, place, QPoint(), QPoint(0, 480), *plain, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(view, turn)
    assert view.zoom > 2
    assert on_screen(user, 300, 200) == pytest.approx(held, abs=1)
    drag(view, [(100, 100), (130, 120)], RIGHT)
    assert on_screen(user, 300, 200) == pytest.approx((held[0] + 30, held[1] + 20), abs=1)


def test_a_folder_is_stepped_through_and_exported_with_its_corrections(user, tmp_path):
    (folder := tmp_path / "scans").mkdir()
    save_pages(folder / "a.pdf", "42", "7")
    (folder / "b.png").write_text("no picture")
    (folder / "earlier.csv").write_text("1,2")
    user.drop(folder)
    assert shown(user) == [["42"]]
    user.press("5")
    user.press("PgDown")
    assert shown(user) == [["7"]]
    user.click("next")
    assert shown(user) == []
    assert "not a picture" in user.window.read_panel.doubts.text()
    user.file = tmp_path / "out.csv"
    user.press("Ctrl+E")
    user.wait_for(user.window.read_panel.exporter)
    lines = user.file.read_text("utf-8-sig").splitlines()
    assert lines == ['"a.pdf, page 1",52', '"a.pdf, page 2",7', "b.png"]
    assert "b.png" in user.messages()[0]


def test_cancelling_leaves_the_drawing(user, tmp_path):
    user.draw("7")
    table().save(tmp_path / "table.png")
    user.drop(tmp_path / "table.png")
    user.click("cancel reading")
    assert (user.workspace.pictures.busy, user.answer) == (False, "7")
