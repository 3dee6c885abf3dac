import numpy as np

from rbf_desktop.ink.layout.media import Medium
from rbf_desktop.ink.layout.spacing import space_chances
from rbf_desktop.ink.layout.weights import fitted


def test_a_space_within_a_photographed_sum_takes_a_wider_gap():
    def narrowest_space(text):
        for gap in np.arange(0.1, 2, 0.02):
            lefts = 0.8 * np.arange(5) + [0, 0, 0, 0, gap - 0.2]
            boxes = np.column_stack([lefts, np.zeros(5), lefts + 0.6, np.ones(5)])
            if space_chances(boxes, np.ones(5), text, fitted(Medium.PICTURE))[-1] > 0.5:
                return gap
        return None

    assert 0.4 < narrowest_space("23456") < narrowest_space("23+56") - 0.1 < 1
