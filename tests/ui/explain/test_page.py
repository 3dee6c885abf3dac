import numpy as np
import pytest


def test_explain_follows_the_drawing_and_the_selection(user):
    panel = user.tab("Explain")
    assert panel.contributions.explanation is None
    empty = panel.grab().toImage()
    user.draw("06")
    assert panel.contributions.explanation.answer.symbol == "6"
    position = panel.map.trail[-1]
    user.press("Left")
    explanation = panel.contributions.explanation
    assert explanation.answer.output == pytest.approx(user.workspace.selected.outputs[0], abs=1e-3)
    assert not np.allclose(panel.map.trail[-1], position)
    assert panel.gallery.rows[0][0] == explanation.activations.argmax()
    assert len(panel.gallery.rows) == 10
    assert panel.grab().toImage() != empty
