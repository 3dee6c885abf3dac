import pytest
from PIL import ImageDraw

from tests.paper import form
from tests.writing import coverage, paint

NUMBERS = ["53416402", "23568879", "40735867", "7462", "27440700", "6394", "33408207", "860"]


@pytest.mark.parametrize("style", ["joined", "apart", "comb"])
def test_each_field_is_one_number(builtin, style):
    numbers = [number for number in NUMBERS if style != "comb" or len(number) > 3]
    assert builtin.read_picture(form(numbers, style)).text.split("\n") == numbers


def test_a_point_between_boxes_is_read(builtin):
    numbers = [number[:2] + "." + number[2:4] for number in NUMBERS]
    assert builtin.read_picture(form(numbers, "apart")).text.split("\n") == numbers


def test_ones_that_stand_on_their_underline_are_no_comb(builtin):
    picture = paint(coverage("11111", 50, 4, margin=150, gap=70), noise=2)
    ImageDraw.Draw(picture).line([155, 201, 356, 201], "black", 3)
    assert builtin.read_picture(picture).text.replace(" ", "") == "11111"
