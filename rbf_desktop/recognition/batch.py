"""Reading many picture files. One bad file does not stop the rest."""

import os
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path

from rbf_desktop.errors import RBFError
from rbf_desktop.ink.pictures.picture_ink import picture_ink
from rbf_desktop.ink.pieces import Ink
from rbf_desktop.model.reading import Reading
from rbf_desktop.recognition.reader import Only
from rbf_desktop.recognition.recognizer import Recognizer
from rbf_desktop.runtime.arrays import blocks
from rbf_desktop.runtime.blas import single_threaded_blas
from rbf_desktop.runtime.parallel import WORKERS
from rbf_desktop.storage.files import FileError, as_path, file_errors
from rbf_desktop.storage.pictures import open_picture, pictures_in

Outcome = tuple[str, Reading | str]  # a file's name, and its reading or what is wrong with it

_TOGETHER = 25
_recognizers: list[Recognizer] = []  # in a helper process, the one that it reads with


def read_pictures(
    recognizer: Recognizer, names: Sequence[str], only: Only = None
) -> Iterator[Outcome]:
    """In order, with the names as given. Folders are entered."""
    files = [file for name in names for file in _files(name)]
    batches = [files[rows] for rows in blocks(len(files), _TOGETHER)]
    if len(batches) < 3:
        yield from (outcome for batch in batches for outcome in _read(recognizer, batch, only))
        return
    # Small pictures are mostly Python's work, which threads cannot share.
    pool = ProcessPoolExecutor(WORKERS, initializer=_prepare_helper, initargs=(recognizer,))
    try:
        for outcomes in pool.map(partial(_read_in_helper, only=only), batches):
            yield from outcomes
    except BrokenProcessPool as error:
        raise RBFError("a reading process was killed, perhaps for lack of memory") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _files(name: str) -> list[str]:
    """A folder's pictures. Any other name stands for itself, and is judged when it is read."""
    try:
        inside = [str(file.relative_to(name)) for file in pictures_in(as_path(name))]
    except FileError:
        return [name]
    return [name.rstrip("/" + os.sep) + os.sep + file for file in inside] or [name]


def _prepare_helper(recognizer: Recognizer) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports it
    _recognizers.append(recognizer)


def _read_in_helper(names: list[str], only: Only) -> list[Outcome]:
    with single_threaded_blas():
        return _read(_recognizers[0], names, only)


def _read(recognizer: Recognizer, names: list[str], only: Only) -> list[Outcome]:
    inks = [_ink(name) for name in names]
    readings = iter(recognizer.read_inks([ink for ink in inks if not isinstance(ink, str)], only))
    return [
        (name, ink if isinstance(ink, str) else next(readings))
        for name, ink in zip(names, inks, strict=True)
    ]


def _ink(name: str) -> Ink | str:
    try:
        with file_errors(name):
            if as_path(name).is_dir() and not pictures_in(Path(name)):
                return "the folder holds no pictures"
            return picture_ink(open_picture(name))
    except FileError as error:
        return error.reason
