import pytest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QProgressBar,
)

from rbf_desktop.ui.app.model_status import ModelStatus
from tests.ui.user import wait_until

TABS = ["Read", "Explain", "Train", "Evaluate", "Symbols", "Playground"]


def test_controls_have_names_and_settings_have_tooltips(user):
    for name in TABS:
        user.tab(name)
    for kind in (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QProgressBar):
        for widget in user.window.findChildren(kind):
            part_of_another = isinstance(widget, QHeaderView) or widget.window() is not user.window
            if widget.metaObject().className().startswith("QTableCorner") or part_of_another:
                continue
            assert widget.accessibleName() or widget.objectName().startswith(("qt_", "Scroll")), (
                widget
            )
    fields = [*user.trainer.form.findChildren(QAbstractSpinBox), user.trainer.form.method]
    assert all(field.toolTip() for field in fields)


@pytest.mark.parametrize("controls", ["advanced", "experiment"])
@pytest.mark.parametrize("larger", [0, 2, 9])
def test_everything_fits_1280_by_720(user, larger, controls):
    for _ in range(larger):
        user.press("Ctrl+=")
    user.draw("12+7=", size=60)
    user.click(getattr(user.tab("Train"), controls))
    for name in TABS:
        user.tab(name)
        for half in (user.window.pages.areas[name], user.window.pages.canvas_half):
            assert (
                half.verticalScrollBar().maximum() == half.horizontalScrollBar().maximum() == 0
            ), name
    assert user.window.size().toTuple() == (1280, 690)


def test_the_zoom_enlarges_everything_and_is_remembered(start):
    user = start()
    widgets = (
        user.find("clear"),
        user.window.drawing.answer.outputs,
        user.window.pages.buttons["Read"],
    )
    before = [widget.height() for widget in widgets]
    for _ in range(3):
        user.press("Ctrl+=")
    QApplication.processEvents()
    assert all(w.height() > 1.2 * old for w, old in zip(widgets, before, strict=True))
    for _ in range(9):
        user.press("Ctrl+=")
    assert user.window.size().toTuple() == (1280, 690)
    user.press("Ctrl+0")
    user.press("Ctrl+-")
    assert start().window.appearance.zoom == 0.9


def test_a_key_goes_to_each_page_and_takes_the_focus_along(user):
    for number, name in enumerate(TABS, start=1):
        user.press(f"Ctrl+{number}")
        assert user.window.pages.areas[name].isAncestorOf(user.window.focusWidget()), name
    assert not user.canvas.isVisible()
    user.press("F6")
    assert user.canvas.hasFocus()


def test_either_half_folds_away_and_the_window_goes_full_screen(user):
    for key, hidden in (("F7", user.canvas), ("F9", user.window.read_panel)):
        user.press(key)
        assert not hidden.isVisible()
        user.press(key)
        assert hidden.isVisible()
    user.press("F11")
    assert user.window.isFullScreen()


def test_help_opens_the_guide(user):
    user.press("F1")
    assert "User guide" in user.window.guide.browser.toPlainText()


def test_the_first_screen_reads_its_examples(user):
    examples = user.window.read_panel.examples
    wait_until(lambda: examples.page.shown and not examples.sum.hand.timer.isActive())
    assert examples.sum.reading.text == "12.5+7="
    assert examples.page.shown.reading.tables[0].texts[0] == ["1", "20.4", "0.52"]
    assert user.answer == ""
    user.click("example drawing")
    wait_until(lambda: not examples.hand.timer.isActive())
    assert (user.answer, user.find("result").text()) == ("12.5+7=", "19.5")
    user.click("clear")
    user.click("example page")
    user.wait_for(user.workspace.pictures)
    assert len(user.workspace.reading.tables[0].rows) == 6


def test_the_switch_darkens_widgets_and_plots_alike(start):
    user = start()
    plot = user.tab("Playground").plot
    user.click("scheme")
    QApplication.processEvents()
    for widget in (user.canvas, plot, user.find("clear")):
        assert widget.grab().toImage().pixelColor(12, 3).lightness() < 80
    assert start().window.appearance.scheme == "dark"


def test_the_window_remembers_its_size(start):
    user = start()
    user.window.resize(790, 600)
    size = user.window.size()
    user.quit()
    assert start(size=None).window.height() == size.height()


def test_the_models_figures_make_room_for_a_long_notice(user):
    bar = user.window.statusBar()
    figures = bar.findChild(ModelStatus)
    for notice, is_shown in (("Saved.", True), ("Saved. " * 40, False), ("", True)):
        user.workspace.noticed.emit(notice)
        assert figures.isVisible() == is_shown
