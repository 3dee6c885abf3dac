"""Release 2.0.0 made these fixtures. Never regenerate them: they stand for users' files."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from rbf_desktop import Recognizer
from rbf_desktop.recognition.document import Document
from rbf_desktop.recognition.examples import read_examples
from rbf_desktop.runtime.progress import drain
from rbf_desktop.storage.models.runs import RunStore

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.mark.parametrize("name", ["quick", "best"])
def test_networks_and_lessons_read_as_they_did(name):
    model = Recognizer.load(FIXTURES / f"version-2-{name}.rbf")
    with np.load(FIXTURES / "version-2-outputs.npz") as then:
        outputs = Recognizer(model.model).outputs(then["images"])
        np.testing.assert_allclose(outputs, then[name], atol=1e-3)
    assert [model.read_strokes(one.strokes).text for one in model.lessons] == ["×", "star", "?"]


@pytest.mark.parametrize("name", ["own", "digits"])
def test_networks_on_the_latest_features_read_as_they_did(name):
    model = Recognizer.load(FIXTURES / f"version-2-{name}.rbf")
    with np.load(FIXTURES / "version-2-more-outputs.npz") as then:
        np.testing.assert_allclose(
            Recognizer(model.model).outputs(then["images"]), then[name], atol=1e-3
        )
    (lesson,) = model.lessons
    assert (model.read_strokes(lesson.strokes).text, lesson.writer) == ("007", "writer 1")


def test_unsaved_lessons_runs_and_exported_drawings_open(tmp_path):
    home = shutil.copytree(FIXTURES / "version-2-home", tmp_path / "copy")
    (lesson,), (run,) = Document(home).lessons, RunStore(home).load()
    assert (lesson.label, lesson.writer) == ("007", "writer 1")
    assert "over" in Document(home).recognizer.model.classes
    assert (run.swept, run.swept_value, run.model.classes) == ("centers", 12, ("一", "二", "口"))
    (again,) = drain(read_examples([FIXTURES / "version-2-examples.jsonl"], ()))
    assert (again.label, again.writer, again.image.tolist()) == (
        "007",
        "writer 1",
        lesson.image.tolist(),
    )
