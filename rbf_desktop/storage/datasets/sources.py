"""From a file or folder that the user names to a data set."""

from os import PathLike
from pathlib import Path

import numpy as np

from rbf_desktop import limits, resources
from rbf_desktop.errors import RBFError
from rbf_desktop.model.alphabet import own_symbols, symbol_name
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.runtime.progress import Progress, Steps, within
from rbf_desktop.storage.datasets.dataset import (
    DataSet,
    Images,
    Labels,
    Part,
    named_labels,
    unpadded,
)
from rbf_desktop.storage.datasets.drawings import read_drawings
from rbf_desktop.storage.datasets.folders import class_folders, find_data_set
from rbf_desktop.storage.datasets.idx import read_idx
from rbf_desktop.storage.datasets.npz import read_npz
from rbf_desktop.storage.datasets.stacks import frame_stack
from rbf_desktop.storage.datasets.table import read_table
from rbf_desktop.storage.files import FileError, as_path, file_errors
from rbf_desktop.storage.names import DRAWINGS_SUFFIXES, TABLE_SUFFIXES, idx_name

BUILTIN = "builtin"

Source = str | PathLike[str] | DataSet


def load(source: Source, part: Part, transpose: bool = False) -> Steps[DataSet]:
    """Where the source has a training and a test part, `part` picks one. BUILTIN is MNIST.

    `transpose` swaps the rows and columns of stored images, as EMNIST needs.
    """
    if isinstance(source, DataSet):
        return source
    if source == BUILTIN:
        prefix = "train" if part == "train" else "t10k"
        images, labels = yield from read_idx(resources.MNIST / f"{prefix}-images-idx3-ubyte.gz")
        return Images(f"MNIST {part}", images, *labels)
    path = as_path(source)
    with file_errors(path):
        path.stat()
        found = find_data_set(path, part) if path.is_dir() else path
    name = path.resolve().name
    if found.is_dir():
        images, labels = yield from _read_picture_folders(found)
        return Images(name, images.swapaxes(1, 2).copy() if transpose else images, *labels)
    file_name = found.name.lower()
    if file_name.endswith((*DRAWINGS_SUFFIXES, ".json")):
        return (yield from read_drawings(found))
    read = 0.5  # of the progress; the rest is for framing
    if idx_name(found):
        images, labels = yield from within(read_idx(found), 0, read)
    elif file_name.endswith((*TABLE_SUFFIXES, ".txt")):
        images, labels = yield from within(read_table(found), 0, read)
    elif file_name.endswith(".npz"):
        (images, labels), read = read_npz(found, part), 0
    else:
        kinds = "an IDX, .csv, .npz or .jsonl file, a folder of such, or a folder for each symbol"
        raise FileError(path, f"a data set is {kinds}")
    with file_errors(found):
        framing = frame_stack(images.swapaxes(1, 2) if transpose else images, labels[1])
        return Images(name, (yield from within(framing, read, 1)), *labels)


def _read_picture_folders(folder: Path) -> Steps[tuple[Array, Labels]]:
    # Imported here because OpenCV and Pillow would slow down every start.
    from rbf_desktop.ink.pages.single import single_symbol
    from rbf_desktop.storage.pictures import open_pages, pictures_in

    files = [(file, home) for home in class_folders(folder) for file in pictures_in(home)]
    with file_errors(folder):
        limits.check(len(files), limits.SAMPLES, "samples")
        if not files:
            raise RBFError("the symbols' folders hold no pictures")
        labels, alphabet = named_labels(unpadded([symbol_name(home.name) for _, home in files]))
    are_digits = not own_symbols(alphabet)
    images: list[Array] = []
    owners: list[int] = []
    for index, (file, _) in enumerate(files):
        with file_errors(file):
            images += (single_symbol(page, are_digits) for page in open_pages(file))
        owners += [index] * (len(images) - len(owners))
        yield Progress((index + 1) / len(files))
    return np.array(images), (labels[owners], alphabet)
