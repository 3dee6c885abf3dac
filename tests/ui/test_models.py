import csv
import sys
import time

import pytest
from PIL import Image
from PySide6.QtWidgets import QApplication, QMessageBox

from rbf_desktop import Recognizer
from rbf_desktop.ui import crashes
from rbf_desktop.ui.dialogs import Button
from tests.ui.user import wait_until


def test_draw_train_save_restart_load(start, tmp_path):
    user = start()
    user.draw("3")
    assert user.answer == "3"
    user.press("8")
    user.train()
    assert user.find("progress").value() == user.find("progress").maximum()
    assert user.workspace.recognizer.model.record.settings.preset == "quick"
    assert user.window.isWindowModified()
    outputs = user.workspace.selected.outputs
    user.file = tmp_path / "mine.rbf"
    user.press("Ctrl+S")
    assert not user.window.isWindowModified()
    user.quit()

    user = start()
    assert "mine.rbf" in user.window.windowTitle()
    user.window.commands["builtin"].trigger()
    user.draw("3")
    assert user.answer == "3"
    user.file = tmp_path / "mine.rbf"
    user.press("Ctrl+O")
    assert (user.answer, user.workspace.selected.outputs) == ("8", outputs)
    assert user.window.files.recent() == [str(user.file)]


def test_pause_resume_and_cancel_change_nothing(user):
    before, bar = user.workspace.recognizer, user.find("progress")
    user.choose(user.trainer.preset, "best")
    user.click("train")
    wait_until(lambda: bar.value() > 0)
    user.click("pause")
    paused_at, until = bar.value(), time.monotonic() + 0.3
    wait_until(lambda: time.monotonic() > until)
    assert (bar.value(), bar.text()) == (paused_at, "paused")
    user.click("pause")
    wait_until(lambda: user.trainer.runs.live)
    assert "fitting weights" in bar.text()
    assert "left" in bar.text()
    user.draw("5")
    assert user.answer == "5"
    user.click("pause")
    user.click("cancel")
    assert user.workspace.recognizer is before
    assert user.find("train").isEnabled()
    assert user.trainer.runs.runs == user.trainer.runs.live == []


@pytest.mark.parametrize("paused", [False, True])
def test_closing_mid_run_leaves_no_thread(user, paused):
    user.click("train")
    if paused:
        user.click("pause")
    user.quit()
    assert (user.gone, user.questions) == (True, 0)


def test_a_failed_run_changes_nothing(user, digits_file):
    before = user.workspace.recognizer
    user.use_data(digits_file, centers=1)
    user.train()
    assert "did not learn" in user.trainer.status.text()
    assert user.workspace.recognizer is before


def test_data_preview_runs_and_exports(user, digits, digits_file, tmp_path):
    user.use_data(digits_file)
    assert user.trainer.data.preview.counts == digits.counts().tolist()
    user.train()
    user.click(user.trainer.advanced)
    user.choose(user.trainer.form.method, "gradient descent")
    user.train()
    runs = user.trainer.runs
    assert runs.table.item(1, 1).text() == "quick, gradient"
    user.click_item(runs.table, 0, 1)
    user.click(runs.use)
    assert user.workspace.recognizer.model is runs.runs[0].model
    user.file = tmp_path / "curves"
    user.click("training-csv")
    user.click("training-png")
    rows = list(csv.DictReader((tmp_path / "curves.csv").read_text("utf-8-sig").splitlines()))
    points = [point for run in runs.runs for point in run.model.record.curve]
    assert [float(row["training_loss"]) for row in rows] == [point.loss for point in points]
    with Image.open(tmp_path / "curves.png") as picture:
        assert picture.width > 300
    upright = user.trainer.data.sources()[0].images
    user.click(user.trainer.data.transpose)
    user.wait_for(user.trainer.data.worker)
    assert (user.trainer.data.sources()[0].images == upright.swapaxes(1, 2)).all()


def test_asks_before_dropping_a_trained_model(user, digits_file, small_file, tmp_path):
    user.use_data(digits_file)
    user.train()
    model = user.workspace.recognizer.model
    user.reply = Button.Cancel
    user.drop(small_file)
    user.quit()
    user.reply = Button.Save  # and then no file is chosen
    user.quit()
    assert (user.gone, user.questions, user.workspace.recognizer.model) == (False, 3, model)
    user.file = tmp_path / "kept.rbf"
    user.drop(small_file)
    assert Recognizer.load(user.file).model.record == model.record
    assert user.workspace.document.path == small_file


def test_a_bad_model_leaves_the_open_one(user, tmp_path):
    before = user.workspace.recognizer
    (tmp_path / "bad.rbf").write_text("nonsense")
    user.drop(tmp_path / "bad.rbf")
    assert "bad.rbf: this is not an RBF Desktop model" in user.messages()[0]
    assert user.workspace.recognizer is before


def test_the_next_start_restores_lessons_even_if_the_model_is_gone(start, small_file):
    user = start()
    user.drop(small_file)
    user.draw("7")
    user.press("2")
    assert [lesson.label for lesson in start().workspace.document.lessons] == [2]
    small_file.unlink()
    user = start()
    user.draw("7")
    assert (user.answer, user.workspace.document.path) == ("2", None)


def test_an_unexpected_exception_is_shown_and_logged(user, tmp_path, monkeypatch):
    def broken():
        yield from ()
        raise ZeroDivisionError("on purpose")

    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(crashes._log, "handlers", [])
    crashes.install(tmp_path / "log")
    user.draw("7")
    user.trainer.worker.start(broken(), print)
    user.wait_for(user.trainer.worker)
    (box,) = [w for w in QApplication.topLevelWidgets() if isinstance(w, QMessageBox)]
    assert "on purpose" in box.text()
    box.accept()
    crashes._log.handlers[0].close()
    assert "ZeroDivisionError: on purpose" in (tmp_path / "log").read_text()
    assert (user.answer, user.find("train").isEnabled()) == ("7", True)
