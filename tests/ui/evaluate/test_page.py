import numpy as np

from rbf_desktop.analysis.evaluation import evaluate
from rbf_desktop.runtime.progress import drain
from tests.ui.user import wait_until


def test_evaluate_from_cell_to_digit_to_explanation(user, small, small_file):
    user.drop(small_file)
    panel = user.tab("Evaluate")
    user.click("evaluate")
    user.wait_for(panel.worker)
    expected = drain(evaluate(small))
    assert f"misread {expected.errors:,} of 10,000" in panel.headline.text()
    assert panel.samples.model().rowCount() == expected.errors
    mistakes = expected.confusion[:, :10] * (1 - np.eye(10, dtype=int))
    label, answer = map(int, np.unravel_index(mistakes.argmax(), mistakes.shape))
    user.click_item(panel.matrix, label, answer)
    assert panel.samples.model().rowCount() == mistakes.max()
    assert panel.matrix.item(label, answer).background() != panel.matrix.item(0, 0).background()
    assert panel.samples.model().index(0).data() == f"{label} read as {answer}"
    user.click_item(panel.samples, 1)
    assert user.answer == str(answer)
    assert user.tab("Explain").case.symbol.symbol == str(answer)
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
    assert user.workspace.sheet.title.startswith("digits.npz, number")


def test_a_new_symbol_has_its_column_whatever_was_shown_before(user):
    panel = user.tab("Evaluate")
    user.draw("π")
    user.type("π")
    user.press("Return")
    user.click("evaluate")
    user.wait_for(panel.worker)
    shown = (
        place
        for place in range(panel.matrix.columnCount())
        if not panel.matrix.isColumnHidden(place)
    )
    assert {"π", "recall"} <= {panel.matrix.horizontalHeaderItem(place).text() for place in shown}


def test_the_plot_keeps_its_unit_when_the_colors_change(user):
    panel = user.tab("Evaluate")
    user.click("evaluate")
    user.wait_for(panel.worker)
    panel.plot.grab()
    for _ in range(2):
        user.click(user.window.appearance.switch)
    axis = panel.plot.item.getAxis("left")
    assert (axis.range[1] < 1, axis.autoSIPrefixScale) == (True, 1)
