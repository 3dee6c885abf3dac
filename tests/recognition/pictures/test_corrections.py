import numpy as np
import pytest

from rbf_desktop.recognition.pictures.corrections import Correction, corrected
from tests.paper import TABLE, table


@pytest.fixture(scope="module")
def reading(builtin):
    return builtin.read_picture(table())


def retyped(cell, text):
    return Correction(cell.box, tuple(symbol.box for symbol in cell.symbols), tuple(text))


def test_any_run_of_corrections_gives_what_was_typed(builtin, reading):
    rng = np.random.default_rng(0)
    for _ in range(30):
        expected, now, corrections = [list(row) for row in TABLE], reading, []
        for row, column in rng.integers([4, 3], size=(8, 2)):
            expected[row][column] = "".join(rng.choice(list("0189.-kg"), rng.integers(5)))
            corrections.append(retyped(now.tables[0].rows[row][column], expected[row][column]))
            now = corrected(builtin.judge, reading, corrections)
            assert now.tables[0].texts == expected
            lines = (" ".join(filter(None, line)) for line in expected)
            assert now.text == "\n".join(filter(None, lines))


def test_a_correction_outlasts_a_reading_by_another_model(builtin, small, reading):
    correction = retyped(reading.tables[0].rows[1][2], "709")
    cell = corrected(small.judge, small.read_picture(table()), [correction]).tables[0].rows[1][2]
    assert (cell.text, cell.sure) == ("709", True)
