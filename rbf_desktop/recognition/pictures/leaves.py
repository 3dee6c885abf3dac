"""The pages of many files and folders, in order. One bad file does not stop the rest."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL.Image import Image

from rbf_desktop.storage.files import FileError, as_path
from rbf_desktop.storage.names import DOCUMENT_SUFFIXES
from rbf_desktop.storage.pictures import count_pages, open_picture, pictures_in


@dataclass(frozen=True, eq=False)
class Leaf:
    """A page that is yet to be opened."""

    name: str  # of its file, as given
    page: int = 0
    pages: int = 1  # in its file
    error: str = ""  # why it cannot be opened
    picture: Image | None = None  # where there is no file

    @property
    def title(self) -> str:
        return f"{self.name}, page {self.page + 1}" if self.pages > 1 else self.name

    def open(self) -> Image:
        if self.error:
            raise FileError(self.name, self.error)
        return open_picture(self.name if self.picture is None else self.picture, self.page)


def leaves_of(names: Sequence[str]) -> Iterator[Leaf]:
    for name in names:
        try:
            if os.path.isdir(name):
                yield from leaves_of(_files_in(name))
            else:
                pages = count_pages(as_path(name))
                yield from (Leaf(name, page, pages) for page in range(pages))
        except FileError as error:
            yield Leaf(name, error=error.reason)


def _files_in(folder: str) -> list[str]:
    files = pictures_in(Path(folder), DOCUMENT_SUFFIXES)
    if not files:
        raise FileError(folder, "the folder holds no pictures")
    return [folder.rstrip("/" + os.sep) + os.sep + str(file.relative_to(folder)) for file in files]
