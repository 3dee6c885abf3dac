"""The open model: its file, its lessons, and what is unsaved."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rbf_desktop.errors import RBFError
from rbf_desktop.model.lessons import Lesson, latest
from rbf_desktop.model.model import Model
from rbf_desktop.recognition.recognizer import Recognizer
from rbf_desktop.storage.models.journal import Journal


class Document:
    """Every change to the lessons goes to a journal under `home` until the model is saved."""

    def __init__(self, home: Path, path: Path | None = None) -> None:
        """Open a model file, or the built-in model, with any lessons left unsaved last time."""
        self._home = home
        self.path = path
        self._saved = Recognizer.load(path)
        self._journal = Journal(home, path)
        self.recognizer = Recognizer(self._saved.model, self._journal.replay(self._saved.lessons))
        self._seen = {lesson.id for lesson in (*self._saved.lessons, *self.lessons)}
        self._run_name = ""

    @property
    def lessons(self) -> tuple[Lesson, ...]:
        return self.recognizer.lessons

    @property
    def name(self) -> str:
        if self.model_unsaved:
            return self._run_name
        return self.path.name if self.path else "Built-in model"

    @property
    def model_unsaved(self) -> bool:
        return self.recognizer.model is not self._saved.model

    @property
    def modified(self) -> bool:
        return self.model_unsaved or self.lessons != self._saved.lessons

    def use(self, model: Model, name: str) -> None:
        """Take a newly trained model. The lessons carry over."""
        self.recognizer = Recognizer(model, self.lessons)
        self._run_name = name

    def change(self, add: Sequence[Lesson] = (), remove: Sequence[Lesson] = ()) -> None:
        """The change holds even if the journal cannot be written, which raises FileError."""
        before = self.lessons
        gone = {lesson.id for lesson in (*remove, *add)}
        kept = [lesson for lesson in before if lesson.id not in gone]
        lessons = sorted(latest([*kept, *add]), key=lambda lesson: lesson.id)
        self.recognizer = Recognizer(self.recognizer.model, lessons)
        self._seen.update(lesson.id for lesson in add)
        self._journal.record(before, self.lessons)

    def adopt(self, lost_file: Path) -> int:
        """Take over the unsaved lessons of a model file that is gone. Returns their number."""
        journal = Journal(self._home, lost_file)
        orphans = journal.replay(())
        if orphans:
            self.change(orphans)
            journal.forget(lesson.id for lesson in orphans)
        return len(orphans)

    def save(self, path: Path) -> None:
        path = path.resolve()
        theirs: list[Lesson] = []
        if self.path and path == self.path.resolve():
            # Another window may have saved lessons of its own here meanwhile.
            with suppress(RBFError):
                theirs = [one for one in Recognizer.load(path).lessons if one.id not in self._seen]
        recognizer = Recognizer(self.recognizer.model, [*theirs, *self.lessons])
        recognizer.save(path)
        self._seen.update(lesson.id for lesson in theirs)
        self._journal.forget(self._seen)
        self._journal = Journal(self._home, path)
        self._journal.forget(self._seen)
        self.path = path
        self.recognizer = self._saved = recognizer
