import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog

from tests.ui.user import LEFT, RIGHT, drag, wait_until
from tests.writing import coverage, paint, write


def test_answers_while_the_pen_is_down_and_not_when_empty(user):
    assert (user.answer, user.verdict) == ("", "")
    QTest.mousePress(user.canvas, LEFT, pos=QPoint(100, 50))
    QTest.mouseMove(user.canvas, QPoint(200, 50))
    QTest.mouseMove(user.canvas, QPoint(130, 220))
    wait_until(lambda: user.answer == "7", 5)
    QTest.mouseRelease(user.canvas, LEFT, pos=QPoint(130, 220))
    assert np.argmax(user.window.drawing.answer.outputs.symbol.outputs) == 7
    assert "% sure" in user.verdict
    user.click("clear")
    assert (user.answer, user.window.drawing.answer.outputs.symbol) == ("", None)


def test_touch_draws(user):
    screen, window = QTest.createTouchDevice(), user.window.windowHandle()
    top, bottom = (user.canvas.mapTo(user.window, QPoint(150, y)) for y in (50, 220))
    QTest.touchEvent(window, screen).press(0, top, window).commit()
    QTest.touchEvent(window, screen).move(0, bottom, window).commit()
    QTest.touchEvent(window, screen).release(0, bottom, window).commit()
    wait_until(lambda: user.answer == "1", 5)


def test_undo_redo_clear_and_copy_by_keyboard(user):
    user.draw("20")
    for keys, text in (("Ctrl+Z", "2"), ("Ctrl+Shift+Z", "20"), ("Esc", ""), ("Ctrl+Z", "20")):
        user.press(keys)
        assert user.answer == text
    user.press("Ctrl+C")
    assert QApplication.clipboard().text() == "20"


def test_eraser_and_right_button_rub_out_as_one_step(user):
    for x in (100, 300):
        drag(user.canvas, [[x, 50], [x, 200]])
    user.click("eraser")
    drag(user.canvas, [[300, 40], [300, 120], [300, 210]])
    assert user.answer == "1"
    user.click("undo")
    assert user.answer == "1 1"
    user.press("P")
    drag(user.canvas, [[100, 40], [100, 210], [300, 210], [300, 40]], RIGHT)
    assert user.answer == ""


def test_resizing_keeps_the_answer_and_later_strokes_line_up(user):
    user.draw("4")
    before = user.workspace.reading
    user.window.resize(1900, 1000)
    QApplication.processEvents()
    assert user.workspace.reading == before
    user.draw("5", x=290, y=120, size=170)
    assert user.answer == "45"


def test_a_tap_is_a_point_and_a_sum_shows_its_result(user):
    user.draw("3.14×2=", size=60)
    assert (user.answer, user.find("result").text()) == ("3.14×2=", "6.28")
    user.click("clear")
    user.draw("8÷2=5", size=70)
    assert (user.answer, user.find("result").text()) == ("8÷2=5", "✗ false")


def test_each_line_has_its_own_result(user):
    user.draw("2+2=5\n37\n6+3=", size=50)
    assert user.find("result").text().split("\n") == ["✗ false", " ", "9"]
    assert user.find("result").font().pointSizeF() == user.find("answer").font().pointSizeF()


def test_a_doubtful_answer_looks_doubtful(user):
    user.draw("4")
    sure = user.find("answer").palette().windowText().color()
    user.draw("M", x=300)
    assert (user.answer, user.verdict[:8]) == ("4 ?", "not sure")
    assert user.find("answer").palette().windowText().color() != sure
    assert user.find("answer").font().italic()


def test_signs_and_no_symbol_are_taught_by_key(user):
    user.draw("27")
    for key, text in (("+", "2+"), ("*", "2×"), ("?", "2?"), ("7", "27")):
        QTest.keyClicks(user.canvas, key)
        assert user.answer == text


def test_only_narrows_the_alphabet(user, monkeypatch):
    user.draw("3/4")
    assert user.answer == "3/4"
    user.choose(user.find("only"), "Digits only")
    assert user.answer == "314"
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("34/", True))
    QTest.keyClick(user.find("only"), Qt.Key.Key_Down)
    assert (user.answer, user.workspace.only) == ("3/4", ["3", "4", "/"])


def test_selecting_and_teaching_one_digit_of_a_number(user):
    user.draw("2057")
    assert user.workspace.selected.digit == 7
    drag(user.canvas, [[180, 120]])
    assert (user.answer, user.workspace.selected.digit) == ("2057", 0)
    user.press("6")
    assert user.answer == "2657"
    user.press("Right")
    user.click("teach3")
    assert user.answer == "2637"
    user.press("Ctrl+Z")
    assert user.answer == "2657"


def test_teaching_the_whole_text_regroups(user, monkeypatch):
    user.draw("11")
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("4", True))
    user.press("F2")
    assert user.answer == "4"


def test_pictures_are_dropped_pasted_and_taught(user, tmp_path):
    paint(coverage("42\n17")).save(path := tmp_path / "<b>page.png")
    user.drop(path)
    user.wait_for(user.workspace.pictures)
    assert user.answer == "42\n17"
    user.click("teach9")
    assert user.answer == "92\n17"
    assert user.tab("Explain").case.symbol.symbol == "9"
    paint(coverage("8")).save(path)
    QApplication.clipboard().setImage(QImage(path))
    user.press("Ctrl+V")
    user.wait_for(user.workspace.pictures)
    assert user.answer == "8"
    QApplication.clipboard().clear()
    path.write_text("no picture")
    user.drop(path)
    user.wait_for(user.workspace.pictures)
    assert "not a picture" in user.messages()[0]
    assert user.answer == "8"


def test_digits_typed_into_a_field_teach_nothing(user):
    user.draw("7")
    user.click(user.trainer.advanced)
    user.trainer.form.seed.setFocus(Qt.FocusReason.TabFocusReason)
    user.press("4")
    assert (user.trainer.form.seed.number(), user.answer) == (4, "7")


def test_a_key_teaches_only_the_selected_digit_of_a_narrow_number(user):
    for stroke in write("64", 10, 0, 60, 200):
        drag(user.canvas, stroke * [0.6, 1] + [60, 0])
    assert user.answer == "64"
    user.press("4")
    assert (user.answer, len(user.workspace.document.lessons)) == ("64", 1)


def test_keys_leave_the_canvas_alone_while_the_focus_is_elsewhere(user):
    user.draw("7")
    for widget in (user.trainer.runs.table, user.find("train"), user.tab("Symbols").examples):
        widget.setFocus()
        for key in ("3", "Del", "Backspace", "Esc", "E"):
            user.press(key)
    assert (user.answer, user.workspace.document.lessons, user.canvas.erasing) == ("7", (), False)
