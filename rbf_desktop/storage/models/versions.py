"""The format versions that can be read, and the one that is written."""

from collections.abc import Callable
from typing import Any, NamedTuple

from rbf_desktop.errors import RBFError
from rbf_desktop.model.editing import Entries
from rbf_desktop.model.lessons import Lesson
from rbf_desktop.model.model import Model, TrainingRecord
from rbf_desktop.storage.archive import Archive
from rbf_desktop.storage.models import version1, version2

CURRENT = 2


class Reader(NamedTuple):
    model: Callable[[Archive, Any], Model]
    lesson: Callable[[Any], Lesson]
    record: Callable[[Any], TrainingRecord]
    change: Callable[[str, Any], Entries]  # from a journal file's name and contents


_READERS = {
    1: Reader(
        version1.read_model, version1.read_lesson, version1.read_record, version1.read_change
    ),
    2: Reader(
        version2.read_model, version2.read_lesson, version2.read_record, version2.read_change
    ),
}


def reader(version: Any) -> Reader:
    if version > CURRENT:
        raise RBFError(
            f"the file has format version {version}, from a newer RBF Desktop; "
            f"this one reads up to version {CURRENT}, so please upgrade"
        )
    return _READERS[version]
