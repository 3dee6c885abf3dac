"""A mutated file loads or is refused clearly."""

import zipfile

import numpy as np
import pytest

from rbf_desktop import RBFError, Recognizer
from rbf_desktop.analysis.evaluation import evaluate
from rbf_desktop.analysis.explanation import Explainer
from rbf_desktop.recognition.document import Document
from rbf_desktop.runtime.progress import Timing, drain
from rbf_desktop.storage.models.report import run_rows
from rbf_desktop.storage.models.runs import Run, RunStore
from tests.storage.models.test_model_file import rewrite
from tests.storage.samples import PIXELS, drawings, table, write_idx
from tests.writing import coverage, paint, write

WORDS = [
    b"null",
    b"-1",
    b"1e999",
    b"NaN",
    b'""',
    b"[]",
    b"9" * 30,
    b"\xff" * 4,
    b"\0" * 4,
    b",",
    b"\n",
]


def mutate(content, rng):
    content = bytearray(content)
    for _ in range(rng.integers(1, 4)):
        # Headers and directories, at either end, matter most.
        near = min(int(rng.exponential(80)), len(content))
        at = rng.choice([near, len(content) - near, rng.integers(len(content) + 1)])
        word = WORDS[rng.integers(len(WORDS))]
        match rng.integers(8):
            case 0:
                del content[at:]
            case 1 | 2:
                content[at : at + rng.integers(6)] = word
            case 3:
                content[at : at + len(word)] = word
            case 4:
                content[at : at + 1] = b"%d" % rng.integers(10)
            case _:
                content[at : at + 1] = rng.bytes(1)
    return bytes(content)


def survive(path, use, rng, rounds):
    original, refused = path.read_bytes(), 0
    for _ in range(rounds):
        path.write_bytes(original)
        if zipfile.is_zipfile(path) and rng.random() < 0.6:  # past the archive's checksums
            with zipfile.ZipFile(path) as archive:
                names = archive.namelist()
            rewrite(path, rng.choice([names[0], *names]), lambda member: mutate(member, rng))
        else:
            path.write_bytes(mutate(original, rng))
        try:
            outputs = use(path)
        except RBFError as refusal:
            assert path.name in str(refusal)
            refused += 1
        else:
            assert np.isfinite(outputs).all()
    assert refused


def test_models(small, tmp_path, soak):
    def use(path):
        model = Recognizer.load(path)
        symbol, explainer = model.read_strokes(write("3")).symbols[0], Explainer(model)
        assert model.model.describe()
        explanation = explainer.explain(symbol.image)
        return [
            *symbol.outputs,
            symbol.confidence,
            *explanation.votes,
            *explainer.evidence(explanation).ravel(),
        ]

    small.teach(write("7"), 1).teach(write("π"), ["pi"]).save(tmp_path / "m.rbf")
    survive(tmp_path / "m.rbf", use, np.random.default_rng(0), 2000 if soak else 150)


@pytest.mark.parametrize("kind", ["idx", "idx.gz", "csv", "npz", "jsonl"])
def test_data_sets(small, digits, tmp_path, soak, kind):
    images, labels, path = digits.images[:4], digits.labels[:4], tmp_path / f"d.{kind}"
    if kind == "csv":
        path.write_text(table(images, labels, ["label", *PIXELS]))
    elif kind == "npz":
        np.savez_compressed(path, images=images / 255, labels=labels)
    elif kind == "jsonl":
        path.write_text(drawings("7", "4.1", "π"))
    else:
        path = write_idx(tmp_path, images, labels, "train-{}-idx{}-ubyte" + kind[3:])
    rng = np.random.default_rng(1)
    survive(path, lambda p: drain(evaluate(small, [p])).confidences, rng, 600 if soak else 60)


@pytest.mark.parametrize("suffix", ["png", "jpg", "gif", "bmp", "tif", "webp", "avif", "pdf"])
def test_pictures(small, tmp_path, soak, suffix):
    paint(coverage("7", size=30, pen=3, margin=8)).save(path := tmp_path / f"p.{suffix}")

    def use(picture):
        return [digit.outputs for digit in small.read_picture(picture).digits]

    survive(path, use, np.random.default_rng(2), 200 if soak else 25)


def test_runs_and_unsaved_lessons(small, tmp_path, soak):
    RunStore(tmp_path).add(Run.of(1, small.model, Timing(1.0, (0.5,)), "a", "width"))
    Document(tmp_path).change(small.teach(write("π"), "π").lessons)
    rng, outcomes = np.random.default_rng(3), set()
    for path in tmp_path.rglob("*.json"):
        original = path.read_bytes()
        for _ in range(600 if soak else 30):
            path.write_bytes(mutate(original, rng))
            runs, document = RunStore(tmp_path).load(), Document(tmp_path)
            assert len(list(run_rows(runs, curves=True))) >= len(runs)
            assert document.recognizer.read_strokes(write("7")).text == "7"
            outcomes.add(len(runs) + len(document.lessons))
        path.write_bytes(original)
    assert outcomes == {1, 2}
