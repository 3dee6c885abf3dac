"""A lesson: one example of a symbol, which the user has drawn or corrected."""

import itertools
import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass, field

from rbf_desktop.ink.pieces import Strokes
from rbf_desktop.runtime.arrays import Array

_LONGEST_WRITER = 200
_COUNTER = itertools.count()  # some clocks tick only every 16 ms


def new_id() -> str:
    """Unique across windows, and sorting by age."""
    return f"{time.time_ns():020d}-{next(_COUNTER):06d}-{secrets.token_hex(4)}"


@dataclass(frozen=True, eq=False)
class Lesson:
    label: str  # a symbol's name, or UNKNOWN for ink that is none
    image: Array  # (28, 28) uint8
    strokes: Strokes  # none if it came from a picture
    id: str = field(default_factory=new_id)
    writer: str = ""


def latest(lessons: Iterable[Lesson]) -> tuple[Lesson, ...]:
    """In order; of lessons on the same image, only the last one."""
    by_image: dict[bytes, Lesson] = {}
    for lesson in lessons:
        by_image.pop(lesson.image.tobytes(), None)
        by_image[lesson.image.tobytes()] = lesson
    return tuple(by_image.values())


Changes = dict[str, Lesson | None]  # by id: a lesson as it is now, or None if it was deleted


def changes_between(before: Iterable[Lesson], after: Iterable[Lesson]) -> Changes:
    """A lesson's ink never changes, only its label."""
    old, new = ({lesson.id: lesson for lesson in lessons} for lessons in (before, after))
    changes: Changes = dict.fromkeys(old.keys() - new.keys())
    return changes | {
        key: lesson
        for key, lesson in new.items()
        if key not in old or old[key].label != lesson.label
    }


def with_changes(lessons: Iterable[Lesson], changes: Changes) -> tuple[Lesson, ...]:
    """Oldest first."""
    by_id = {lesson.id: lesson for lesson in lessons} | changes
    return latest(lesson for _, lesson in sorted(by_id.items()) if lesson)


def writer_name(text: object) -> str:
    """Anything may name a writer, and nothing has to."""
    words = "" if text is None else str(text).encode(errors="replace").decode()
    return " ".join(words.split())[:_LONGEST_WRITER]
