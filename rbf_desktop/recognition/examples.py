"""From labelled drawings to lessons, one for each symbol."""

from dataclasses import replace

from rbf_desktop.errors import RBFError
from rbf_desktop.ink.strokes.render import render
from rbf_desktop.ink.strokes.stroke_ink import StrokeInk
from rbf_desktop.model.lessons import Lesson
from rbf_desktop.recognition.judge import built_in
from rbf_desktop.recognition.recognizer import Recognizer
from rbf_desktop.runtime.arrays import blocks
from rbf_desktop.runtime.progress import Progress, Steps
from rbf_desktop.storage.datasets.dataset import Drawings

_TOGETHER = 32
_HELPING = 500


def lessons_from(drawings: Drawings) -> Steps[list[Lesson]]:
    """A line is cut apart, guided by its label and by the lone symbols beside it."""
    texts, strokes = drawings.texts, drawings.strokes
    writers = drawings.writers or [""] * len(texts)
    lone = [index for index, text in enumerate(texts) if len(text) == 1]
    lessons = []
    for rows in blocks(len(lone), _TOGETHER):
        images = render([strokes[index] for index in lone[rows]])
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
