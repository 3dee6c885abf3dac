"""Loading a data set only if its digits are the right way up. EMNIST's are stored transposed."""

import numpy as np

from rbf_desktop.ink.symbols import DIGITS
from rbf_desktop.recognition.judge import Judge, built_in
from rbf_desktop.runtime.progress import Steps
from rbf_desktop.storage.datasets.dataset import DataSet, Images, Part
from rbf_desktop.storage.datasets.sources import BUILTIN, Source, load
from rbf_desktop.storage.files import FileError

_SAMPLES = 100
_FEWEST_SAMPLES = 5
_READS_WELL, _READS_BADLY = 0.75, 0.5  # shares that are right


class WrongWayRound(FileError):
    """The images would be upright with the other choice of `transpose`."""


def load_upright(source: Source, part: Part, transpose: bool = False) -> Steps[DataSet]:
    data = yield from load(source, part, transpose)
    is_from_a_file = data is not source and source != BUILTIN
    if is_from_a_file and isinstance(data, Images) and _is_transposed(data):
        advice = "leave out --transpose" if transpose else "add --transpose"
        reason = f"its digits read well only with rows and columns swapped: {advice}"
        raise WrongWayRound(str(source), reason)
    return data


def _is_transposed(data: Images) -> bool:
    judge = Judge(built_in(), ())
    names = np.array(data.alphabet)[data.labels]
    some = np.random.default_rng(0).permutation(np.flatnonzero(np.isin(names, DIGITS)))[:_SAMPLES]
    if len(some) < _FEWEST_SAMPLES:
        return False
    as_stored, swapped = (
        np.mean(judge.choose(judge(images).outputs, range(10))[0] == names[some].astype(int))
        for images in (data.images[some], data.images[some].swapaxes(1, 2))
    )
    return bool(as_stored < _READS_BADLY and swapped > _READS_WELL)
