import numpy as np
import pytest
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QProgressBar,
)

from rbf_desktop.engine.progress import drain
from rbf_desktop.evaluation import evaluate
from tests.ui.user import RIGHT, drag, wait_until

TABS = ["Train", "Explain", "Evaluate", "Playground", "Lessons"]


def test_explain_follows_the_drawing_and_the_selection(user):
    panel = user.tab("Explain")
    assert panel.voices.explanation is None
    empty = panel.grab().toImage()
    user.draw("06")
    assert panel.voices.explanation.answer.digit == 6
    position = panel.map.trail[-1]
    user.press("Left")
    explanation = panel.voices.explanation
    assert explanation.answer.output == pytest.approx(user.workspace.selected.outputs[0], abs=1e-3)
    assert not np.allclose(panel.map.trail[-1], position)
    assert panel.gallery.rows[0][0] == explanation.activations.argmax()
    assert sum(map(len, panel.gallery.rows.values())) == len(explanation.activations)
    assert panel.grab().toImage() != empty


def test_evaluate_from_cell_to_digit_to_explanation(user, small, small_file):
    user.drop(small_file)
    panel = user.tab("Evaluate")
    user.click("evaluate")
    user.wait_for(panel.worker)
    expected = drain(evaluate(small))
    assert expected.headline() in panel.headline.text()
    assert panel.digits.model().rowCount() == expected.errors
    mistakes = expected.confusion[:, :10] * (1 - np.eye(10, dtype=int))
    label, answer = map(int, np.unravel_index(mistakes.argmax(), mistakes.shape))
    user.click_item(panel.matrix, label, answer)
    assert panel.digits.model().rowCount() == mistakes.max()
    assert panel.matrix.item(label, answer).background() != panel.matrix.item(0, 0).background()
    user.click_item(panel.digits, 1)
    assert user.answer == str(answer)
    assert user.tab("Explain").voices.explanation.answer.digit == answer
    user.window.commands["builtin"].trigger()
    assert panel.result is None


def test_evaluate_own_data_cancel_and_random_digit(user, digits_file):
    panel = user.tab("Evaluate")
    user.click("evaluate")
    user.click(panel.cancel)
    assert (panel.result, panel.progress.text()) == (None, "cancelled")
    user.drop(digits_file)
    user.wait_for(panel.data.worker)
    user.click("evaluate")
    user.wait_for(panel.worker)
    assert panel.result.count == 1500
    user.click(panel.random)
    wait_until(lambda: user.answer)
    assert user.workspace.sheet.title.startswith("digits.npz, digit")


@pytest.mark.parametrize("method", ["RBF, gradient descent", "Back-propagation"])
def test_playground_steps_runs_pauses_and_resets(user, method):
    panel = user.tab("Playground")
    user.choose(panel.method, method)
    user.click(panel.step)
    assert len(panel.playground.losses) == 2
    user.click(panel.run)
    wait_until(lambda: panel.playground.losses[-1] < 0.05)
    user.click(panel.run)
    assert (panel.run.text(), panel.playground.wrong) == ("Run", 0)
    user.click(panel.reset)
    assert len(panel.playground.losses) == 1


@pytest.mark.parametrize("method", ["RBF, gradient descent", "RBF, closed form"])
def test_a_dragged_center_moves_and_the_fit_follows(user, method):
    panel = user.tab("Playground")
    user.choose(panel.pattern, "Moons")
    user.choose(panel.method, method)
    before = panel.playground.learner
    ends = panel.plane.place(before.units.centers[0]), panel.plane.place(np.array([1.2, 1.2]))
    drag(panel.plane, [[place.x(), place.y()] for place in ends])
    assert panel.playground.learner.units.centers[0] == pytest.approx([1.2, 1.2], abs=0.02)
    assert not np.allclose(panel.playground.learner.weights, before.weights)


def test_playground_takes_clicked_points(user):
    panel = user.tab("Playground")
    user.choose(panel.pattern, "Your own points")
    middle = panel.plane.rect().center()
    drag(panel.plane, [[middle.x() - 60, middle.y()]])
    assert not panel.run.isEnabled()
    drag(panel.plane, [[middle.x() + 60, middle.y()]], RIGHT)
    user.click(panel.step)
    assert (panel.playground.labels.tolist(), panel.playground.wrong) == ([0, 1], 0)
    user.choose(panel.pattern, "Spirals")
    user.choose(panel.pattern, "Your own points")
    assert len(panel.playground.labels) == 2
    user.click(panel.remove)
    assert panel.plane.points[1].tolist() == [0]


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


def test_everything_fits_1280_by_720(user, digits_file):
    user.click(user.trainer.advanced)
    user.use_data(digits_file)
    for name in TABS:
        user.tab(name)
        page = user.window.tabs.currentWidget()
        assert page.verticalScrollBar().maximum() == page.horizontalScrollBar().maximum() == 0, name
    assert user.window.size().toTuple() == (1280, 690)


def test_follows_a_dark_palette(user):
    light = QApplication.palette()
    plot = user.tab("Playground").plot
    QApplication.setPalette(QPalette(QColor("#333"), QColor("#222")))
    try:
        QApplication.processEvents()
        assert all(
            w.grab().toImage().pixelColor(9, 9).lightness() < 80 for w in (user.canvas, plot)
        )
    finally:
        QApplication.setPalette(light)


def test_the_window_remembers_its_size(start):
    user = start()
    user.window.resize(790, 600)
    size = user.window.size()
    user.quit()
    assert start(size=None).window.height() == size.height()
