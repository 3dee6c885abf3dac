"""Drawings files: one JSON object a line, with a `label` and `strokes`."""

import json
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np

from rbf_desktop import limits
from rbf_desktop.errors import RBFError
from rbf_desktop.ink.image import BOX, PEN
from rbf_desktop.ink.pictures.plain import extents
from rbf_desktop.ink.pieces import Strokes
from rbf_desktop.ink.strokes.points import as_strokes
from rbf_desktop.ink.strokes.tracing import trace
from rbf_desktop.ink.symbols import DIGITS
from rbf_desktop.model.alphabet import symbol_names
from rbf_desktop.model.lessons import Lesson, writer_name
from rbf_desktop.runtime.progress import Progress, Steps
from rbf_desktop.storage.datasets.dataset import Drawings
from rbf_desktop.storage.files import as_text, file_errors, replacing

_LONGEST_LINE = 2**24
_LARGEST_FRAME = 1e33


def read_drawings(path: Path) -> Steps[Drawings]:
    drawings = Drawings(path.name, [], [])
    with file_errors(path), path.open("rb") as raw, as_text(raw) as file:
        size, done = path.stat().st_size, 0
        limits.check(size, limits.DATA_BYTES, "bytes")
        _check_rows(path)
        for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE + 1), ""), start=1):
            done += len(line)
            if number % 64 == 0:
                yield Progress(min(done / size, 1.0))
            try:
                limits.check(len(line), _LONGEST_LINE, "characters in one row")
                if line.strip():
                    strokes, text, writer, frame = _parse(line)
                    drawings.strokes.append(strokes)
                    drawings.texts.append(text)
                    drawings.writers.append(writer)
                    drawings.frames.append(frame)
            except RBFError as error:
                raise RBFError(f"row {number}: {error}") from error
        if not drawings.texts:
            raise RBFError("the file holds no drawings")
    return drawings


def _check_rows(path: Path) -> None:
    """Counting is much quicker than parsing."""
    with path.open("rb") as file:
        for rows in accumulate(part.count(b"\n") for part in iter(lambda: file.read(2**22), b"")):
            limits.check(rows, limits.SAMPLES, "rows")


def _parse(line: str) -> tuple[Strokes, tuple[str, ...], str, float]:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise RBFError(
            "each line must be one whole JSON object; this one is not, or is cut off"
        ) from error
    fields = {key.lower(): fields[key] for key in fields} if isinstance(fields, dict) else {}
    if "label" not in fields or "strokes" not in fields:
        raise RBFError('a drawing needs a "label" and "strokes"')
    text = symbol_names(fields["label"])
    strokes = as_strokes(fields["strokes"])
    if not strokes:
        raise RBFError("the drawing has no points")
    frame = fields.get("frame_size", 0)
    if not isinstance(frame, int | float) or not 0 <= frame < _LARGEST_FRAME:
        raise RBFError('"frame_size" must be a number, and not negative')
    return strokes, text, writer_name(fields.get("writer")), float(frame)


def write_lessons(path: Path, lessons: Sequence[Lesson]) -> None:
    """A lesson from a picture has no strokes, so its image is traced."""
    with replacing(path) as file:
        for lesson in lessons:
            strokes = [stroke.tolist() for stroke in lesson.strokes or trace(lesson.image)]
            writer = {"writer": lesson.writer} if lesson.writer else {}
            fields = {
                "label": _as_label(lesson.label),
                **writer,
                **_frame(lesson),
                "strokes": strokes,
            }
            file.write(json.dumps(fields, ensure_ascii=False).encode() + b"\n")


def _frame(lesson: Lesson) -> dict[str, float]:
    """For a symbol that was small in its row, such as a point, so that it stays small."""
    extent = max(int(stop[0] - start[0]) for start, stop in extents(lesson.image[None]))
    if not lesson.strokes or extent >= BOX - 1:
        return {}
    span = np.ptp(np.concatenate(lesson.strokes), axis=0).max()
    return {"frame_size": float(span * (BOX - PEN) / max(extent - PEN - 0.5, 0.5))}


def _as_label(name: str) -> int | str | list[str]:
    if name in DIGITS:
        return int(name)
    return name if len(name) == 1 else [name]
