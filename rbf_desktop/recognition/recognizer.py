"""Reading digits with a model and the lessons that it has been taught."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from rbf_desktop import limits, resources
from rbf_desktop.engine.corrections import choose_pins, correcting_network
from rbf_desktop.engine.network import Network, one_hot, squared_distances
from rbf_desktop.errors import RBFError
from rbf_desktop.ink.layout.lattice import Lattice
from rbf_desktop.ink.pieces import Ink, enclose
from rbf_desktop.ink.strokes.points import as_strokes
from rbf_desktop.ink.strokes.stroke_ink import StrokeInk
from rbf_desktop.model.alphabet import DIGITS, digits_of
from rbf_desktop.model.lessons import Lesson, latest
from rbf_desktop.model.model import Model
from rbf_desktop.model.reading import DigitReading, Reading
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.runtime.parallel import map_rows
from rbf_desktop.runtime.progress import drain
from rbf_desktop.storage.files import as_path
from rbf_desktop.storage.models.model_file import read_model, write_model

if TYPE_CHECKING:
    from PIL.Image import Image

_BLOCK = 384
_SAME = 1e-3  # β·distance² below which two drawings are the same one


class Recognizer:
    """A model with its lessons. It never changes: teaching returns a new one."""

    def __init__(self, model: Model, lessons: Iterable[Lesson] = ()) -> None:
        self.model = model
        self.lessons = latest(lessons)
        limits.check(len(self.lessons), limits.LESSONS, "lessons")

    @classmethod
    def load(cls, path: str | PathLike[str] | None = None) -> "Recognizer":
        """Open a model file, or the built-in model."""
        return cls(*read_model(resources.BUILTIN_MODEL if path is None else as_path(path)))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model and its lessons. If that fails, an existing file stays as it was."""
        write_model(as_path(path), self.model, self.lessons)

    def read_strokes(self, strokes: Iterable[ArrayLike]) -> Reading:
        """Read strokes, each a list of [x, y] points with y pointing down, in any unit."""
        return self.read_inks([StrokeInk(as_strokes(strokes))])[0]

    def read_picture(self, picture: "str | PathLike[str] | Image | Array") -> Reading:
        """Read a picture file, a PIL image, or an array of gray levels or RGB(A) colors."""
        # Imported here because scipy and pillow would slow down every start.
        from rbf_desktop.ink.pictures.picture_ink import picture_ink
        from rbf_desktop.storage.pictures import open_picture

        return self.read_inks([picture_ink(open_picture(picture))])[0]

    def teach(self, strokes: Iterable[ArrayLike], label: int | str) -> "Recognizer":
        """A recognizer that reads these strokes as `label`: a digit, or a string of digits."""
        taught = self.lessons_for(StrokeInk(as_strokes(strokes)), str(label))
        return Recognizer(self.model, [*self.lessons, *taught])

    def lessons_for(self, ink: Ink, text: str) -> list[Lesson]:
        """Cut the ink into the digits of `text`, and make a lesson of each."""
        digits = digits_of(text)
        if not ink.boxes:
            raise RBFError("there is no ink to teach")
        lattice = Lattice(ink)
        images = ink.images(lattice.groups)
        chosen = lattice.align(self.outputs(images), digits)
        if chosen is None:
            raise RBFError(f"this writing cannot be cut into {len(digits)} digits")
        return [
            Lesson(digit, images[index].copy(), ink.strokes(lattice.groups[index]))
            for digit, index in zip(digits, chosen, strict=True)
        ]

    @cached_property
    def corrections(self) -> Network | None:
        """A unit for each lesson, fitted to what the model gets wrong there, and then the pins."""
        if not self.lessons:
            return None
        inputs = self.model.encoder(np.array([lesson.image for lesson in self.lessons]))
        labels = np.array([lesson.label for lesson in self.lessons])
        errors = one_hot(labels, DIGITS) - self.model.network.outputs(inputs)
        pins = choose_pins(inputs, labels, self.model.network.units.centers, self.model.unit_labels)
        return correcting_network(inputs, labels, errors, pins, self._beta)

    @cached_property
    def _beta(self) -> float:
        """The scale of the inputs, whatever width the model was trained with."""
        return 1 / max(float(self.model.network.units.centers.var(axis=0).sum()), 1e-3)

    def outputs(self, images: Array) -> Array:
        """The ten activations for each of (images, 28, 28) uint8, framed as MNIST's are."""
        return drain(map_rows(lambda rows: self.judge(images[rows])[0], len(images), _BLOCK))

    def judge(self, images: Array) -> tuple[Array, Array]:
        """The outputs, and whether each image is one that was taught."""
        inputs = self.model.encoder(images)
        return self._answer(inputs), self._taught(inputs) > 0

    def _answer(self, inputs: Array) -> Array:
        outputs = self.model.network.outputs(inputs)
        return outputs + self.corrections.outputs(inputs) if self.corrections else outputs

    def _taught(self, inputs: Array) -> Array:
        """For each input, the number of the lesson that it repeats, counting from 1; or 0."""
        if self.corrections is None:
            return np.zeros(len(inputs), int)
        taught = self.corrections.units.centers[: len(self.lessons)]
        same = squared_distances(inputs, taught) * self._beta < _SAME
        return np.asarray((same * np.arange(1, len(self.lessons) + 1)).max(axis=1))

    def read_inks(self, inks: Sequence[Ink]) -> list[Reading]:
        """Read several writings, with one pass of the network over all their candidate groups."""
        lattices = {index: Lattice(ink) for index, ink in enumerate(inks) if ink.boxes}
        readings = [Reading()] * len(inks)
        if not lattices:
            return readings
        images = np.concatenate([inks[i].images(lattice.groups) for i, lattice in lattices.items()])
        inputs = self.model.encoder(images)
        outputs, taught = self._answer(inputs), self._taught(inputs)
        confidences = self.model.calibration(outputs)
        if self.lessons:
            confidences[taught > 0] = confidences[taught > 0].clip(0.99)

        def digit(ink: Ink, group: Sequence[int], index: int) -> DigitReading:
            box = enclose(ink.boxes[piece] for piece in group)
            # A dot has no shape to read, and the renderer would draw it like any other dot.
            has_shape = max(box.width, box.height) > 0 or taught[index]
            return DigitReading(
                digit=int(outputs[index].argmax()),
                confidence=float(confidences[index]) if has_shape else 0.0,
                outputs=tuple(outputs[index].tolist()),
                box=box,
                image=images[index],
                strokes=ink.strokes(group),
                taught=bool(taught[index]),
            )

        first = 0
        for number, lattice in lattices.items():
            own = slice(first, first + len(lattice.groups))
            readings[number] = Reading(
                tuple(
                    tuple(digit(inks[number], lattice.groups[i], first + i) for i in row)
                    for row in lattice.read(outputs[own], taught[own])
                )
            )
            first = own.stop
        return readings
