import csv
import time

import numpy as np
import pytest
from PIL import Image

from tests.ui.user import wait_until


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
    wait_until(lambda: user.window.trainer.live)
    assert "fitting weights" in bar.text()
    assert "left" in bar.text()
    user.draw("5")
    assert user.answer == "5"
    user.click("pause")
    user.click("cancel")
    assert user.workspace.recognizer is before
    assert user.find("train").isEnabled()
    assert user.window.trainer.runs == user.window.trainer.live == []


@pytest.mark.parametrize("paused", [False, True])
def test_closing_mid_run_leaves_no_thread(user, paused):
    user.click("train")
    if paused:
        user.click("pause")
    user.quit()
    assert (user.gone, user.questions) == (True, 0)


def test_a_run_that_learns_badly_is_a_row_and_changes_nothing(user, digits_file):
    before = user.workspace.recognizer
    user.use_data(digits_file, centers=1)
    user.train()
    assert "did not learn" in user.trainer.status.text()
    assert user.trainer.runs.table.rowCount() == len(user.trainer.runs.curves.legend) == 1
    assert user.workspace.recognizer is before


def test_data_preview_runs_and_exports(user, digits, digits_file, tmp_path):
    user.use_data(digits_file)
    assert user.trainer.data.preview.counts == digits.counts().tolist()
    user.train()
    user.click(user.trainer.advanced)
    user.choose(user.trainer.form.method, "gradient descent")
    user.train()
    runs = user.tab("Train").runs
    assert "gradient" in runs.table.item(1, 1).text()
    user.click_item(runs.table, 0, 1)
    user.click(runs.use)
    assert user.workspace.recognizer.model is user.window.trainer.runs[0].model
    user.file = tmp_path / "curves"
    user.click("training-csv")
    user.click("training-png")
    rows = list(csv.DictReader((tmp_path / "curves.csv").read_text("utf-8-sig").splitlines()))
    points = [point for run in user.window.trainer.runs for point in run.model.record.curve]
    assert [float(row["training_loss"]) for row in rows] == [point.loss for point in points]
    assert (rows[0]["centers"], float(rows[-1]["at_epoch"]) > 1) == ("60", True)
    with Image.open(tmp_path / "curves.png") as picture:
        assert picture.height > 2 * runs.curves.height()  # by its legend


def test_transposed_data_is_set_upright_with_a_message(user, digits, tmp_path):
    np.savez(tmp_path / "d.npz", images=digits.images.swapaxes(1, 2), labels=digits.labels)
    user.use_data(tmp_path / "d.npz")
    assert "only with Transpose on" in user.messages()[0]
    assert user.trainer.data.transpose.isChecked()
    assert np.array_equal(user.trainer.data.sources()[0].images, digits.images)


def test_transpose_can_be_ticked_for_shapes_that_are_no_digits(user, digits, tmp_path):
    np.savez(tmp_path / "d.npz", images=digits.images, labels=9 - digits.labels)
    user.use_data(tmp_path / "d.npz")
    user.click(user.trainer.data.transpose)
    user.wait_for(user.trainer.data.worker)
    assert np.array_equal(user.trainer.data.sources()[0].images, digits.images.swapaxes(1, 2))


def test_one_action_sweeps_and_plots_both_errors(start, digits_file):
    user = start()
    before = user.workspace.recognizer
    user.use_data(digits_file)
    user.click(user.trainer.experiment)
    user.choose(user.trainer.swept, "regularization")
    user.click("sweep")
    user.wait_for(user.trainer.worker)
    assert user.workspace.recognizer is before
    for view in (user.trainer.runs, start().tab("Train").runs):
        training, unseen = (curve.getData()[1] for curve in view.curves.sweep.item.listDataItems())
        assert (len(training), training[-1] > training[0], unseen[0] > training[0]) == (
            7,
            True,
            True,
        )
    user.choose(view.against, "against seconds")
    assert len(view.curves.loss.item.listDataItems()) == 7


def test_no_validation_curve_without_validation_data(user, digits, tmp_path):
    np.savez(tmp_path / "d.npz", images=digits.images[:12], labels=digits.labels[:12])
    user.use_data(tmp_path / "d.npz")
    user.train()
    curves = user.trainer.runs.curves
    assert [
        plot.item.listDataItems()[0].getData()[0] is None for plot in (curves.loss, curves.error)
    ] == [False, True]
