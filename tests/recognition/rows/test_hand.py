import numpy as np
import pytest


def hooked(x, drop):
    """A 7 whose top drops by so much, until it is the upstroke of a 1."""
    return np.array([[x, drop], [x + 45, 0], [x + 32, 100]])


@pytest.fixture(scope="module")
def close_call(builtin):
    def lead(drop):
        outputs = builtin.read_strokes([hooked(0, drop)]).symbols[0].outputs
        return abs(outputs[1] - outputs[7])

    return min(range(45), key=lead)


@pytest.mark.parametrize(("change", "digit"), [(14, "1"), (-14, "7")])
def test_clear_digits_settle_a_close_call(builtin, close_call, change, digit):
    strokes = [hooked(0, close_call + change), hooked(70, close_call)]
    reading = builtin.read_strokes(strokes)
    assert (reading.text, reading.symbols[1].sure) == (digit * 2, False)
    assert {reading.symbols[1].alternative, digit} == {"1", "7"}


@pytest.mark.parametrize(("change", "digit"), [(14, "7"), (-14, "1")])
def test_a_lesson_or_a_narrowed_alphabet_is_never_overruled(builtin, close_call, change, digit):
    strokes = [hooked(0, close_call + change), hooked(70, close_call)]
    assert builtin.teach(strokes[1:], digit).read_strokes(strokes).text[1] == digit
    assert set(builtin.read_strokes(strokes, only=digit + "0").text) <= {digit, "?"}
