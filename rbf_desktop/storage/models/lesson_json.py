"""A lesson as JSON, in model files and in the journal alike."""

import base64
import re
from typing import Any

import numpy as np

from rbf_desktop.ink.image import SIDE
from rbf_desktop.ink.strokes.points import as_strokes
from rbf_desktop.model.alphabet import digit_of
from rbf_desktop.model.lessons import Lesson


def encode_lesson(lesson: Lesson) -> dict[str, Any]:
    return {
        "id": lesson.id,
        "label": lesson.label,
        "image": base64.b64encode(lesson.image.tobytes()).decode(),
        "strokes": [stroke.tolist() for stroke in lesson.strokes],
    }


def decode_lesson(fields: Any) -> Lesson:
    """Raises KeyError, TypeError or ValueError if the fields are not a lesson's."""
    label, name = digit_of(fields["label"]), fields["id"]
    # The id becomes a file name in the journal.
    if not re.fullmatch(r"[\w-]{1,64}", name):
        raise ValueError("a lesson has a bad id")
    image = np.frombuffer(base64.b64decode(fields["image"]), np.uint8).reshape(SIDE, SIDE)
    return Lesson(label, image, as_strokes(fields["strokes"]), name)
