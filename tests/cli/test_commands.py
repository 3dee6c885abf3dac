import json
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest

from rbf_desktop import Recognizer
from rbf_desktop.cli import main
from rbf_desktop.ui.app import system_libraries
from tests.paper import TABLE, save_pages, table
from tests.writing import coverage, paint, write


@pytest.fixture
def run(capsys):
    def command(*words):
        return main(list(map(str, words))), *capsys.readouterr()

    return command


def test_train_info_evaluate(run, digits_file, tmp_path):
    model = tmp_path / "m.rbf"
    status, out, err = run(
        "train", "-o", model, "--data", digits_file, "--centers", 50, "--seed", 4
    )
    assert (status, "50 centers" in out, "100%" in err) == (0, True, True)
    assert Recognizer.load(model).model.record.settings.seed == 4
    assert "digits.npz" in run("info", model)[1]
    figures = json.loads(run("evaluate", "--model", model, "--json")[1])
    assert figures["count"] == 10_000
    assert 0 < figures["errors"] < 600
    assert f"{figures['errors']} of 10,000 wrong" in run("evaluate", "--model", model)[1]


def test_own_data_adds_to_the_bundled(run, digits_file, tmp_path):
    sources = "--data", "builtin", "--data", digits_file
    assert run("train", "-o", tmp_path / "m.rbf", *sources, "--centers", 30)[0] == 0
    record = Recognizer.load(tmp_path / "m.rbf").model.record
    assert record.sources == ("MNIST train", "drawn styles", "digits.npz")
    assert record.samples > 70_000


def test_predict_reads_on_past_a_bad_file(run, tmp_path):
    folder = tmp_path / "scans"
    folder.mkdir()
    for name, text in (("10.png", "42"), ("2 é <b>.JPG", "7")):
        paint(coverage(text)).save(folder / name)
    (folder / "3.png").write_text("no picture")
    (folder / ".DS_Store").write_text("stray")
    status, out, err = run("predict", folder, "missing.png", "--json")
    first, bad, last, missing = map(json.loads, out.splitlines())
    assert (status, first["text"], last["text"]) == (1, "7", "42")
    assert first["file"] == str(folder / "2 é <b>.JPG")
    assert set(first["digits"][0]) >= {"digit", "confidence", "sure", "outputs", "box"}
    assert "not a picture" in bad["error"]
    assert missing == {"file": "missing.png", "error": "No such file or directory"}
    assert "3.png" in err
    assert run("predict", folder / "10.png")[:2] == (0, "42\n")


def test_a_large_batch_keeps_its_order(run, tmp_path):
    pictures = [paint(coverage(str(digit), size=30, pen=3, margin=8)) for digit in range(10)]
    for number in range(80):
        pictures[number % 10].save(tmp_path / f"{number}.png")
    (tmp_path / "5.png").write_text("no picture")
    status, out, _ = run("predict", tmp_path, "--json")
    texts = [json.loads(line).get("text", "x") for line in out.splitlines()]
    assert (status, "".join(texts)) == (1, "01234x6789" + "0123456789" * 7)


@pytest.mark.parametrize(
    "words, cause",
    [
        (["info", "missing.rbf"], "missing.rbf: No such file"),
        (["predict", ""], "the file name is empty"),
        (["evaluate", ""], "the file name is empty"),
        (["info", ""], "the file name is empty"),
        (["train", "-o", ""], "the file name is empty"),
        (["predict", "x" * 300], "too long"),
        (["evaluate", "x" * 300], "too long"),
        (["train", "-o", "x" * 300], "too long"),
        (["evaluate", __file__], "a data set is"),
        (["train", "-o", "no/such/folder.rbf"], "folder is missing"),
        (["train", "-o", "m.rbf", "--centers", "99999999"], "between 1 and 10,000"),
    ],
)
def test_failures_name_their_cause(run, words, cause):
    status, out, err = run(*words)
    assert (status, out) == (1, "")
    assert cause in err


def test_the_window_starts_and_answers(tmp_path):
    command = [sys.executable, "-m", "tests.first_answer"]
    assert subprocess.check_output(command, text=True, timeout=60) == "1\n"
    assert (tmp_path / "home").is_dir()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks these")
