import pytest


def test_explain_follows_the_drawing_and_the_selection(user):
    panel = user.tab("Explain")
    assert panel.case is None
    user.draw("06")
    assert "“6”" in panel.sentence.text()
    user.press("Left")
    explanation = panel.case.explanation
    assert explanation.outputs[0] == pytest.approx(user.workspace.selected.outputs[0], abs=1e-3)
    assert {one.outputs.argmax() for one in explanation.prototypes[:3]} == {0}
    user.click("next symbol")
    assert panel.case.symbol.symbol == "6"


def test_decisive_ink_is_painted_on_the_canvas_only_here(user):
    user.draw("7")
    user.tab("Train")
    plain = user.canvas.grab().toImage()
    user.tab("Explain")
    assert user.canvas.grab().toImage() != plain
    user.tab("Train")
    assert user.canvas.grab().toImage() == plain


@pytest.mark.parametrize("view", ["Why", "Network", "Map", "Weights"])
def test_each_view_is_live(user, view):
    panel = user.tab("Explain")
    user.click(f"view {view}")
    looks = [panel.views[view].grab().toImage()]
    for text in "38":
        user.click("clear")
        user.draw(text)
        looks.append(panel.views[view].grab().toImage())
    assert looks[0] != looks[1] != looks[2]


def test_a_key_chooses_the_unit_whose_bell_is_shown(user):
    view = user.tab("Explain").views["Network"]
    user.click("view Network")
    user.draw("5")
    first = view.grab().toImage()
    user.click(view)
    user.press("Down")
    assert (view.chosen, view.grab().toImage() != first) == (1, True)
