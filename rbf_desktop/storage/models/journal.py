"""Changes to lessons and names that are not saved in a model file yet.

Each change is a file of its own, written at once. So a quit or a kill loses nothing, and two
windows never overwrite each other. A journal belongs to a network in a file: it follows the file
to a new name, waits while the file is away, and never passes to another network.
"""

import hashlib
import json
import logging
import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rbf_desktop.errors import RBFError
from rbf_desktop.model.editing import Entries
from rbf_desktop.model.lessons import Lesson, new_id
from rbf_desktop.model.model import Model
from rbf_desktop.storage.files import write_json
from rbf_desktop.storage.models import versions
from rbf_desktop.storage.models.checked import MALFORMED
from rbf_desktop.storage.models.model_file import read_model
from rbf_desktop.storage.models.version2 import change_fields

_log = logging.getLogger(__name__)

_BUILTIN = "builtin"
_OWNER_FILE = "model.txt"


def _digest(*texts: str) -> str:
    return hashlib.sha256(os.fsencode("\0".join(texts))).hexdigest()[:24]


class Owner(NamedTuple):
    path: Path
    network: str  # its fingerprint
    lessons: str  # a digest of the saved ones, which tells apart files that share a network

    @classmethod
    def of(cls, path: Path, model: Model, lessons: Sequence[Lesson]) -> "Owner":
        return cls(path, model.fingerprint, _digest(*sorted(lesson.id for lesson in lessons)))

    def is_in_place(self) -> bool:
        try:
            return read_model(self.path)[0].fingerprint == self.network
        except RBFError:
            return False


class Journal:
    def __init__(self, folder: Path, owner: Owner | None = None) -> None:
        self.folder = folder
        self.owner = owner

    @classmethod
    def open(cls, home: Path, owner: Owner | None) -> "Journal":
        """That of a model file, or of whichever model is built in."""
        root = home / "lessons"
        if owner is None:
            return cls(root / _BUILTIN)
        journal = cls(root / _digest(str(owner.path), owner.network), owner)
        journal._take_over(cls(root / _digest(str(owner.path))))  # version 1 went by the path alone
        for other in _journals(home):
            was = other.owner
            moved = was and was.path != owner.path and was._replace(path=owner.path) == owner
            if was and moved and not was.is_in_place():
                journal._take_over(other)
        return journal

    def _take_over(self, other: "Journal") -> None:
        if changes := other.read():
            try:
                self.record(changes)
            except RBFError:
                _log.exception("could not move the lessons in %s", other.folder)
            else:
                other.forget(changes)

    def record(self, changes: Entries) -> None:
        """However many they are, they are on disk together or not at all."""
        if not changes:
            return
        if self.owner and not os.path.isfile(self.folder / _OWNER_FILE):
            self.note_owner()
        _write(self.folder / f"{new_id()}.json", changes)

    def note_owner(self) -> None:
        if self.owner:
            path, network, lessons = self.owner
            fields = {"path": str(path), "network": network, "lessons": lessons}
            write_json(self.folder / _OWNER_FILE, {"version": versions.CURRENT, **fields})

    def _files(self) -> list[tuple[Path, Entries]]:
        """Oldest first. One that cannot be read stays where it is."""
        files = []
        for path in sorted(self.folder.glob("*.json")):
            try:
                fields = json.loads(path.read_bytes())
                version = fields["version"] if fields and "version" in fields else 1
                files.append((path, versions.reader(version).change(path.stem, fields)))
            except (OSError, *MALFORMED):
                _log.exception("skipped the unreadable lessons in %s", path)
        return files

    def read(self) -> Entries:
        """Every window's changes. A file goes once later ones have overruled all of it."""
        changes: Entries = {}
        for path, entries in reversed(self._files()):
            if entries.keys() <= changes.keys():
                with suppress(OSError):
                    path.unlink()
            for key, entry in entries.items():
                changes.setdefault(key, entry)
        return changes

    def lessons(self) -> list[Lesson]:
        return [entry for entry in self.read().values() if isinstance(entry, Lesson)]

    def forget(self, ids: Collection[str]) -> None:
        """These changes are safe elsewhere now."""
        try:
            for path, entries in self._files():
                rest = {key: entry for key, entry in entries.items() if key not in ids}
                if not rest:
                    path.unlink(missing_ok=True)
                elif len(rest) < len(entries):
                    _write(path, rest)
        except (OSError, RBFError):  # the latest are left, and replaying those does no harm
            _log.exception("could not clear the saved lessons in %s", self.folder)


def _write(path: Path, changes: Entries) -> None:
    write_json(path, {"version": versions.CURRENT, **change_fields(changes)})


def _journals(home: Path) -> Iterator[Journal]:
    """Those of model files that hold any change."""
    for folder in sorted(home.glob("lessons/*/")):
        if folder.name == _BUILTIN or not any(folder.glob("*.json")):
            continue
        try:
            fields = json.loads((folder / _OWNER_FILE).read_bytes())
            owner = Owner(Path(fields["path"]), fields["network"], fields["lessons"])
        except (OSError, *MALFORMED):
            owner = None
        yield Journal(folder, owner)


def orphans(home: Path, path: Path | None = None) -> list[Journal]:
    """Journals with lessons whose model is not where it was; with `path`, only those from there."""
    return [
        journal
        for journal in _journals(home)
        if path is None or (journal.owner and journal.owner.path == path)
        if not (journal.owner and journal.owner.is_in_place()) and journal.lessons()
    ]
