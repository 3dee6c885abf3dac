import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from scipy.interpolate import CubicSpline

from rbf_desktop import RBFError
from rbf_desktop.model.settings import preset
from tests.writing import write


def test_the_built_in_model_has_the_best_presets_settings(builtin):
    assert builtin.model.record.settings == preset("best", seed=1)
    assert builtin.lessons == ()


@pytest.mark.parametrize("text", [*"0123456789", "2027", "11", "457", "12\n34", "1\n7"])
def test_reads_digits_numbers_and_rows(builtin, text):
    reading = builtin.read_strokes(write(text))
    assert (reading.text, reading.sure) == (text, True)
    assert all(
        len(digit.outputs) == 21 and digit.image.shape == (28, 28) for digit in reading.digits
    )


@pytest.mark.parametrize("seed", range(25))
def test_order_size_and_place_do_not_matter(builtin, seed):
    rng = np.random.default_rng(seed)
    text = "".join(map(str, rng.integers(10, size=rng.integers(1, 7))))
    strokes = write(text, rng.uniform(0, 50), *rng.normal(0, 500, 2), 10 ** rng.uniform(-2, 4))
    assert builtin.read_strokes([strokes[i] for i in rng.permutation(len(strokes))]).text == text


@pytest.mark.parametrize("strokes", [[], [[]]])
def test_no_ink_gives_no_answer(builtin, strokes):
    reading = builtin.read_strokes(strokes)
    assert (reading.text, reading.digits, reading.sure) == ("", [], False)


def test_scribbles_are_not_sure(builtin):
    rng = np.random.default_rng(0)
    curves = (CubicSpline(np.linspace(0, 1, 12), rng.random((12, 2))) for _ in range(100))
    assert sum(builtin.read_strokes([c(np.linspace(0, 1, 90))]).sure for c in curves) <= 10


def test_teaching_returns_a_new_recognizer_that_generalizes(builtin):
    taught = builtin.teach(write("7"), 4)
    wobbly = [s + np.random.default_rng(0).normal(0, 1.5, s.shape) for s in write("7")]
    assert taught.read_strokes(write("7", size=31)).sure
    assert taught.read_strokes(wobbly).text == "4"
    assert taught.read_strokes(write("0125689")).text == "0125689"
    assert (builtin.read_strokes(write("7")).text, builtin.lessons) == ("7", ())


def test_the_latest_lesson_decides_the_grouping(builtin):
    strokes, model = write("17", gap=60), builtin
    for text in ("4", "12", "9", "71"):
        model = model.teach(strokes, text)
        assert model.read_strokes(strokes).text == text
    assert builtin.teach(write("4"), "11").read_strokes(write("4")).text == "11"


@pytest.mark.parametrize("seed", range(10))
def test_any_drawing_reads_as_taught(builtin, seed):
    rng = np.random.default_rng(seed)
    drawings = [rng.random((rng.integers(1, 5), 3, 2)) * [rng.uniform(0.5, 4), 1] for _ in range(8)]
    labels, model = rng.integers(10, size=8), builtin
    for strokes, label in zip(drawings, labels, strict=True):
        model = model.teach(strokes, label)
    assert [model.read_strokes(strokes).text for strokes in drawings] == list(map(str, labels))


def test_teaching_a_stem_as_1_does_not_split_a_4(builtin):
    assert builtin.teach(write("4")[1:], 1).read_strokes(write("4")).text == "4"


@pytest.mark.parametrize(
    "strokes, label, cause",
    [
        ([], 1, "no ink"),
        (write("1"), "", "missing"),
        (write("1"), ["x" * 99], "too many characters"),
        (write("1"), "12", "cut"),
    ],
)
def test_bad_lessons_are_refused(builtin, strokes, label, cause):
    with pytest.raises(RBFError, match=cause):
        builtin.teach(strokes, label)


def test_reading_needs_neither_scikit_learn_nor_qt():
    code = (
        "import sys; from rbf_desktop import Recognizer;"
        "Recognizer.load().read_strokes([[[0, 0], [0, 9]]]);"
        "print({'sklearn', 'scipy', 'PySide6'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_longest_allowed_scribble_takes_little_memory(builtin):
    strokes = np.random.default_rng(0).random((4, 50_000, 2))
    tracemalloc.start()
    reading = builtin.read_strokes(strokes)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert not reading.sure
    assert peak < 2e8


@pytest.mark.parametrize("shape, key", ["09", "17", "49", "38"])
def test_one_wrong_lesson_spares_other_peoples_digits(builtin, mnist, shape, key):
    taught = builtin.teach(write(shape), key)
    others = mnist.images[mnist.labels == int(shape)][:1000]
    before, after = (
        (m.outputs(others).argmax(axis=1) != int(shape)).sum() for m in (builtin, taught)
    )
    assert taught.read_strokes(write(shape)).text == key
    assert after <= before + 20
