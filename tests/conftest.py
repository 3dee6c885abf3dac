import os
import threading

import numpy as np
import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"

from rbf_desktop import Recognizer
from rbf_desktop.model.settings import preset
from rbf_desktop.runtime.progress import drain
from rbf_desktop.storage.datasets.dataset import Images
from rbf_desktop.storage.datasets.sources import BUILTIN, load
from rbf_desktop.training.pipeline import train


def pytest_addoption(parser):
    parser.addoption("--soak", action="store_true", help="run the fault tests at full length")


@pytest.fixture
def soak(request):
    return request.config.getoption("--soak")


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    monkeypatch.setenv("RBF_DESKTOP_HOME", str(tmp_path / "home"))


@pytest.fixture(autouse=True)
def no_leaked_threads():
    yield
    assert [thread.name for thread in threading.enumerate() if thread.name.startswith("rbf")] == []


@pytest.fixture(scope="session")
def builtin():
    return Recognizer.load()


@pytest.fixture(scope="session")
def mnist():
    return drain(load(BUILTIN, "train"))


@pytest.fixture(scope="session")
def digits(mnist):
    """1,500 of MNIST's training digits."""
    return Images("digits", mnist.images[:1500], mnist.labels[:1500])


@pytest.fixture(scope="session")
def digits_file(digits, tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "digits.npz"
    np.savez(path, images=digits.images, labels=digits.labels)
    return path


@pytest.fixture(scope="session")
def small(digits):
    return Recognizer(drain(train(preset("quick", centers=60), [digits])))


@pytest.fixture
def small_file(small, tmp_path):
    small.save(tmp_path / "small.rbf")
    return tmp_path / "small.rbf"
