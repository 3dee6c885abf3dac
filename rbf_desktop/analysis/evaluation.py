"""Measuring a recognizer on labelled data. The window and the command line show these figures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from rbf_desktop.errors import RBFError
from rbf_desktop.ink.image import SIDE
from rbf_desktop.ink.strokes.render import render
from rbf_desktop.ink.strokes.stroke_ink import StrokeInk
from rbf_desktop.ink.symbols import SIGNS
from rbf_desktop.model.alphabet import Alphabet, in_order, own_symbols
from rbf_desktop.model.reading import SURE
from rbf_desktop.recognition.orientation import load_upright
from rbf_desktop.recognition.recognizer import Recognizer
from rbf_desktop.runtime.arrays import Array, blocks
from rbf_desktop.runtime.progress import Budget, Progress, Steps, within
from rbf_desktop.storage.datasets.dataset import Drawings, Images
from rbf_desktop.storage.datasets.sources import BUILTIN, Source

OTHER = -1  # the answer for a symbol that was cut wrongly, or read as none of the data's symbols

_DRAWINGS_TOGETHER = 48


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A sample is an image, or a drawing, which is right when its whole text is."""

    name: str
    alphabet: Alphabet  # the data's; labels and answers are places in it
    wrong: Array  # per sample
    confidences: Array  # per sample: that of its least sure symbol
    labels: Array  # per symbol
    answers: Array  # per symbol
    images: Array  # per symbol
    numbers: Array  # per symbol: its place in its source, from 1
    taught: int = 0  # samples that were left out, since the model has them as lessons
    strangers: Alphabet = ()  # labels that the model does not know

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
        """Rows are labels and columns answers; the last column is OTHER."""
        counts = np.zeros((len(self.alphabet), len(self.alphabet) + 1), int)
        np.add.at(counts, (self.labels, self.answers), 1)
        return counts

    @property
    def precision(self) -> list[float | None]:
        return self._share_right(self.confusion.sum(axis=0)[:OTHER])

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

    def in_words(self) -> tuple[str, str]:
        """The error, and what doubt does about it, for someone who knows no statistics."""
        low, high = self.interval
        if self.errors:
            rate = (
                f"about 1 in {self.count / self.errors:,.0f}"
                if 3 * self.errors < self.count
                else f"{self.errors / self.count:.0%}"
            )
            result = f"It misread {self.errors:,} of {self.count:,}: {rate}."
        else:
            result = f"It read all {self.count:,} rightly."
        unsure = self.confidences < SURE
        held = f", and those hold {(self.wrong & unsure).sum():,} of the mistakes"
        caught = held if self.errors else ""
        left_out = f" {self.taught:,} that you taught are left out." if self.taught else ""
        return result, (
            f"On more like these, expect {low:.2%} to {high:.2%} wrong. "
            f"It was not sure of {unsure.sum():,}{caught}.{left_out} {self.about_strangers()}"
        )

    def about_strangers(self) -> str:
        names = " ".join(self.strangers)
        return (
            f"The model does not know these labels, so all are wrong: {names:.100}" if names else ""
        )

    def caption(self, symbol: int) -> str:
        answer = self.answers[symbol]
        fate = "misread" if answer == OTHER else f"read as {self.alphabet[answer]}"
        return f"{self.alphabet[self.labels[symbol]]} {fate}"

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
            "alphabet": self.alphabet,
            "precision": self.precision,
            "recall": self.recall,
            "confusion": self.confusion[:, :OTHER].tolist(),
            "miscut": self.confusion[:, OTHER].tolist(),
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
    columns = [field.name for field in fields(Evaluation)][2:-2]
    alphabet = in_order(name for part in parts for name in part.alphabet)
    parts = [_relabelled(part, alphabet) for part in parts]
    joined = {key: np.concatenate([getattr(part, key) for part in parts]) for key in columns}
    name, taught = " and ".join(part.name for part in parts), sum(part.taught for part in parts)
    used = (alphabet[label] for label in np.unique(joined["labels"]))
    strangers = tuple(label for label in used if label not in recognizer.judge.classes)
    result = Evaluation(name=name, alphabet=alphabet, taught=taught, strangers=strangers, **joined)
    if not result.count:
        raise RBFError(
            f"{name}: every sample was taught as a lesson, so none is left to test on; "
            "test on other drawings, best by another writer"
        )
    return result


