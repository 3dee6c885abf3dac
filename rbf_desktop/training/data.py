"""Gathering the samples of a training run, and holding some out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rbf_desktop import limits
from rbf_desktop.errors import RBFError
from rbf_desktop.ink.strokes.render import render
from rbf_desktop.ink.strokes.stroke_ink import StrokeInk
from rbf_desktop.model.alphabet import Alphabet, completed
from rbf_desktop.model.settings import Settings
from rbf_desktop.recognition.orientation import load_upright
from rbf_desktop.recognition.recognizer import Recognizer
from rbf_desktop.runtime.arrays import Array, blocks
from rbf_desktop.runtime.progress import Budget, Progress, Steps, within
from rbf_desktop.storage.datasets.dataset import Drawings, Images, read_labels
from rbf_desktop.storage.datasets.sources import BUILTIN, Source
from rbf_desktop.training.synthetic.fragments import cut_out, fragments
from rbf_desktop.training.synthetic.samples import CLASSES, NO_CLASS, draw_samples

_STYLES = "drawn styles"
_MOST_HELD_OUT = 3000
_FRAGMENTS = 0.2  # for each drawn digit
_CUT_OUT = 0.14
_SMALL_SHARE = 0.05
_MOST_REPEATS = 20


@dataclass(frozen=True, eq=False)
class TrainingData:
    names: tuple[str, ...]
    classes: Alphabet
    images: Array
    labels: Array  # places among the classes, or -1 for none
    drawn: Array  # whether each sample is one of the bundled styles
    training: Array  # indices, shuffled
    held_out: Array


def gather(
    sources: Sequence[Source], settings: Settings, transpose: bool, rng: np.random.Generator
) -> Steps[TrainingData]:
    if not sources:
        raise RBFError("there is no data to train on")
    budget = Budget(len(sources))
    sets: list[Images] = []
    for source in sources:
        steps = _bundled(settings, rng) if source == BUILTIN else _own(source, transpose)
        sets += yield from budget.spend(1, steps)
    classes = completed(name for data in sets for name in data.alphabet)
    labels = np.concatenate([_places(data, classes) for data in sets])
    limits.check(len(labels), limits.SAMPLES, "samples")
    if len(present := np.unique(labels[labels >= 0])) < 2:
        raise RBFError(
            f"every sample has the label {classes[present[0]]}, so there is nothing to tell apart; "
            "check the labels, or add more data"
        )
    images = sets[0].images if len(sets) == 1 else np.concatenate([data.images for data in sets])

    order = rng.permutation(len(labels))
    share = min(0.1, _MOST_HELD_OUT / len(labels))
    by_class = [order[labels[order] == label] for label in np.unique(labels)]
    held_out = np.concatenate([members[: int(share * len(members))] for members in by_class])
    # A small set beside a large one is repeated, or the network would hardly notice it.
    sizes = np.array([len(data.labels) for data in sets])
    repeats = np.repeat((_SMALL_SHARE * len(labels) // sizes).clip(1, _MOST_REPEATS), sizes)
    drawn = np.repeat([data.name == _STYLES for data in sets], sizes)
    repeats[drawn] = 1
    repeats[held_out] = 0
    training = rng.permutation(np.repeat(np.arange(len(labels)), repeats.astype(int)))
    names = tuple(data.name for data in sets)
    return TrainingData(names, classes, images, labels, drawn, training, held_out)


def _places(data: Images, classes: Alphabet) -> Array:
    return np.asarray(np.array([*map(classes.index, data.alphabet), -1], np.int16)[data.labels])


def _bundled(settings: Settings, rng: np.random.Generator) -> Steps[list[Images]]:
    middle = 10_000 / (10_000 + 2 * settings.styles)
    sets = yield from within(_own(BUILTIN, False), 0, middle)
    if settings.styles:
        drawing = draw_samples(settings.styles, rng)
        images, labels = yield from within(drawing, middle, 1, "drawing styles")
        cuts = fragments(sets[0].images, sets[0].labels, round(_FRAGMENTS * settings.styles), rng)
        scarred, digits = cut_out(
            sets[0].images, sets[0].labels, round(_CUT_OUT * settings.styles), rng
        )
        labels = np.concatenate([labels, np.full(len(cuts), NO_CLASS), digits], dtype=labels.dtype)
        sets.append(Images(_STYLES, np.concatenate([images, cuts, scarred]), labels, CLASSES))
    return sets


def _own(source: Source, transpose: bool) -> Steps[list[Images]]:
    data = yield from within(load_upright(source, "train", transpose), 0, 0.8)
    return [data if isinstance(data, Images) else (yield from within(_symbols(data), 0.8, 1))]


def _symbols(drawings: Drawings) -> Steps[Images]:
    """One image for each symbol. The built-in model cuts lines apart, guided by their labels."""
    cutter = Recognizer.load() if max(map(len, drawings.texts)) > 1 else None
    images = []
    for rows in blocks(len(drawings.texts), 16):
        for index in range(rows.start, rows.stop):
            strokes, text = drawings.strokes[index], drawings.texts[index]
            try:
                if cutter and len(text) > 1:
                    images += [
                        lesson.image for lesson in cutter.lessons_for(StrokeInk(strokes), text)
                    ]
                else:
                    images.append(render([strokes])[0])
            except RBFError as error:
                raise RBFError(f"{drawings.name}: drawing {index + 1}: {error}") from error
        yield Progress(rows.stop / len(drawings.texts))
    names = np.array([name for text in drawings.texts for name in text])
    return Images(drawings.name, np.array(images), *read_labels(names))
