"""The work of opening and reading pictures, which runs off the window's thread."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtGui import QImage

from rbf_desktop import limits
from rbf_desktop.ink.pictures.colors import as_opaque
from rbf_desktop.ink.pieces import Ink
from rbf_desktop.model.reading import Reading
from rbf_desktop.recognition.pictures.album import Album, Look
from rbf_desktop.recognition.pictures.finding import find_page
from rbf_desktop.recognition.pictures.leaves import Leaf, leaves_of
from rbf_desktop.recognition.pictures.page import Found, read_found
from rbf_desktop.recognition.reader import Reader
from rbf_desktop.runtime.progress import Progress, Steps, within
from rbf_desktop.storage.files import FileError, file_errors
from rbf_desktop.ui.look import theme

_PREVIEW_SIDE = 3200
_READ_AT_ONCE = 60  # marks: so few are read again without a thread


@dataclass(frozen=True, eq=False)
class Shown:
    """A page as it was read, before any corrections."""

    look: Look
    reader: Reader
    reading: Reading = field(default_factory=Reading)
    size: tuple[int, int] = (1, 1)
    preview: QImage | None = None
    found: Found | None = None
    error: FileError | None = None

    @property
    def ink(self) -> Ink | None:
        return self.found[0].ink if isinstance(self.found, tuple) else self.found

    @property
    def is_small(self) -> bool:
        return not isinstance(self.found, tuple) or len(self.found[0].patches) <= _READ_AT_ONCE

    def read_with(self, reader: Reader) -> "Shown":
        # A reader of its own, because a reader's memory is not for two threads.
        own = Reader(reader.judge, reader.only)
        reading = read_found(own, self.found) if self.found else Reading()
        return replace(self, reader=reader, reading=reading)


def open_album(source: Sequence[Path] | QImage, reader: Reader) -> Steps[tuple[Album, Shown]]:
    """With its first page read. A lone page that cannot be read raises its error."""
    leaves = []
    if isinstance(source, QImage):
        leaves.append(Leaf("Pasted picture", picture=_from_qt(source)))
    else:
        for leaf in leaves_of([str(path) for path in source]):
            leaves.append(leaf)
            yield Progress(0.0, "Opening")
    album = Album(tuple(map(Look, leaves)))
    shown = yield from read_look(album.look, reader)
    if shown.error and len(leaves) == 1:
        raise shown.error
    return album, shown


def read_look(look: Look, reader: Reader, known: Shown | None = None) -> Steps[Shown]:
    try:
        with file_errors(look.leaf.name):
            if known is None:
                yield Progress(0.05, "Opening")
                picture = as_opaque(look.leaf.open())
                preview = picture.reduce(max(picture.size) // _PREVIEW_SIDE + 1).convert("RGB")
                known = Shown(
                    look, reader, Reading(), picture.size, theme.color_image(np.asarray(preview))
                )
                yield Progress(0.2, "Finding the writing")
                known = replace(
                    known, found=find_page(reader.judge, picture, look.turn, look.region)
                )
            yield Progress(0.6, "Reading")
            return known.read_with(reader)
    except FileError as error:
        return replace(known or Shown(look, reader), reader=reader, found=None, error=error)


def read_album(
    album: Album, reader: Reader, known: dict[Look, Shown]
) -> Steps[tuple[list[tuple[str, Reading]], list[FileError]]]:
    """Each page with its title and its corrections, and what could not be read."""
    pages, errors, count = [], [], len(album.looks)
    for index, look in enumerate(album.looks):
        steps = read_look(look, reader, known.get(look))
        shown = yield from within(steps, index / count, (index + 1) / count)
        pages.append((album.title(look), album.result(reader.judge, look, shown.reading)))
        errors += [shown.error] if shown.error else []
    return pages, errors


def _from_qt(image: QImage) -> Image.Image:
    limits.check(image.width() * image.height(), limits.PICTURE_PIXELS, "pixels")
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return Image.frombytes("RGBA", (image.width(), image.height()), bytes(image.constBits()))