def _on_source(recognizer: Recognizer, source: Source, transpose: bool) -> Steps[Evaluation]:
    data = yield from within(load_upright(source, "test", transpose), 0, 0.3, "reading data")
    # The user's own symbols are among the answers, even if the data has none of them.
    alphabet = in_order([*data.alphabet, *own_symbols(recognizer.alphabet)])
    if isinstance(data, Drawings):
        steps = _on_drawings(recognizer, data, alphabet)
        return (yield from within(steps, 0.3, 1, "reading drawings"))
    data = replace(data, labels=_places(data.alphabet, alphabet)[data.labels], alphabet=alphabet)
    return (yield from within(_on_images(recognizer, data), 0.3, 1, "reading images"))


def _places(names: Sequence[str], alphabet: Alphabet) -> Array:
    """Of each name in the alphabet, and at the end OTHER, so that it keeps its meaning."""
    places = {name: place for place, name in enumerate(alphabet)}
    return np.array([*(places.get(name, OTHER) for name in names), OTHER])


def _relabelled(part: Evaluation, alphabet: Alphabet) -> Evaluation:
    places = _places(part.alphabet, alphabet)
    return replace(part, labels=places[part.labels], answers=places[part.answers])


def _on_images(recognizer: Recognizer, data: Images) -> Steps[Evaluation]:
    """An image has lost its place in a row, so it is read as a sign only if the data has signs."""
    judge = recognizer.judge
    outputs, lessons = yield from judge.in_steps(data.images)
    among = [
        i for i, name in enumerate(judge.alphabet) if name not in SIGNS or name in data.alphabet
    ]
    kept = lessons < 0 if (lessons >= 0).any() else slice(None)  # a slice copies nothing
    chosen, confidences = judge.choose(outputs[kept], among or range(len(judge.classes)))
    labels, answers = data.labels[kept], _places(judge.classes, data.alphabet)[chosen]
    return Evaluation(
        data.name,
        data.alphabet,
        answers != labels,
        confidences,
        labels,
        answers,
        data.images[kept],
        np.flatnonzero(lessons < 0) + 1,
        int((lessons >= 0).sum()),
    )


def _on_drawings(recognizer: Recognizer, data: Drawings, alphabet: Alphabet) -> Steps[Evaluation]:
    wrong, confidences, answers, images, numbers = [], [], [], [], []
    labels: list[str] = []
    for rows in blocks(len(data.texts), _DRAWINGS_TOGETHER):
        readings = recognizer.read_inks([StrokeInk(strokes) for strokes in data.strokes[rows]])
        for index, reading in enumerate(readings, start=rows.start):
            symbols, text = reading.symbols, list(data.texts[index])
            if any(symbol.taught for symbol in symbols):
                continue
            wrong.append([symbol.symbol for symbol in symbols] != text)
            confidences.append(min((symbol.confidence for symbol in symbols), default=0))
            labels += text
            numbers += [index + 1] * len(text)
            if len(symbols) == len(text):
                answers += [symbol.symbol for symbol in symbols]
                images += [symbol.image for symbol in symbols]
            else:
                answers += [""] * len(text)
                images += [render([data.strokes[index]])[0]] * len(text)
        yield Progress(rows.stop / len(data.texts))
    return Evaluation(
        data.name,
        alphabet,
        np.array(wrong, bool),
        np.array(confidences),
        _places(labels, alphabet)[:-1],
        _places(answers, alphabet)[:-1],
        np.array(images, np.uint8).reshape(-1, SIDE, SIDE),
        np.array(numbers, int),
        len(data.texts) - len(wrong),
    )