def test_a_missing_display_or_library_is_explained(run, monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    assert "no display" in run()[2]
    monkeypatch.setenv("DISPLAY", ":1")
    monkeypatch.setattr(system_libraries, "_loads", lambda name: "cursor" not in name)
    status, _, err = run()
    assert status == 1
    assert "sudo apt install libxcb-cursor0\n" in err


def test_training_over_a_model_keeps_its_lessons(run, small, small_file, digits_file):
    small.teach(write("7"), 2).save(small_file)
    assert run("train", "-o", small_file, "--data", digits_file, "--centers", 40)[0] == 0
    model = Recognizer.load(small_file)
    assert (len(model.model.network.units), model.read_strokes(write("7")).text) == (40, "2")


def test_training_replaces_nothing_but_a_model(run, digits_file):
    before = digits_file.read_bytes()
    status, _, err = run("train", "-o", digits_file, "--data", digits_file)
    assert (status, digits_file.read_bytes()) == (1, before)
    assert "will not be replaced: this is not an RBF Desktop model" in err


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_output_is_a_message():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "rbf_desktop", "info"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr == "rbf-desktop: could not write the output: No space left on device\n"


def test_data_that_reads_well_only_transposed_stops_the_command(run, digits, digits_file, tmp_path):
    np.savez(
        swapped := tmp_path / "e.npz", images=digits.images.swapaxes(1, 2), labels=digits.labels
    )
    for words, advice in (
        (["evaluate", swapped], "add --transpose"),
        (["train", "-o", tmp_path / "m.rbf", "--data", swapped], "add --transpose"),
        (["evaluate", digits_file, "--transpose"], "leave out --transpose"),
    ):
        status, _, err = run(*words)
        assert (status, advice in err) == (1, True)
    assert run("evaluate", swapped, "--transpose")[0] == 0


def test_predict_gives_pages_and_tables(run, tmp_path):
    table().save(tmp_path / "table.png")
    scan = save_pages(tmp_path / "scan.pdf", "42", "7", "385")
    objects = list(map(json.loads, run("predict", tmp_path, "--json")[1].splitlines()))
    assert [(one["page"], one["tables"]) for one in objects] == [
        (1, []),
        (2, []),
        (3, []),
        (1, [TABLE]),
    ]
    assert run("predict", scan)[1].splitlines()[1] == f"{scan}, page 2: 7"


def test_predict_writes_a_spreadsheet_and_nothing_else(run, tmp_path):
    table().save(picture := tmp_path / "table.png")
    assert run("predict", picture, "-o", tmp_path / "out.csv")[0] == 0
    assert (tmp_path / "out.csv").read_text("utf-8-sig").splitlines() == list(map(",".join, TABLE))
    before = picture.read_bytes()
    status, _, err = run("predict", picture, "-o", picture)
    assert (status, ".csv or .xlsx" in err, picture.read_bytes()) == (1, True, before)


def test_version(capsys):
    with pytest.raises(SystemExit) as stop:
        main(["--version"])
    assert (stop.value.code, capsys.readouterr().out) == (
        0,
        f"rbf-desktop {version('rbf-desktop')}\n",
    )


def test_patterns_that_no_shell_has_expanded(tmp_path, capsys):
    (folder := tmp_path / "scans [1]").mkdir()
    for text in "27":
        paint(coverage(text)).save(folder / f"{text}.png")
    assert main(["predict", str(folder / "*.png")]) == 0
    assert [line[-1] for line in capsys.readouterr().out.splitlines()] == ["2", "7"]


def test_a_batch_ends_though_opencvs_threads_have_run(tmp_path):
    for number in range(4):
        paint(coverage("7")).save(tmp_path / f"{number}.png")
    program = (
        "import sys, time, cv2, numpy; from rbf_desktop.cli import main; cv2.setNumThreads(4); "
        "cv2.GaussianBlur(numpy.zeros((2000, 2000), 'uint8'), (0, 0), 3); time.sleep(0.2); "
        "main(['predict', sys.argv[1]]); print(cv2.getNumThreads())"
    )
    output = subprocess.check_output([sys.executable, "-c", program, tmp_path], timeout=60)
    assert [line[-1] for line in output.decode().splitlines()] == [*"7777", "4"]
