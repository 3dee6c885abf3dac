import numpy as np

from rbf_desktop.ui.look.plots import Look, Plot


def test_the_ticks_follow_the_range(user):
    plot = Plot("step", "loss", "")
    plot.set_curve(plot.add_curve(Look(0)), *np.eye(2))
    looks = []
    for steps in (10, 500):
        plot.item.setXRange(0, steps)
        picture = plot.grab().toImage()
        looks.append(picture.copy(0, picture.height() - 40, picture.width(), 40))
    assert looks[0] != looks[1]
