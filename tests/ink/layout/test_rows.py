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


@pytest.mark.parametrize(("top", "rows"), [(80, [4]), (97, [4]), (105, [3, 1])])
def test_a_stroke_that_meets_a_row_belongs_to_it(top, rows):
    elbow, stem = [[200, 0], [190, 100], [260, 100]], [[235, top], [235, top + 90]]
    assert sizes([*write("20", size=100, x=0, y=0), elbow, stem]) == rows


def test_a_drawn_row_may_step_up():
    assert sizes([*write("2", size=100, x=0, y=80), *write("36", size=100, x=150, y=0)]) == [3]


def test_a_tall_bracket_stays_in_a_row_that_climbs():
    bracket = [[-20, -130], [-50, 0], [-20, 180]]
    row = [stroke @ np.array([[1, -0.15], [0, 1]]) for stroke in write("2" * 14, x=0, y=40)]
    assert sizes([bracket, *row]) == [15]


def test_columns_keep_their_rows():
    assert sizes([stroke for row in range(4) for stroke in write("2", y=105 * row)]) == [1] * 4
    assert max(sizes([*write("2\n3\n0"), *write("6\n0\n2", x=160, y=75)])) <= 2


def test_the_two_rings_of_an_8_are_one_row_among_others():
    rings = [*write("0", size=46), *write("0", size=52, y=48)]
    assert sizes([*rings, *write("260\n3\n0", y=150)]) == [2, 3, 1, 1]
