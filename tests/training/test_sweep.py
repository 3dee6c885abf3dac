import csv

import pytest

from rbf_desktop import RBFError, Recognizer
from rbf_desktop.cli import main
from rbf_desktop.model.settings import preset
from rbf_desktop.runtime.progress import drain
from rbf_desktop.training.pipeline import train
from rbf_desktop.training.sweep import Sweep, sweep_settings


def test_a_sweeps_run_is_the_one_that_train_makes(digits):
    steps, sweep = sweep_settings(preset(samples=300), "centers", "40, 20"), Sweep([digits])
    drain(sweep.prepare(steps[0]))
    for settings in steps:
        model = drain(sweep.run(settings))
        assert model.fingerprint == drain(train(settings, [digits])).fingerprint
        assert model.record.samples == 300


@pytest.mark.parametrize(
    ("name", "values", "words"),
    [
        ("rate", "", "cannot be swept"),
        ("centers", "1,000", "commas"),
        ("centers", "2.5", "whole"),
        ("width", "0", "between"),
        ("width", "nan", "between"),
    ],
)
def test_bad_values_are_named(name, values, words):
    with pytest.raises(RBFError, match=words):
        sweep_settings(preset(), name, values)


def test_the_command_shows_overfitting_and_keeps_the_best(digits_file, tmp_path, capsys):
    files = ["--data", digits_file, "--report", tmp_path / "r.csv", "-o", tmp_path / "m.rbf"]
    assert main(["train", "--sweep", "width=0.1,1", "--samples", "200", *map(str, files)]) == 0
    narrow, usual = csv.DictReader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines())
    assert (narrow["width"], narrow["centers"], narrow["final_training_error"]) == (
        "0.1",
        "1200",
        "0.0",
    )
    assert float(narrow["final_validation_error"]) > 3 * float(usual["final_validation_error"])
    assert Recognizer.load(tmp_path / "m.rbf").model.record.settings.width == 1
    assert "validation error" in capsys.readouterr().out


def test_a_report_replaces_no_data(digits_file, tmp_path, capsys):
    (table := tmp_path / "train.csv").write_text("label,pixel")
    assert (
        main(["train", "--sweep", "width", "--data", str(digits_file), "--report", str(table)]) == 1
    )
    assert (table.read_text(), "not a report" in capsys.readouterr().err) == ("label,pixel", True)


def test_too_many_centers_memorize_wrong_labels(digits, tmp_path):
    settings = preset(samples=400, wrong_labels=20)
    few, many = (drain(train(s, [digits])) for s in sweep_settings(settings, "centers", "40 400"))
    assert many.record.training_error < 0.02 < 0.15 < few.record.training_error
    assert many.record.error > 1.5 * few.record.error
    Recognizer(many).save(tmp_path / "m.rbf")
    assert Recognizer.load(tmp_path / "m.rbf").model.record.settings.wrong_labels == 20
