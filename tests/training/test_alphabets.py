import json

import numpy as np
import pytest

import rbf_desktop
from rbf_desktop import Recognizer
from rbf_desktop.analysis.evaluation import evaluate
from rbf_desktop.cli import main
from rbf_desktop.model.settings import preset
from rbf_desktop.runtime.progress import drain
from rbf_desktop.storage.datasets.dataset import Drawings
from rbf_desktop.storage.datasets.sources import BUILTIN, load
from rbf_desktop.training.data import gather
from rbf_desktop.training.pipeline import train
from rbf_desktop.training.validation import hold_out
from tests.recognition.test_own_symbols import FLAT, examples
from tests.writing import coverage, paint, shaken, write


def test_whole_writers_are_held_out_with_all_their_copies():
    drawings = examples(FLAT, 4)
    data = drain(gather([drawings], preset(), False, np.random.default_rng(0)))
    assert len({drawings.writers[index] for index in data.held_out.samples}) == 1
    assert len(data.held_out.samples) == len(FLAT)
    trained, everything = (
        np.count_nonzero(data.labels[rows] >= 0) for rows in (data.training, data.everything)
    )
    assert trained == 0.75 * everything
    assert "1 unseen writer" in drain(train(preset(), [drawings])).record.verdict


def test_the_only_writer_of_a_symbol_is_never_held_out():
    labels, writers = np.array([0, 1, 2, 0, 1, 0, 1]), np.array([0, 0, 0, 1, 1, 2, 2])
    for seed in range(10):
        assert hold_out(labels, writers, np.random.default_rng(seed)).samples.min() >= 3


def test_an_own_symbol_trains_beside_the_bundled_ones():
    model = Recognizer(drain(train(preset(), [BUILTIN, examples("πA", 3)])))
    assert model.read_strokes(write("2π-A=7.5", gap=30)).text == "2π-A=7.5"


def test_five_hundred_symbols():
    rng = np.random.default_rng(0)
    shapes = rng.random((500, 3, 3, 2))

    def drawn(count):
        strokes = [tuple(s + rng.normal(0, 0.015, s.shape)) for s in shapes for _ in range(count)]
        return Drawings("many", strokes, [[f"s{i}"] for i in range(500) for _ in range(count)])

    model = Recognizer(drain(train(preset(), [drawn(1)])))
    assert len(model.alphabet) == 500
    assert drain(evaluate(model, [drawn(1)])).errors < 25


@pytest.mark.parametrize("kind", ["folders", "npz", "small npz", "csv", "jsonl"])
def test_every_kind_of_data_set_takes_any_labels(tmp_path, capsys, kind):
    names = dict(zip(FLAT, ["one", "二", "007", "a b", "12", "none"], strict=True))
    shapes = [(s, size) for s in FLAT for size in (70, 80, 90, 100)]
    pictures = [paint(coverage(s, size, 6, page=(160, 160), at=(25, 25))) for s, size in shapes]
    labels, path = [names[s] for s, _ in shapes], tmp_path / f"set.{kind.split()[-1]}"
    small = np.array([p.convert("L").resize((40, 40)) for p in pictures])
    if kind == "folders":
        for number, (picture, label) in enumerate(zip(pictures, labels, strict=True)):
            (path / "train" / label).mkdir(parents=True, exist_ok=True)
            picture.save(path / "train" / label / f"{number}.png")
    elif kind == "csv":
        rows = (
            ",".join([label, *map(str, im.ravel())])
            for label, im in zip(labels, small, strict=True)
        )
        path.write_text("\n".join(rows), "utf-8")
    elif kind == "jsonl":
        rng = np.random.default_rng(0)
        rows = (
            {"label": [names[s]], "strokes": [one.tolist() for one in shaken(s, rng)]}
            for s, _ in shapes
        )
        path.write_text("\n".join(map(json.dumps, rows)))
    else:
        np.savez(path, images=small if "small" in kind else np.array(pictures), labels=labels)
    assert set(drain(load(path, "train")).alphabet) == set(labels)
    assert main(["train", "--data", str(path), "-o", str(tmp_path / "m.rbf")]) == 0
    model = Recognizer.load(tmp_path / "m.rbf")
    assert [model.read_picture(paint(coverage(s))).text for s in FLAT] == list(names.values())
    assert [model.read_strokes(write(s)).text for s in FLAT] == list(names.values())


@pytest.mark.parametrize("labels", [[",", ".", "a,b", "7"], [str(n) for n in range(20, 60, 10)]])
@pytest.mark.parametrize("last", [False, True])
def test_a_tables_labels_are_found_and_kept_as_they_are(digits, tmp_path, labels, last):
    rows = (
        [label, *map(str, image.ravel())]
        for label, image in zip(labels, digits.images, strict=False)
    )
    (tmp_path / "t.csv").write_text("\n".join(";".join(row[last:] + row[:last]) for row in rows))
    data = drain(load(tmp_path / "t.csv", "train"))
    assert [data.alphabet[label] for label in data.labels] == labels


def test_the_api_trains_evaluates_and_narrows(tmp_path):
    rng = np.random.default_rng(0)
    rows = (
        {"label": [name], "strokes": [s.tolist() for s in shaken(shape, rng)]}
        for name, shape in [("box", "口"), ("two", "二")] * 3
    )
    (path := tmp_path / "own.jsonl").write_text("\n".join(map(json.dumps, rows)))
    model = rbf_desktop.train(path)
    assert rbf_desktop.evaluate(model, path)["errors"] == 0
    assert model.read_strokes(write("口二"), only="box two").text == "box two"
