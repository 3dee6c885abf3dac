import numpy as np
import pytest

from rbf_desktop import Recognizer
from rbf_desktop.analysis.evaluation import evaluate
from rbf_desktop.model.editing import Renaming, blank, renamed
from rbf_desktop.model.settings import preset
from rbf_desktop.runtime.progress import drain
from rbf_desktop.storage.datasets.dataset import Drawings
from rbf_desktop.training.pipeline import train
from tests.paper import table
from tests.writing import coverage, paint, ruled, shaken, write

FLAT = "一二三川工口"


def examples(names, count, seed=0):
    rng, texts = np.random.default_rng(seed), [*names] * count
    writers = [f"writer {index // len(names)}" for index in range(len(texts))]
    return Drawings("own", [tuple(shaken(t, rng)) for t in texts], [[t] for t in texts], writers)


@pytest.fixture(scope="module")
def own():
    return Recognizer(drain(train(preset(), [examples(FLAT, 5)])))


def taught(model, names, count=3):
    drawings = examples(names, count)
    for strokes, text in zip(drawings.strokes, drawings.texts, strict=True):
        model = model.teach(strokes, text)
    return model


def test_symbols_of_separate_and_flat_strokes_stay_whole(own):
    assert drain(evaluate(own, [examples(FLAT, 10, seed=1)])).errors == 0


@pytest.mark.parametrize("text", ["一二三", "三川二", "口工一\n二三口"])
def test_they_are_read_in_rows(own, text):
    assert own.read_strokes(write(text, gap=36)).text == text


@pytest.mark.parametrize("pen", [3, 9])
@pytest.mark.parametrize("text", [*FLAT, "一二三", "口一川三"])
def test_in_a_picture_they_are_no_rules(own, text, pen):
    assert own.read_picture(paint(coverage(text, pen=pen, gap=36, margin=50), noise=2)).text == text


def test_the_papers_own_rules_are_no_symbols(own):
    picture = ruled(coverage("口三川", gap=36, margin=90), 130, (130, 160, 220))
    assert own.read_picture(picture).text == "口三川"


def test_a_stranger_is_not_sure(own):
    assert not any(own.read_strokes(write(text)).sure for text in "8W6")


@pytest.mark.parametrize("name", "π三川A")
def test_three_lessons_bring_a_symbol_among_the_digits(builtin, name):
    model, rng = taught(builtin, name), np.random.default_rng(5)
    assert model.alphabet == (*builtin.alphabet, name)
    assert [model.read_strokes(shaken(name, rng)).text for _ in range(10)] == [name] * 10
    for text in (f"2{name}+7", "0123456789", "3.14-1=2"):
        assert model.read_strokes(write(text, gap=30)).text == text


def test_a_new_symbol_costs_mnist_little_and_appears_in_its_matrix(builtin):
    before, after = (drain(evaluate(model)) for model in (builtin, taught(builtin, "π")))
    assert after.errors <= before.errors + 10
    assert after.alphabet[-1] == "π"


def test_an_alphabet_from_nothing_reads_before_any_training(builtin, tmp_path):
    Recognizer(blank(builtin.model)).save(tmp_path / "m.rbf")
    model = Recognizer.load(tmp_path / "m.rbf")
    assert (model.alphabet, model.read_strokes(write("7")).text) == ((), "?")
    assert model.read_picture(np.zeros((28, 28)) + np.eye(28)).sure is False
    assert drain(evaluate(taught(model, FLAT, 2), [examples(FLAT, 3, seed=1)])).errors == 0


def test_renaming_merging_and_deleting_a_trained_symbol(own):
    for new, text in (("two", "two"), ("三", "三"), ("?", "?")):
        model = Recognizer(renamed(own.model, [Renaming("二", new)]))
        assert "二" not in model.alphabet
        assert [model.read_strokes(write(t)).text for t in "二口"] == [text, "口"]


def test_names_stay_text(builtin, tmp_path):
    names = ["007", "7.0", "=A1", "<b>", "nan", "big star"]
    model = builtin
    for name, shape in zip(names, FLAT, strict=True):
        model = model.teach(write(shape), [name])
    model.save(tmp_path / "m.rbf")
    model = Recognizer.load(tmp_path / "m.rbf")
    assert [model.read_strokes(write(shape)).text for shape in FLAT] == names


def test_a_stranger_beside_a_symbol_does_not_swallow_it():
    model = Recognizer(drain(train(preset(), [examples("AM", 5)])))
    reading = model.read_strokes(write("7AM7", gap=35))
    assert ([s.symbol for s in reading.symbols[1:3]], len(reading.symbols), reading.sure) == (
        ["A", "M"],
        4,
        False,
    )


def test_an_own_symbol_leaves_a_tables_rules_as_rules(builtin):
    picture = table([list("3852"), list("7046"), list("2938"), list("6570")])
    taught = builtin.teach(write("π"), "π")
    assert taught.read_picture(picture).tables[0].texts == [
        list(row) for row in ("3852", "7046", "2938", "6570")
    ]
