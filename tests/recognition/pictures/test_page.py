import numpy as np
import pytest
from PIL import Image, ImageDraw

from tests.paper import CELL, MARGIN, TABLE, photographed, table, table_ink
from tests.writing import coverage, paint, ruled

ROWS = "385 27\n6094 13\n72 548"


@pytest.mark.parametrize("rules", [True, False])
def test_tables_keep_their_empty_cells(builtin, rules):
    (found,) = builtin.read_picture(table(rules=rules)).tables
    assert found.texts == TABLE


def test_a_cell_knows_its_place_and_its_doubt(builtin):
    found = builtin.read_picture(table([["12", "M"], ["", "85"]])).tables[0]
    assert [[cell.sure for cell in row] for row in found.rows] == [[True, False], [True, True]]
    assert found.rows[1][0].box == pytest.approx(
        (MARGIN, MARGIN + CELL[1], MARGIN + CELL[0], MARGIN + 2 * CELL[1]), abs=5
    )


@pytest.mark.parametrize("seed", range(4))
def test_a_photo_of_a_table_any_way_up(builtin, seed):
    reading = builtin.read_picture(photographed(table_ink(), seed).rotate(-90 * seed, expand=True))
    assert (reading.turn, reading.tables[0].texts) == (90 * seed, TABLE)


def test_squared_paper_is_no_table(builtin):
    reading = builtin.read_picture(ruled(coverage("3852", margin=150), 40, (140, 160, 200), True))
    assert (reading.text, reading.tables) == ("3852", ())


def test_a_box_for_each_digit_is_one_number(builtin):
    picture = paint(np.hstack([coverage(d, 60, 5, page=(90, 200), at=(25, 70)) for d in "4726"]))
    wider = Image.new("RGB", (460, 200), (245, 245, 240))
    wider.paste(picture, (50, 0))
    for left in range(50, 410, 90):
        ImageDraw.Draw(wider).rectangle([left, 50, left + 90, 150], outline="black", width=2)
    assert builtin.read_picture(wider).text == "4726"


@pytest.mark.parametrize("clutter", ["scanner's edge", "brackets", "underline", "ring"])
def test_no_large_mark_erases_the_writing(builtin, clutter):
    picture = paint(coverage(ROWS, 50, 4, margin=110))
    draw, (width, height) = ImageDraw.Draw(picture), picture.size
    if clutter == "scanner's edge":
        draw.rectangle([0, 0, 9, height], "black")
    elif clutter == "brackets":
        for x, hook in ((70, 18), (width - 70, -18)):
            corners = [(x + hook, 90), (x, 90), (x, height - 90), (x + hook, height - 90)]
            draw.line(corners, "black", 4)
    elif clutter == "underline":
        draw.line([(100, height - 95), (width - 100, height - 92)], "black", 4)
    else:
        draw.ellipse([30, 30, width - 30, height - 30], outline="black", width=4)
    assert builtin.read_picture(picture).text == ROWS


def test_a_heading_stands_as_unknown_and_the_numbers_stay(builtin):
    reading = builtin.read_picture(paint(coverage("MAKE\n" + ROWS, 50, 4, gap=14)))
    assert reading.text.replace(" ", "") == "?\n" + ROWS.replace(" ", "")
    assert not reading.sure


def test_writing_of_several_sizes(builtin):
    large = coverage("472", 110, 6, page=(700, 200))
    small = coverage("3805\n926", 40, 4, page=(700, 200))
    assert builtin.read_picture(paint(np.vstack([large, small]))).text == "472\n3805\n926"


@pytest.mark.parametrize("gap", [22, 45])
@pytest.mark.parametrize("text", ["3.14", "-0.5", "12:30", "7,89"])
def test_small_signs_are_no_specks(builtin, text, gap):
    assert builtin.read_picture(paint(coverage(text, 60, 6, gap=gap), noise=3)).text == text


def test_a_long_row_is_never_taken_for_one_symbol(builtin):
    text = "7 5 0 0 7 5 3 8 2 6 9 4 0 7 3 5"
    assert builtin.read_picture(paint(coverage(text, 40, 4))).text == text


@pytest.mark.parametrize("letter", "MWK")
def test_a_letter_in_a_column_of_numbers_is_no_number(builtin, letter):
    cells = [*TABLE[:2], ["3", "6.90", letter], *TABLE[2:]]
    assert builtin.read_picture(table(cells)).tables[0].texts[2] == ["3", "6.90", "?"]
