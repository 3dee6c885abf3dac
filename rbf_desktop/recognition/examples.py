"""From labelled drawings to lessons, one for each symbol."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from rbf_desktop import limits
from rbf_desktop.errors import RBFError
from rbf_desktop.ink.strokes.render import render
from rbf_desktop.ink.strokes.stroke_ink import StrokeInk
from rbf_desktop.model.lessons import Lesson, writer_name
from rbf_desktop.recognition.judge import built_in
from rbf_desktop.recognition.recognizer import Recognizer
from rbf_desktop.runtime.arrays import blocks
from rbf_desktop.runtime.progress import Budget, Progress, Steps
from rbf_desktop.storage.datasets.dataset import Drawings
from rbf_desktop.storage.datasets.drawings import read_drawings

_TOGETHER = 32
_HELPING = 500


def lessons_from(drawings: Drawings) -> Steps[list[Lesson]]:
    """A line is cut apart, guided by its label and by the lone symbols beside it."""
    texts, strokes = drawings.texts, drawings.strokes
    writers = drawings.writers or [""] * len(texts)
    frames = np.array(drawings.frames or np.zeros(len(texts)))
    lone = [index for index, text in enumerate(texts) if len(text) == 1]
    lessons = []
    for rows in blocks(len(lone), _TOGETHER):
        images = render([strokes[index] for index in lone[rows]], frames[lone[rows]])
        for index, image in zip(lone[rows], images, strict=True):
            lessons.append(Lesson(texts[index][0], image, strokes[index], writer=writers[index]))
        yield Progress(rows.stop / len(texts))
    if len(lone) == len(texts):
        return lessons
    model = built_in()
    cutter = Recognizer(
        model, [one for one in lessons if one.label not in model.classes][:_HELPING]
    )
    lines = (index for index, text in enumerate(texts) if len(text) > 1)
    for done, index in enumerate(lines, start=len(lone) + 1):
        try:
            cut = cutter.lessons_for(StrokeInk(strokes[index]), texts[index])
        except RBFError as error:
            raise RBFError(f"{drawings.name}: drawing {index + 1}: {error}") from error
        lessons += [replace(lesson, writer=writers[index]) for lesson in cut]
        yield Progress(done / len(texts))
    return lessons


def read_examples(paths: Sequence[Path], known: Sequence[Lesson]) -> Steps[list[Lesson]]:
    """Those in drawings files that are not `known` yet.

    Where several files name no writers, each file is one.
    """
    lessons: list[Lesson] = []
    budget = Budget(2 * len(paths))
    for path in paths:
        drawings = yield from budget.spend(1, read_drawings(path), "importing")
        limits.check(len(lessons) + len(drawings.texts), limits.LESSONS, "examples")
        own = yield from budget.spend(1, lessons_from(drawings), "importing")
        stand_in = writer_name(f"{path.parent.name}/{path.stem}") if len(paths) > 1 else ""
        lessons += [replace(one, writer=one.writer or stand_in) for one in own]
    seen = set(map(_content, known))
    return [lesson for lesson in lessons if _content(lesson) not in seen]


def _content(lesson: Lesson) -> tuple[str | bytes, ...]:
    return lesson.label, *(stroke.tobytes() for stroke in lesson.strokes)
