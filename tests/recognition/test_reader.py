"""Signs, spaces, joined digits, and ink that is no symbol."""

import numpy as np
import pytest

from rbf_desktop import RBFError, Recognizer
from rbf_desktop.analysis.arithmetic import outcomes
from rbf_desktop.ink.strokes.points import as_strokes
from rbf_desktop.ink.strokes.stroke_ink import StrokeInk
from rbf_desktop.recognition.reader import Reader
from tests.writing import arc, write

LINES = [
    "3.14",
    "7,89",
    "-42",
    "1/2",
    "12:30",
    "12 34",
    "(8+5)×2=26",
    "63÷7-1",
    "1/4/2020",
    "5 -3",
    "0.5\n-1.25",
]


@pytest.mark.parametrize("text", LINES)
def test_numbers_as_people_write_them(builtin, text):
    strokes = write(text)
    for order in (strokes, strokes[::-1]):
        reading = builtin.read_strokes(order)
        assert (reading.text, reading.sure) == (text, True)
    assert [one.symbol for one in reading.symbols] == list("".join(text.split()))
    assert [one.digit for one in reading.digits] == [int(c) for c in text if c.isdigit()]


def test_the_alphabet_orders_the_outputs(builtin):
    assert "".join(builtin.alphabet) == "0123456789.,-+×÷/:=()"
    for one in builtin.read_strokes(write("(8+5)×2=")).symbols:
        assert builtin.alphabet[np.argmax(one.outputs)] == one.symbol


@pytest.mark.parametrize("sign", "-+×÷:=()")
def test_a_sign_alone(builtin, sign):
    assert builtin.read_strokes(write(sign)).text == sign


@pytest.mark.parametrize("lean", [-10, 0, 10, 20])
def test_a_lone_upright_stroke_is_a_1(builtin, lean):
    reading = builtin.read_strokes([[[lean, 0], [0, 100]]])
    assert (reading.text, reading.sure) == ("1", True)


def test_a_lone_tap_is_no_digit(builtin):
    assert builtin.read_strokes([[[5, 5]]]).text in ".?"


@pytest.mark.parametrize(
    "gap, text", [(5, "2057"), (45, "2057"), (105, "2 0 5 7"), (400, "2 0 5 7")]
)
def test_only_a_wide_gap_is_a_space(builtin, gap, text):
    assert builtin.read_strokes(write("2057", gap)).text == text


def test_digits_joined_in_one_stroke_are_cut_apart(builtin):
    zeros = [point for x in (30, 105, 180) for point in arc(x, 50, 28, 50, -80, -440)]
    assert builtin.read_strokes([zeros[:48]]).text == "00"
    assert builtin.read_strokes([*write("5", x=-80), zeros]).text == "5000"
    twenty = [*write("2")[0].tolist(), *arc(108, 50, 28, 50, 100, -270)]
    assert builtin.read_strokes([twenty]).text == "20"


@pytest.mark.parametrize(
    "written, text",
    [*((letter, "?") for letter in "AEKMWhm"), ("MAKE 12", "? 12"), ("35mm", "35?")],
)
def test_letters_and_words_stand_as_one_question_mark(builtin, written, text):
    reading = builtin.read_strokes(write(written))
    assert (reading.text, reading.sure) == (text, False)


@pytest.mark.parametrize("seed", range(20))
def test_no_ink_is_dropped(builtin, seed):
    rng = np.random.default_rng(seed)
    extra = rng.uniform(-100, 400, 2) + rng.normal(
        0, 10 ** rng.uniform(-1, 2), (rng.integers(1, 5), 2)
    )
    strokes = [*write("4071"), extra]
    reading = builtin.read_strokes(strokes)
    boxes = np.array([*(one.box for one in reading.symbols), *reading.borders])
    for stroke in strokes:
        assert ((boxes[:, :2] - 2 <= stroke[0]) & (stroke[0] <= boxes[:, 2:] + 2)).all(axis=1).any()


def test_an_underline_is_kept_apart_and_a_fraction_is_not_sure(builtin):
    reading = builtin.read_strokes([*write("2027"), [[-10, 115], [340, 118]]])
    assert (reading.text, reading.sure, len(reading.borders)) == ("2027", True, 1)
    reading = builtin.read_strokes([*write("3\n4"), [[-15, 125], [80, 125]]])
    assert (reading.text, reading.sure) == ("3\n?\n4", False)


@pytest.mark.parametrize("text", [".5", ".25", "4+.9="])
def test_a_number_may_start_with_its_point(builtin, text):
    assert builtin.read_strokes(write(text)).text == text


@pytest.mark.parametrize("mark", "023")
def test_a_power_or_a_degree_is_no_sure_digit(builtin, mark):
    assert not builtin.read_strokes([*write("38"), *write(mark, x=155, y=-25, size=45)]).sure


