import numpy as np
import pytest

from rbf_desktop.ink.layout.rows import find_rows
from rbf_desktop.ink.strokes.points import as_strokes
from rbf_desktop.ink.strokes.stroke_ink import StrokeInk
from tests.writing import write


def sizes(strokes):
    return [len(row) for row in find_rows(StrokeInk(as_strokes(strokes)).marks).rows]


@pytest.mark.parametrize("slope", [-0.25, 0, 0.2])
def test_rows_may_climb_and_keep_their_small_marks(slope):
    lines = ["20.5-3,8÷6", "9:30=268.0"]
    strokes = [stroke @ np.array([[1, slope], [0, 1]]) for stroke in write("\n".join(lines))]
    assert sizes(strokes) == [len(write(line)) for line in lines]


def test_a_bracket_joins_no_rows():
    bracket = [[-30, -20], [-60, -20], [-60, 420], [-30, 420]]
    assert sorted(sizes([*write("2 3\n6 8\n9 0"), bracket])) == [1, 2, 2, 2]


def test_rows_of_different_sizes():
    assert sizes(
        [*write("20", size=300), *write("3698", y=340), *write("2.0", y=470, size=35)]
    ) == [2, 4, 3]
