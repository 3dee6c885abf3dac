"""Release 1.0.0 made these fixtures. Never regenerate them: they stand for users' files."""

import hashlib
import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from rbf_desktop import Recognizer
from rbf_desktop.recognition.document import Document
from rbf_desktop.runtime.progress import drain
from rbf_desktop.storage.datasets.sources import load

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize("name", ["quick", "best", "classic"])
def test_networks_and_lessons_read_as_they_did(name, saved_again, tmp_path):
    model = Recognizer.load(FIXTURES / f"version-1-{name}.rbf")
    if saved_again:
        model.save(tmp_path / "m.rbf")
        model = Recognizer.load(tmp_path / "m.rbf")
    with np.load(FIXTURES / "version-1-outputs.npz") as then:
        outputs = Recognizer(model.model).outputs(then["images"])
        np.testing.assert_allclose(outputs, then[name], atol=1e-3)
    assert [model.read_strokes(lesson.strokes).text for lesson in model.lessons] == ["4", "9"]
    for case in json.loads((FIXTURES / "version-1-readings.json").read_text()):
        if case[name]["text"] == case["best"]["text"]:  # what it misread may change
            assert model.read_strokes(case["strokes"]).text == case[name]["text"]


@pytest.mark.parametrize("built_in", [False, True])
def test_unsaved_lessons_come_back(tmp_path, small_file, built_in):
    name = "builtin" if built_in else hashlib.sha256(os.fsencode(small_file)).hexdigest()[:24]
    (folder := tmp_path / "lessons" / name).mkdir(parents=True)
    entry = FIXTURES / "version-1-journal-entry.json"
    shutil.copy(entry, folder / f"{json.loads(entry.read_text())['id']}.json")
    (folder / "deleted.json").write_text("null")
    for _ in range(2):
        document = Document(tmp_path, None if built_in else small_file)
        (lesson,) = document.lessons
        assert document.recognizer.read_strokes(lesson.strokes).text == "4"


def test_exported_lessons_open():
    assert drain(load(FIXTURES / "version-1-lessons.jsonl", "train")).counts().sum() == 2