@pytest.mark.parametrize("cents", ["99", "50", "35"])
def test_raised_cents_make_no_sure_number(builtin, cents):
    assert not builtin.read_strokes([*write("38"), *write(cents, x=165, y=-5, size=52)]).sure


def test_an_apostrophe_is_no_sure_comma(builtin):
    assert not builtin.read_strokes(
        [*write("38"), [[168, -10], [163, 20]], *write("250", x=188)]
    ).sure


def test_a_short_underline_is_no_part_of_its_digits(builtin):
    reading = builtin.read_strokes([*write("8+64=72"), [[395, 122], [565, 121]]])
    assert (reading.text, len(reading.borders)) == ("8+64=72", 1)


@pytest.mark.parametrize(
    ("terms", "total", "result"),
    [("47\n+38", "85", "✓ true"), ("47\n-38", "20", "✗ false"), ("47\n20\n+38", "", "= 105")],
)
def test_a_sum_in_a_column_is_worked_out(builtin, terms, total, result):
    rule = 150 * terms.count("\n") + 135
    reading = builtin.read_strokes(
        [*write(terms), [[-20, rule], [260, rule]], *write(total, y=rule + 35)]
    )
    assert (reading.text, outcomes(reading)[-1].text) == (f"{terms}\n{total}".strip(), result)


@pytest.mark.parametrize("terms", ["3+4\n×2", "10\n+2\n×3", "1\n47\n+38"])
def test_a_column_that_may_mean_several_things_is_not_marked(builtin, terms):
    rule = 150 * terms.count("\n") + 135
    strokes = [*write(terms), [[-20, rule], [260, rule]], *write("85", y=rule + 35)]
    assert not any(outcomes(builtin.read_strokes(strokes)))


@pytest.mark.parametrize("text", ["3.25", "5/2", "7+4", "-42", "(6)"])
def test_a_sign_that_a_model_does_not_know_is_a_question_mark(small, text):
    reading = small.read_strokes(write(text))
    assert (reading.text, reading.sure) == ("".join(c if c.isdigit() else "?" for c in text), False)
    assert small.teach(write(text), text).read_strokes(write(text)).text == text


def test_only(builtin):
    assert builtin.read_strokes(write("3/4"), only="0123456789").text == "314"
    reading = builtin.read_strokes(write("3.4"), only="0123456789")
    assert not reading.sure
    assert set(reading.text) <= set("0123456789?")
    for only, cause in (("12z", "no symbol 'z'"), ("", "at least one"), (7, "at least one")):
        with pytest.raises(RBFError, match=cause):
            builtin.read_strokes(write("1"), only)


def test_signs_and_no_symbol_can_be_taught_and_saved(builtin, tmp_path):
    builtin.teach(write("2,5"), "2.5").teach(write("8"), "?").save(tmp_path / "m.rbf")
    model = Recognizer.load(tmp_path / "m.rbf")
    assert model.read_strokes(write("2,5")).text == "2.5"
    assert (model.read_strokes(write("8")).text, model.read_strokes(write("8")).sure) == (
        "?",
        False,
    )


def test_a_reader_that_remembers_reads_as_a_fresh_one(builtin):
    reader, ink, strokes = Reader(builtin.judge), None, as_strokes(write("1.5+\n(47)"))
    for count in (*range(len(strokes)), 3, len(strokes)):
        ink = StrokeInk(strokes[:count], ink)
        (remembered,), fresh = reader.read([ink]), builtin.read_strokes(strokes[:count])
        assert remembered.text == fresh.text
        assert [one.confidence for one in remembered.symbols] == pytest.approx(
            [one.confidence for one in fresh.symbols], abs=0.01
        )


def test_a_loop_that_reaches_into_its_tail_is_one_row(builtin):
    loop, tail = (
        np.array(arc(25, 28, 24, 28, 0, 360)),
        np.array([[50, 38], [48, 80], [30, 104], [6, 96]]),
    )
    assert builtin.read_strokes([loop, tail]).text == "9"


@pytest.mark.parametrize("tap", [[[0, 0]], [[0, 0], [0, 2]], [[0, 0], [1, 1], [0, 3]]])
def test_a_tap_far_from_the_writing_is_no_digit(builtin, tap):
    reading = builtin.read_strokes([*write("20"), np.array(tap) + np.array([-60, 260])])
    assert (len(reading.symbols), [one.symbol for one in reading.digits]) == (3, ["2", "0"])


def test_a_very_long_equals_sign(builtin):
    bars = [[[-330, y], [-40, y + 3]] for y in (35, 65)]
    assert builtin.read_strokes([*bars, *write("50")]).text == "=50"
