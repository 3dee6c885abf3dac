import io
import json
import os
import subprocess
import sys
import time
import zipfile

import numpy as np
import pytest

from rbf_desktop import RBFError, Recognizer
from rbf_desktop.model.settings import RANGES
from tests.writing import write

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and permissions")


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    members[name] = change(members[name])
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, content in members.items():
            archive.writestr(member, content)


def npy(array):
    np.save(file := io.BytesIO(), array)
    return lambda _: file.getvalue()


def manifest(**changes):
    return lambda text: json.dumps(json.loads(text) | changes)


def test_round_trip(small, tmp_path):
    taught = small.teach(write("7"), 2)
    taught.save(tmp_path / "m.rbf")
    loaded = Recognizer.load(str(tmp_path / "m.rbf"))
    assert loaded.read_strokes(write("2027")) == taught.read_strokes(write("2027"))
    assert loaded.model.record == small.model.record
    assert np.array_equal(loaded.model.unit_images, small.model.unit_images)
    assert np.array_equal(loaded.lessons[0].strokes[1], taught.lessons[0].strokes[1])
    assert [path.name for path in tmp_path.iterdir()] == ["m.rbf"]


@pytest.mark.parametrize(
    "name, change, cause",
    [
        ("model.json", manifest(version=3), "version 3, from a newer"),
        ("model.json", manifest(recipe="directions-9"), "newer"),
        ("model.json", manifest(classes=list("0012345678")), "twice"),
        ("model.json", manifest(format="other"), "not an RBF Desktop model"),
        ("model.json", manifest(training={}), "damaged"),
        ("model.json", manifest(lessons=[{"id": "../x", "label": 1}]), "damaged"),
        ("model.json", lambda _: bytes(2**28 + 1), "too many unpacked bytes"),
        ("bias.npy", npy(np.full(10, np.nan, np.float32)), "impossible values"),
        ("bias.npy", npy(np.zeros(10, object)), "Python objects"),
        ("weights.npy", npy(np.zeros((3, 10), np.float32)), "wrong shape"),
        ("betas.npy", npy(np.ones(10_001, np.float32)), "too many centers"),
        ("centers.npy", lambda content: content[:-4], "misstates its size"),
    ],
)
def test_bad_contents_are_named(small_file, name, change, cause):
    rewrite(small_file, name, change)
    with pytest.raises(RBFError, match=rf"small\.rbf: .*{cause}"):
        Recognizer.load(small_file)


def test_foreign_and_cut_off_files(small_file, digits_file):
    with pytest.raises(RBFError, match="not an RBF Desktop model"):
        Recognizer.load(digits_file)
    for content, cause in ((small_file.read_bytes()[:5000], "cut off"), (b"", "not an RBF")):
        small_file.write_bytes(content)
        with pytest.raises(RBFError, match=cause):
            Recognizer.load(small_file)


@posix
def test_a_full_disk_leaves_the_old_file(builtin, small_file):
    import resource

    before, limit = small_file.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, limit[1]))
    try:
        with pytest.raises(RBFError, match="could not be saved"):
            builtin.save(small_file)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    assert small_file.read_bytes() == before
    assert list(small_file.parent.iterdir()) == [small_file]


@posix
def test_a_read_only_folder_leaves_the_old_file(builtin, small_file):
    before, user = small_file.read_bytes(), os.geteuid()
    small_file.parent.chmod(0o555)
    os.seteuid(user or 65534)  # root may write anywhere
    try:
        with pytest.raises(RBFError, match="could not be saved: Permission denied"):
            builtin.save(small_file)
    finally:
        os.seteuid(user)
        small_file.parent.chmod(0o755)
    assert small_file.read_bytes() == before


@posix
def test_saving_keeps_links_and_permissions(builtin, small_file):
    small_file.chmod(0o640)
    (link := small_file.with_name("link.rbf")).symlink_to(small_file)
    builtin.save(link)
    assert link.is_symlink()
    assert small_file.stat().st_mode & 0o777 == 0o640
    assert Recognizer.load(small_file).model.record == builtin.model.record


TEACH_AND_SAVE = """
import sys, pathlib, numpy as np
from rbf_desktop.recognition.document import Document
from rbf_desktop.ink.strokes.stroke_ink import StrokeInk
path = pathlib.Path(sys.argv[1])
document, rng = Document(path.parent, path), np.random.default_rng(int(sys.argv[2]))
while True:
    document.change(document.recognizer.lessons_for(StrokeInk((rng.random((6, 2)),)), "3"))
    print(document.lessons[-1].id, flush=True)
    document.save(path)
"""


def test_a_kill_leaves_a_whole_file_and_every_lesson(small_file, soak):
    from rbf_desktop.recognition.document import Document

    rng, taught = np.random.default_rng(0), set()
    for seed in range(100 if soak else 4):
        command = [sys.executable, "-c", TEACH_AND_SAVE, small_file, str(seed)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            taught.add(process.stdout.readline().strip())
            time.sleep(rng.uniform(0, 0.04))
            process.kill()
            taught.update(process.stdout.read().split())
        assert taught <= {lesson.id for lesson in Document(small_file.parent, small_file).lessons}


def test_narrowing_a_settings_range_breaks_no_file(small, small_file, monkeypatch):
    monkeypatch.setitem(RANGES, "centers", (1, 2))
    assert Recognizer.load(small_file).model.record == small.model.record
