"""Reading with a model and the lessons that it has been taught."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from rbf_desktop import limits, resources
from rbf_desktop.ink.pieces import Ink
from rbf_desktop.ink.strokes.points import as_strokes
from rbf_desktop.ink.strokes.stroke_ink import StrokeInk
from rbf_desktop.model.alphabet import Alphabet, in_order
from rbf_desktop.model.lessons import Lesson, latest
from rbf_desktop.model.model import Model
from rbf_desktop.model.reading import Reading, joined
from rbf_desktop.recognition.judge import Judge
from rbf_desktop.recognition.reader import Only, Reader
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.storage.files import as_path
from rbf_desktop.storage.models.model_file import read_model, write_model

if TYPE_CHECKING:
    from rbf_desktop.storage.pictures import PictureSource


class Recognizer:
    """A model with its lessons. It never changes: teaching returns a new one."""

    def __init__(self, model: Model, lessons: Iterable[Lesson] = ()) -> None:
        self.model = model
        self.lessons = latest(lessons)
        limits.check(len(self.lessons), limits.LESSONS, "lessons")
        # This checks the number of symbols.
        in_order([*model.classes, *(lesson.label for lesson in self.lessons)])

    @classmethod
    def load(cls, path: str | PathLike[str] | None = None) -> "Recognizer":
        """Open a model file, or the built-in model."""
        return cls(*read_model(resources.BUILTIN_MODEL if path is None else as_path(path)))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model and its lessons. If that fails, an existing file stays as it was."""
        write_model(as_path(path), self.model, self.lessons)

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.model, self.lessons)

    @property
    def alphabet(self) -> Alphabet:
        """The names of the symbols, digits first. Outputs come in this order."""
        return self.judge.alphabet

    def read_strokes(self, strokes: Iterable[ArrayLike], only: Only = None) -> Reading:
        """Read strokes, each a list of [x, y] points with y pointing down, in any unit.

        `only` names the symbols that can occur.
        """
        return self.read_inks([StrokeInk(as_strokes(strokes))], only)[0]

    def read_picture(self, picture: "PictureSource", only: Only = None) -> Reading:
        """Read a file, a PIL image, or an array of gray levels or RGB(A) colors.

        The pages of a PDF or TIFF follow each other in the one reading.
        """
        return joined(list(self.read_pages(picture, only)))

    def read_pages(self, picture: "PictureSource", only: Only = None) -> Iterator[Reading]:
        """A reading for each page."""
        # Imported here because OpenCV and Pillow would slow down every start.
        from rbf_desktop.recognition.pictures.finding import find_page
        from rbf_desktop.recognition.pictures.page import read_found
        from rbf_desktop.storage.pictures import open_pages

        for page in open_pages(picture):
            yield read_found(Reader(self.judge, only), find_page(self.judge, page))

    def read_inks(self, inks: Sequence[Ink], only: Only = None) -> list[Reading]:
        return Reader(self.judge, only).read(inks)

    def teach(self, strokes: Iterable[ArrayLike], label: int | str | Sequence[str]) -> "Recognizer":
        """A recognizer that reads these strokes as `label`.

        A string is one symbol a character, and a list gives longer names. "?" is no symbol.
        """
        text = label if isinstance(label, list | tuple) else str(label)
        taught = self.lessons_for(StrokeInk(as_strokes(strokes)), text)
        return Recognizer(self.model, [*self.lessons, *taught])

    def lessons_for(self, ink: Ink, label: str | Sequence[str]) -> list[Lesson]:
        return Reader(self.judge).lessons_for(ink, label)

    def outputs(self, images: Array) -> Array:
        """One for each symbol, for each of (images, 28, 28) uint8, framed as MNIST's are."""
        return self.judge(images).outputs[:, :-1]
