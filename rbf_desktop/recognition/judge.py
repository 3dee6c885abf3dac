"""What a model and its lessons make of 28×28 images."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from rbf_desktop import resources
from rbf_desktop.engine.corrections import choose_pins, correcting_network
from rbf_desktop.engine.network import Network, one_hot, squared_distances
from rbf_desktop.ink.layout.scores import Classes
from rbf_desktop.ink.symbols import DIGITS, SIGNS, UNKNOWN
from rbf_desktop.model.alphabet import Alphabet, by_shape, in_order
from rbf_desktop.model.lessons import Lesson
from rbf_desktop.model.model import Model
from rbf_desktop.runtime.arrays import Array, blocks
from rbf_desktop.runtime.parallel import run_tasks
from rbf_desktop.runtime.progress import Steps, drain
from rbf_desktop.storage.models.model_file import read_model

_BLOCK = 384
_SAME = 1e-3  # β·distance² below which two drawings are the same one


class Verdicts(NamedTuple):
    outputs: Array  # (images, classes)
    lessons: Array  # for each image, the lesson that it repeats, or -1


@cache
def built_in() -> Model:
    return read_model(resources.BUILTIN_MODEL)[0]


class Judge:
    def __init__(self, model: Model, lessons: Sequence[Lesson]) -> None:
        self.model, self.lessons = model, lessons
        self.classes = in_order([*model.classes, *(lesson.label for lesson in lessons), UNKNOWN])
        self.alphabet: Alphabet = self.classes[:-1]
        self.columns = np.array([self.classes.index(name) for name in model.classes])
        self.lesson_labels = np.array([self.classes.index(one.label) for one in lessons], int)
        # A model of digits would take a slash for a 1. The built-in one spots such signs for it.
        is_of_digits = set(model.classes) <= {*DIGITS, UNKNOWN}
        self.borrowed = [s for s in (*SIGNS, UNKNOWN) if is_of_digits and s not in model.classes]
        self.readable = Classes(
            [*self.classes, *(s for s in self.borrowed if s not in self.classes)]
        )

    @cached_property
    def corrections(self) -> Network | None:
        """A unit for each lesson, fitted to what the model gets wrong there, and then the pins."""
        if not self.lessons:
            return None
        model = self.model
        inputs = model.encoder(np.array([lesson.image for lesson in self.lessons]))
        errors = one_hot(self.lesson_labels, len(self.classes)) - self._untaught(inputs)
        pins = choose_pins(
            inputs, self.lesson_labels, model.network.units.centers, self.unit_labels
        )
        return correcting_network(inputs, self.lesson_labels, errors, pins, self._beta)

    @property
    def unit_labels(self) -> Array:
        return np.asarray(np.append(self.columns, -1)[self.model.unit_labels])

    @cached_property
    def _beta(self) -> float:
        """The scale of the inputs, whatever width the model was trained with."""
        return 1 / max(float(self.model.network.units.centers.var(axis=0).sum()), 1e-3)

    def _untaught(self, inputs: Array) -> Array:
        outputs = np.zeros((len(inputs), len(self.classes)), np.float32)
        outputs[:, self.columns] = self.model.network.outputs(inputs)
        return outputs

    def in_steps(self, images: Array) -> Steps[Verdicts]:
        corrections = self.corrections

        def judge(rows: slice) -> Verdicts:
            inputs = self.model.encoder(images[rows])
            outputs, lessons = self._untaught(inputs), np.full(len(inputs), -1)
            if corrections:
                outputs += corrections.outputs(inputs)
                taught = corrections.units.centers[: len(self.lessons)]
                same = squared_distances(inputs, taught) * self._beta < _SAME
                lessons += (same * np.arange(1, len(taught) + 1)).max(axis=1)
            return Verdicts(outputs, lessons)

        parts = yield from run_tasks(judge, blocks(len(images), _BLOCK) or [slice(0, 0)])
        return Verdicts(*map(np.concatenate, zip(*parts, strict=True)))

    def __call__(self, images: Array) -> Verdicts:
        return drain(self.in_steps(images))

    def for_reading(self, images: Array) -> Verdicts:
        """With outputs for all of `readable`."""
        own, lessons = self(images)
        if not self.borrowed:
            return Verdicts(own, lessons)
        spotter = Judge(built_in(), ())
        outputs = np.pad(own, ((0, 0), (0, len(self.readable.names) - own.shape[1])))
        spotted = spotter(images).outputs[:, [spotter.classes.index(s) for s in self.borrowed]]
        columns = [self.readable.names.index(name) for name in self.borrowed]
        outputs[:, columns] = np.maximum(outputs[:, columns], spotted)
        return Verdicts(outputs, lessons)

    def choose(self, outputs: Array, among: Sequence[int]) -> tuple[Array, Array]:
        """For lone images: the best of these classes, and the chance that it is right."""
        same = by_shape(outputs[:, : len(self.classes)], self.classes)
        has_slash = "/" in [self.classes[index] for index in among]
        answers = np.array(among)[(outputs if has_slash else same)[:, among].argmax(axis=1)]
        rivals = np.pad(same[:, among], ((0, 0), (0, 1)))
        return answers, self.model.calibration(rivals)
