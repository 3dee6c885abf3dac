"""Lessons that are not saved in a model file yet.

Each change is a small file of its own, written at once. So a quit or a kill loses nothing, and two
windows never overwrite each other.
"""

import hashlib
import json
import logging
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from rbf_desktop.model.lessons import Lesson, latest
from rbf_desktop.storage.files import FileError, replacing
from rbf_desktop.storage.models import versions
from rbf_desktop.storage.models.checked import MALFORMED
from rbf_desktop.storage.models.version1 import lesson_fields

_log = logging.getLogger(__name__)


class Journal:
    """The unsaved changes to the lessons of one model file, or of the built-in model."""

    def __init__(self, home: Path, model_file: Path | None) -> None:
        name = "builtin"
        if model_file:
            name = hashlib.sha256(os.fsencode(model_file.resolve())).hexdigest()[:24]
        self._folder = home / "lessons" / name

    def _entry(self, lesson_id: str) -> Path:
        return self._folder / f"{lesson_id}.json"

    def record(self, before: Sequence[Lesson], after: Sequence[Lesson]) -> None:
        """An entry holds a lesson as it is now, or null for one that was deleted."""
        kept, known = {lesson.id for lesson in after}, set(before)
        changes = [(lesson.id, lesson_fields(lesson)) for lesson in after if lesson not in known]
        deletions = [(lesson.id, None) for lesson in before if lesson.id not in kept]
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(self._folder, f"could not be made: {error.strerror}") from error
        for lesson_id, fields in [*changes, *deletions]:
            with replacing(self._entry(lesson_id)) as file:
                file.write(json.dumps({"version": versions.CURRENT, "lesson": fields}).encode())

    def replay(self, saved: Sequence[Lesson]) -> tuple[Lesson, ...]:
        """The saved lessons, with every window's changes applied."""
        lessons = {lesson.id: lesson for lesson in saved}
        for entry in sorted(self._folder.glob("*.json")):
            try:
                fields, version = json.loads(entry.read_bytes()), 1
                if fields is not None and "version" in fields:  # 1.0.0 wrote the bare lesson
                    fields, version = fields["lesson"], fields["version"]
                if fields is None:
                    lessons.pop(entry.stem, None)
                else:
                    lessons[entry.stem] = versions.reader(version).lesson(fields)
            except (OSError, *MALFORMED):
                _log.exception("skipped the unreadable lesson %s", entry)
        return latest(lessons.values())

    def forget(self, lesson_ids: Iterable[str]) -> None:
        """These changes are in a model file now."""
        for lesson_id in lesson_ids:
            try:
                self._entry(lesson_id).unlink(missing_ok=True)
            except OSError:  # replaying a saved change does no harm
                _log.exception("could not clear the saved lesson %s", lesson_id)
