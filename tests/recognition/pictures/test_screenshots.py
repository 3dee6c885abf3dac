import numpy as np
import pytest
from PIL import ImageDraw, ImageOps

from tests.paper import screenshot
from tests.writing import coverage, paint, saved


def amounts(pattern, seed=0):
    values = np.random.default_rng(seed).uniform(1000, 99999, (7, 4))
    return [[pattern.format(value) for value in row] for row in values]


def share_right(builtin, picture, cells):
    found = np.array(builtin.read_picture(picture).tables[0].texts)
    assert found.shape == np.shape(cells)
    return (found == np.array(cells)).mean()


@pytest.mark.parametrize("size", [14, 16, 20, 28])
@pytest.mark.parametrize("rules", ["black", "lightgray", None])
def test_a_dense_table(builtin, size, rules):
    cells = amounts("{:.2f}", size)
    assert share_right(builtin, screenshot(cells, size, rules=rules or "white"), cells) > 0.9


@pytest.mark.parametrize("size", [14, 20])
def test_a_dense_table_as_a_jpeg(builtin, size):
    cells = amounts("{:.2f}")
    picture = saved(screenshot(cells, size), "JPEG", quality=90)
    assert share_right(builtin, picture, cells) > 0.8


def test_a_dense_table_in_dark_colors(builtin):
    cells = amounts("{:.2f}")
    assert share_right(builtin, ImageOps.invert(screenshot(cells, 18)), cells) > 0.9


@pytest.mark.parametrize("size", [16, 28])
def test_light_writing_on_colored_rows_is_read_with_the_rest(builtin, size):
    cells, fills = amounts("{:.0f}"), {0: (47, 84, 150), 3: (0, 120, 215), 6: "black"}
    assert share_right(builtin, screenshot(cells, size, fills), cells) == 1


@pytest.mark.parametrize("size", [15, 26])
@pytest.mark.parametrize("pattern", ["-{:.1f}", ".{:.0f}", "{:,.0f}"])
def test_small_signs_are_kept(builtin, size, pattern):
    cells = amounts(pattern)
    assert share_right(builtin, screenshot(cells, size), cells) > 0.9


@pytest.mark.parametrize("pattern", ["{:.0f}°", "{:.0f}%", "${:.0f}"])
def test_other_signs_never_make_a_sure_number(builtin, pattern):
    (table,) = builtin.read_picture(screenshot(amounts(pattern), 22)).tables
    assert not any(cell.sure for row in table.rows for cell in row)


@pytest.mark.parametrize("size", [15, 24])
def test_numbers_among_many_words_are_read(builtin, size):
    numbers = [row[0] for row in amounts("{:.2f}")]
    lines = [[f"We have a new mean amount near {number}   no more"] for number in numbers]
    text = builtin.read_picture(screenshot(lines, size, rules="white")).text
    assert sum(number in text for number in numbers) >= 6


def test_a_larger_title_is_one_row(builtin):
    picture = ImageOps.expand(screenshot(amounts("{:.2f}"), 20), (0, 80, 0, 0), "white")
    ImageDraw.Draw(picture).text((30, 10), "2058", "black", font_size=48)
    assert builtin.read_picture(picture).text.startswith("2058\n")


def test_handwriting_beside_a_printed_label_is_read(builtin):
    picture = paint(
        coverage("857\n362\n409", 30, 3, page=(400, 200), at=(220, 30)), paper=(255,) * 3
    )
    for row in range(3):
        ImageDraw.Draw(picture).text((20, 35 + 45 * row), "2008028", "black", font_size=26)
    assert builtin.read_picture(picture).text.split()[1::2] == ["857", "362", "409"]


def test_a_dash_alone_in_its_cell_is_read(builtin):
    cells = amounts("{:.0f}")
    cells[2][1] = cells[4][3] = "-"
    assert share_right(builtin, screenshot(cells, 18), cells) == 1


@pytest.mark.parametrize("size", [14, 22])
@pytest.mark.parametrize(("written", "read"), [("${:.2f}", "?{:.2f}"), ("{:.0f}°", "{:.0f}?")])
def test_other_signs_are_no_digits(builtin, size, written, read):
    assert share_right(builtin, screenshot(amounts(written), size), amounts(read)) > 0.9


def test_touching_fours_are_not_crossed_out(builtin):
    cells = [[f"{row}44.{column}44" for column in range(4)] for row in range(1, 8)]
    assert share_right(builtin, screenshot(cells, 26), cells) == 1


def test_a_hyphen_that_touches_its_digits_is_read(builtin):
    cells = [[f"20{year}-0{month}-{year - 8}" for month in range(4, 8)] for year in range(18, 25)]
    assert share_right(builtin, screenshot(cells, 13), cells) > 0.9


def test_a_zero_with_a_dot_in_it_is_no_frame(builtin):
    ink = coverage("3057", 40, 4, page=(240, 100), at=(40, 30))
    zero = builtin.read_picture(paint(ink)).symbols[1].box
    x, y = round(zero.middle_x), round(zero.middle_y)
    ink[y - 7 : y + 7, x - 2 : x + 2] = 1
    reading = builtin.read_picture(paint(ink))
    assert (reading.text, reading.borders) == ("3057", ())
