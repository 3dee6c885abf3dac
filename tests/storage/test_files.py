import os
import pickle
import stat

import pytest

from rbf_desktop import RBFError, Recognizer
from rbf_desktop.storage.files import replacing


def test_errors_can_be_pickled():
    with pytest.raises(RBFError) as caught:
        Recognizer.load("missing.rbf")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), str(copy)) == (caught.type, "missing.rbf: No such file or directory")


@pytest.mark.skipif(os.name != "posix", reason="Windows cannot sync a folder")
def test_the_file_is_synced_before_the_rename_and_its_folder_after(tmp_path, monkeypatch):
    path, synced = tmp_path / "new", []

    def note(descriptor):
        synced.append((stat.S_ISDIR(os.fstat(descriptor).st_mode), path.exists()))

    monkeypatch.setattr(os, "fsync", note)
    with replacing(path) as file:
        file.write(b"x")
    assert synced == [(False, False), (True, True)]
