"""What can be undone, and redone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rbf_desktop.model.editing import Entry, Renaming
from rbf_desktop.ui.common.sheet import Sheet

_LONGEST = 200


@dataclass(frozen=True, eq=False)
class LessonEdit:
    add: Sequence[Entry]
    remove: Sequence[Entry]

    @property
    def changes_network(self) -> bool:
        return any(isinstance(entry, Renaming) for entry in (*self.add, *self.remove))


Edit = Sheet | LessonEdit


class History:
    """It holds the edits that lead back. `apply` makes one, and returns its reverse."""

    def __init__(self, apply: Callable[[Edit], Edit]) -> None:
        self._apply = apply
        self.past: list[Edit] = []
        self.future: list[Edit] = []

    def remember(self, reverse: Edit) -> None:
        self.past, self.future = [*self.past[-_LONGEST:], reverse], []

    def undo(self) -> None:
        if self.past:
            self.future.append(self._apply(self.past.pop()))

    def redo(self) -> None:
        if self.future:
            self.past.append(self._apply(self.future.pop()))

    @property
    def lesson_edits(self) -> list[LessonEdit]:
        return [edit for edit in self.past if isinstance(edit, LessonEdit)]

    def undo_lesson_edit(self) -> None:
        """The latest, whatever was drawn since."""
        for edit in self.lesson_edits[-1:]:
            self.past.remove(edit)
            self.future.append(self._apply(edit))

    def forget(self, is_stale: Callable[[LessonEdit], bool]) -> None:
        for edits in (self.past, self.future):
            edits[:] = [edit for edit in edits if isinstance(edit, Sheet) or not is_stale(edit)]
