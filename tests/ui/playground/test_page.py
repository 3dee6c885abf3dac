import numpy as np
import pytest

from tests.ui.user import RIGHT, drag, wait_until


@pytest.mark.parametrize("method", ["RBF, gradient descent", "Back-propagation"])
def test_playground_steps_runs_pauses_and_resets(user, method):
    panel = user.tab("Playground")
    user.choose(panel.method, method)
    user.click(panel.step)
    assert len(panel.playground.losses) == 2
    user.click(panel.run)
    wait_until(lambda: panel.playground.losses[-1] < 0.05)
    user.click(panel.run)
    assert (panel.run.text(), panel.playground.wrong(panel.plane.points)) == ("Run", 0)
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
    assert (panel.plane.points.values.tolist(), panel.playground.wrong(panel.plane.points)) == (
        [0, 1],
        0,
    )
    user.choose(panel.pattern, "Spirals")
    user.choose(panel.pattern, "Your own points")
    assert len(panel.plane.points.values) == 2
    user.click(panel.remove)
    assert panel.plane.points[1].tolist() == [0]


def test_a_change_of_method_keeps_the_last_curve_and_every_setting(user):
    panel = user.tab("Playground")
    user.click(panel.step)
    losses, units = panel.playground.losses, panel.units.value()
    user.choose(panel.method, "Back-propagation")
    assert panel.before.losses is losses
    user.choose(panel.pattern, "Spirals")
    assert (panel.units.value(), "40 units" in panel.advice.text()) == (units, True)


def test_noise_test_points_and_a_curve(user):
    panel = user.tab("Playground")
    user.choose(panel.pattern, "Curve: a wave")
    clean = panel.plane.points.values
    panel.noise.setFocus()
    user.press("PgUp")
    assert 0.05 < np.std(panel.plane.points.values - clean) < 0.2
    user.click(panel.test)
    assert "test points" in panel.status.text()
    drag(panel.plane, [[panel.plane.width() / 2, panel.plane.height() / 2 - 40]])
    assert len(panel.playground.points.values) == len(clean) + 1
    assert panel.playground.points.values[-1] > 0
