"""Loading a data set only if its digits are the right way up. EMNIST's are stored transposed."""

from functools import cache

import numpy as np

from rbf_desktop.recognition.recognizer import Recognizer
from rbf_desktop.runtime.progress import Steps
from rbf_desktop.storage.datasets.dataset import DataSet, Images, Part
from rbf_desktop.storage.datasets.sources import BUILTIN, Source, load
from rbf_desktop.storage.files import FileError

_SAMPLES = 100
_FEWEST_SAMPLES = 5
_READS_WELL, _READS_BADLY = 0.75, 0.5  # shares that are right


class WrongWayRound(FileError):
    """The images would be upright with the other choice of `transpose`."""


@cache
def _judge() -> Recognizer:
    return Recognizer.load()


def load_upright(source: Source, part: Part, transpose: bool = False) -> Steps[DataSet]:
    data = yield from load(source, part, transpose)
    is_from_a_file = data is not source and source != BUILTIN
    if is_from_a_file and isinstance(data, Images) and _is_transposed(data):
        advice = "leave out --transpose" if transpose else "add --transpose"
        reason = f"its digits read well only with rows and columns swapped: {advice}"
        raise WrongWayRound(str(source), reason)
    return data


def _is_transposed(data: Images) -> bool:
    some = np.random.default_rng(0).permutation(len(data.labels))[:_SAMPLES]
    images, labels = data.images[some], data.labels[some]
    if len(some) < _FEWEST_SAMPLES:
        return False
    as_stored, swapped = (
        np.mean(_judge().outputs(stack).argmax(axis=1) == labels)
        for stack in (images, images.swapaxes(1, 2))
    )
    return bool(as_stored < _READS_BADLY and swapped > _READS_WELL)
