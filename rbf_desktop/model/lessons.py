"""A lesson: one digit that the user has corrected."""

import itertools
import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass, field

from rbf_desktop.ink.pieces import Strokes
from rbf_desktop.runtime.arrays import Array

_COUNTER = itertools.count()  # some clocks tick only every 16 ms


def _new_id() -> str:
    """Unique across windows, and sorting by age."""
    return f"{time.time_ns():020d}-{next(_COUNTER):06d}-{secrets.token_hex(4)}"


@dataclass(frozen=True, eq=False)
class Lesson:
    label: int
    image: Array  # (28, 28) uint8
    strokes: Strokes  # none if it came from a picture
    id: str = field(default_factory=_new_id)


def latest(lessons: Iterable[Lesson]) -> tuple[Lesson, ...]:
    """In order; of lessons on the same image, only the last one."""
    by_image: dict[bytes, Lesson] = {}
    for lesson in lessons:
        by_image.pop(lesson.image.tobytes(), None)
        by_image[lesson.image.tobytes()] = lesson
    return tuple(by_image.values())
