"""Measuring a recognizer on labelled data. The window and the command line show these figures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from rbf_desktop.errors import RBFError
from rbf_desktop.ink.image import SIDE
from rbf_desktop.ink.strokes.stroke_ink import StrokeInk
from rbf_desktop.model.alphabet import DIGITS
from rbf_desktop.model.reading import SURE
from rbf_desktop.recognition.orientation import load_upright
from rbf_desktop.recognition.recognizer import Recognizer
from rbf_desktop.runtime.arrays import Array, blocks
from rbf_desktop.runtime.parallel import run_tasks
from rbf_desktop.runtime.progress import Budget, Progress, Steps, within
from rbf_desktop.storage.datasets.dataset import Drawings, Images
from rbf_desktop.storage.datasets.sources import BUILTIN, Source

MISCUT = DIGITS  # the answer for each digit of a drawing that was cut into too few or too many

_IMAGES_TOGETHER = 384
_DRAWINGS_TOGETHER = 48


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A sample is an image, or a drawing, which is right when its whole text is."""

    name: str
    wrong: Array  # per sample
    confidences: Array  # per sample: that of its least sure digit
    labels: Array  # per digit
    answers: Array  # per digit
    images: Array  # per digit
    numbers: Array  # per digit: its place in its source, from 1
    taught: int = 0  # samples that were left out, since the model has them as lessons

    @property
    def count(self) -> int:
        return len(self.wrong)

    @property
    def errors(self) -> int:
        return int(self.wrong.sum())

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the error rate."""
        z, n, rate = 1.96, self.count, self.errors / self.count
        middle = (rate + z * z / (2 * n)) / (1 + z * z / n)
        half = z * math.sqrt(rate * (1 - rate) / n + z * z / (4 * n * n)) / (1 + z * z / n)
        return max(middle - half, 0.0), min(middle + half, 1.0)

    @cached_property
    def confusion(self) -> Array:
        """Rows are labels and columns answers; the last column is MISCUT."""
        cells = self.labels.astype(int) * (DIGITS + 1) + self.answers
        return np.bincount(cells, minlength=DIGITS * (DIGITS + 1)).reshape(DIGITS, -1)

    @property
    def precision(self) -> list[float | None]:
        return self._share_right(self.confusion.sum(axis=0)[:DIGITS])

    @property
    def recall(self) -> list[float | None]:
        return self._share_right(self.confusion.sum(axis=1))

    def _share_right(self, totals: Array) -> list[float | None]:
        return [float(self.confusion[d, d] / n) if n else None for d, n in enumerate(totals)]

    @property
    def unsure(self) -> float:
        return float((self.confidences < SURE).mean())

    @property
    def error_when_sure(self) -> float:
        sure = self.confidences >= SURE
        return float(self.wrong[sure].sum() / max(sure.sum(), 1))

    @property
    def calibration_error(self) -> float:
        """ECE: the mean gap between confidence and accuracy, in 15 equal bins."""
        bins = np.minimum(self.confidences * 15, 14).astype(int)
        return float(np.abs(np.bincount(bins, self.confidences - ~self.wrong)).sum() / self.count)

    def rejection_curve(self) -> tuple[Array, Array]:
        """Shares set aside, least confident first and up to a fifth, and the error on the rest."""
        remaining = np.cumsum(self.wrong[np.argsort(-self.confidences, kind="stable")])[::-1]
        aside = np.unique(np.linspace(0, self.count // 5, 201).astype(int))
        return aside / self.count, remaining[aside] / (self.count - aside)

    def headline(self) -> str:
        low, high = self.interval
        left_out = f"; {self.taught:,} left out as taught" if self.taught else ""
        return (
            f"{self.errors:,} of {self.count:,} wrong: {self.errors / self.count:.2%} "
            f"(95% interval {low:.2%} to {high:.2%}){left_out}"
        )

    def doubt(self) -> str:
        return f"Not sure of {self.unsure:.2%}; {self.error_when_sure:.2%} of the rest are wrong"

    def figures(self) -> dict[str, Any]:
        return {
            "source": self.name,
            "count": self.count,
            "taught": self.taught,
            "errors": self.errors,
            "error_rate": self.errors / self.count,
            "interval": self.interval,
            "unsure": self.unsure,
            "error_when_sure": self.error_when_sure,
            "calibration_error": self.calibration_error,
            "precision": self.precision,
            "recall": self.recall,
            "confusion": self.confusion[:, :DIGITS].tolist(),
            "miscut": self.confusion[:, MISCUT].tolist(),
            "rejection": np.column_stack(self.rejection_curve()).tolist(),
        }


def evaluate(
    recognizer: Recognizer, sources: Sequence[Source] = (BUILTIN,), transpose: bool = False
) -> Steps[Evaluation]:
    """On the test parts of all the sources together, without the samples that were taught."""
    budget = Budget(len(sources))
    parts = []
    for source in sources:
        parts.append((yield from budget.spend(1, _on_source(recognizer, source, transpose))))
    columns = [field.name for field in fields(Evaluation)][1:-1]
    joined = {key: np.concatenate([getattr(part, key) for part in parts]) for key in columns}
    name, taught = " and ".join(part.name for part in parts), sum(part.taught for part in parts)
    result = Evaluation(name=name, taught=taught, **joined)
    if not result.count:
        raise RBFError(f"{name}: every sample was taught as a lesson, so none is left to test on")
    return result


def _on_source(recognizer: Recognizer, source: Source, transpose: bool) -> Steps[Evaluation]:
    data = yield from within(load_upright(source, "test", transpose), 0, 0.3, "reading data")
    if isinstance(data, Drawings):
        return (yield from within(_on_drawings(recognizer, data), 0.3, 1, "reading drawings"))
    return (yield from within(_on_images(recognizer, data), 0.3, 1, "reading digits"))


def _on_images(recognizer: Recognizer, data: Images) -> Steps[Evaluation]:
    parts = blocks(len(data.images), _IMAGES_TOGETHER)
    judged = yield from run_tasks(lambda rows: recognizer.judge(data.images[rows]), parts)
    outputs, taught = map(np.concatenate, zip(*judged, strict=True))
    kept = ~taught if taught.any() else slice(None)  # a slice copies nothing
    labels, answers = data.labels[kept], outputs[kept].argmax(axis=1)
    return Evaluation(
        data.name,
        answers != labels,
        recognizer.model.calibration(outputs[kept]),
        labels,
        answers,
        data.images[kept],
        np.flatnonzero(~taught) + 1,
        int(taught.sum()),
    )


def _on_drawings(recognizer: Recognizer, data: Drawings) -> Steps[Evaluation]:
    wrong, confidences, answers, images, numbers = [], [], [], [], []
    labels: list[int] = []
    for rows in blocks(len(data.texts), _DRAWINGS_TOGETHER):
        inks = [StrokeInk(strokes) for strokes in data.strokes[rows]]
        readings = zip(inks, data.texts[rows], recognizer.read_inks(inks), strict=True)
        for number, (ink, text, read) in enumerate(readings, start=rows.start + 1):
            if any(digit.taught for digit in read.digits):
                continue
            wrong.append(read.text.replace("\n", "") != text)
            confidences.append(min(digit.confidence for digit in read.digits))
            labels += map(int, text)
            numbers += [number] * len(text)
            if len(read.digits) == len(text):
                answers += [digit.digit for digit in read.digits]
                images += [digit.image for digit in read.digits]
            else:
                answers += [MISCUT] * len(text)
                images += [ink.images([range(len(ink.boxes))])[0]] * len(text)
        yield Progress(rows.stop / len(data.texts))
    return Evaluation(
        data.name,
        np.array(wrong, bool),
        np.array(confidences),
        np.array(labels, int),
        np.array(answers, int),
        np.array(images, np.uint8).reshape(-1, SIDE, SIDE),
        np.array(numbers, int),
        len(data.texts) - len(wrong),
    )
