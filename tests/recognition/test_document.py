"""No lesson is lost. A document that is simply dropped stands for a killed window."""

import pytest

from rbf_desktop import RBFError, Recognizer
from rbf_desktop.ink.strokes.points import as_strokes
from rbf_desktop.ink.strokes.stroke_ink import StrokeInk
from rbf_desktop.recognition.document import Document
from tests.writing import write


def teach(document, shape, label):
    document.change(document.recognizer.lessons_for(StrokeInk(as_strokes(write(shape))), label))


def labels(holder):
    return sorted(lesson.label for lesson in holder.lessons)


def test_unsaved_changes_come_back_with_their_own_model(tmp_path, small_file):
    document = Document(tmp_path, small_file)
    teach(document, "7", "1")
    teach(document, "3", "8")
    document.save(small_file)
    assert not document.modified
    document.change(remove=document.lessons[:1])
    teach(document, "5", "6")
    again = Document(tmp_path, small_file)
    assert (labels(again), again.modified) == ([6, 8], True)
    assert again.recognizer.read_strokes(write("5")).text == "6"
    assert labels(Document(tmp_path)) == []


def test_two_windows_keep_each_others_lessons(tmp_path, small_file):
    first, second = Document(tmp_path, small_file), Document(tmp_path, small_file)
    teach(first, "7", "1")
    teach(second, "3", "8")
    assert labels(Document(tmp_path, small_file)) == [1, 8]
    first.save(small_file)
    assert labels(Document(tmp_path, small_file)) == [1, 8]
    second.save(small_file)
    assert labels(Recognizer.load(small_file)) == [1, 8]


def test_lessons_carry_over_to_a_new_model_and_outlive_it(tmp_path, small):
    document = Document(tmp_path)
    teach(document, "7", "1")
    document.use(small.model, "Run 1")
    teach(document, "3", "8")
    assert document.recognizer.read_strokes(write("7")).text == "1"
    assert labels(Document(tmp_path)) == [1, 8]
    document.save(tmp_path / "new.rbf")
    assert labels(Recognizer.load(tmp_path / "new.rbf")) == [1, 8]
    assert labels(Document(tmp_path)) == []


def test_a_failed_save_keeps_the_lessons(tmp_path):
    document = Document(tmp_path)
    teach(document, "7", "1")
    with pytest.raises(RBFError, match="could not be saved"):
        document.save(tmp_path / "missing" / "m.rbf")
    assert (document.path, labels(Document(tmp_path))) == (None, [1])


def test_a_lesson_holds_even_if_it_cannot_be_stored(tmp_path):
    (tmp_path / "lessons").write_text("in the way")
    document = Document(tmp_path)
    with pytest.raises(RBFError, match="could not be made"):
        teach(document, "7", "1")
    assert labels(document) == [1]


def test_one_damaged_entry_spares_the_others(tmp_path):
    teach(Document(tmp_path), "7", "1")
    (tmp_path / "lessons" / "builtin" / "0.json").write_text('{"label"')
    assert labels(Document(tmp_path)) == [1]
