import numpy as np
import pytest

from rbf_desktop.ink.layout.spacing import space_chances
from rbf_desktop.ink.layout.weights import fitted


@pytest.mark.parametrize(
    ("text", "gap", "is_space"), [("23456", 0.7, True), ("23+56", 0.7, False), ("23+56", 1.2, True)]
)
def test_a_space_within_a_photographed_sum_takes_a_wider_gap(text, gap, is_space):
    lefts = 0.7 * np.arange(5) + [0, 0, 0, 0, gap - 0.1]
    boxes = np.column_stack([lefts, np.zeros(5), lefts + 0.6, np.ones(5)])
    chances = space_chances(boxes, np.ones(5), text, fitted(True))
    assert (chances > 0.5).tolist() == [False, False, False, is_space]
