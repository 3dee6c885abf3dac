"""Reading many picture files. One bad file does not stop the rest."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from rbf_desktop.ink.layout import Ink
from rbf_desktop.ink.picture import picture_ink
from rbf_desktop.reading import Reading
from rbf_desktop.recognizer import Recognizer
from rbf_desktop.storage.files import FileError, reading
from rbf_desktop.storage.pictures import open_picture, pictures_in

_TOGETHER = 32


def read_pictures(
    recognizer: Recognizer, names: Sequence[str]
) -> Iterator[tuple[str, Reading | FileError]]:
    """Each file's name, as given, with its reading or what is wrong with it. Folders are entered."""
    pending = _inks(names)
    while batch := list(islice(pending, _TOGETHER)):
        readings = iter(
            recognizer.read_inks([ink for _, ink in batch if not isinstance(ink, FileError)])
        )
        for name, ink in batch:
            yield name, ink if isinstance(ink, FileError) else next(readings)


def _inks(names: Sequence[str]) -> Iterator[tuple[str, Ink | FileError]]:
    for name in names:
        try:
            with reading(name):
                if not Path(name).is_dir():
                    yield name, picture_ink(open_picture(name))
                    continue
                files = [str(file.relative_to(name)) for file in pictures_in(Path(name))]
            if not files:
                raise FileError(name, "the folder holds no pictures")
            yield from _inks([name.rstrip("/" + os.sep) + os.sep + file for file in files])
        except FileError as error:
            yield name, error
