"""Gathering the samples of a training run, and holding some out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rbf_desktop import limits
from rbf_desktop.errors import RBFError
from rbf_desktop.model.alphabet import Alphabet, completed, is_own_alphabet
from rbf_desktop.model.settings import Settings
from rbf_desktop.recognition.examples import lessons_from
from rbf_desktop.recognition.orientation import load_upright
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.runtime.progress import Budget, Steps, within
from rbf_desktop.storage.datasets.dataset import Images, lesson_images
from rbf_desktop.storage.datasets.sources import BUILTIN, Source
from rbf_desktop.training.counterexamples import counterexamples
from rbf_desktop.training.synthetic.fragments import cut_out, fragments
from rbf_desktop.training.synthetic.samples import CLASSES, NO_CLASS, draw_samples
from rbf_desktop.training.validation import HeldOut, hold_out
from rbf_desktop.training.variation import copy_counts, varied

_STYLES = "drawn styles"
_VARYING = "varying the examples"
_SMALL_SET = 6000  # samples; so few are all needed in the end, held out or not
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
    given: int  # the samples after so many are varied copies and counterexamples
    training: Array  # indices, shuffled
    held_out: HeldOut
    everything: Array | None = None  # for a small set: indices of all that there is, shuffled

    @property
    def is_mostly_varied(self) -> bool:
        return len(self.labels) > 2 * self.given

    def only(self, count: int) -> "TrainingData":
        """With so many of the given samples to train on, and nothing else."""
        once = self.training[np.sort(np.unique(self.training, return_index=True)[1])]
        symbols = once[(once < self.given) & (self.labels[once] >= 0)]
        return replace(self, training=symbols[:count], everything=None)


def gather(
    sources: Sequence[Source], settings: Settings, transpose: bool, rng: np.random.Generator
) -> Steps[TrainingData]:
    if not sources:
        raise RBFError("there is no data to train on")
    budget = Budget(len(sources) + (BUILTIN in sources) * 9 + 2)
    sets: list[Images] = []
    for source in sources:
        steps = _bundled(settings, rng) if source == BUILTIN else _own(source, transpose)
        sets += yield from budget.spend(1 + 9 * (source == BUILTIN), steps)
    classes = completed(name for data in sets for name in data.alphabet)
    labels = np.concatenate([_places(data, classes) for data in sets])
    limits.check(len(labels), limits.SAMPLES, "samples")
    if len(present := np.unique(labels[labels >= 0])) < 2:
        raise RBFError(
            f"every sample has the label {classes[present[0]]}, so there is nothing to tell apart; "
            "check the labels, or add more data"
        )
    # The classic recipe takes its data as it is.
    counts = [copy_counts(data) * (not settings.classic and data.name != _STYLES) for data in sets]
    images = [data.images for data in sets]
    for data, own in zip(sets, counts, strict=True):
        images.append((yield from budget.spend(1 / len(sets), varied(data, own, rng), _VARYING)))
    copies = np.concatenate(counts)
    held_out = _held_out(sets, labels, copies, rng)
    origins = np.concatenate([np.arange(len(labels)), np.repeat(np.arange(len(labels)), copies)])
    is_spare = np.isin(origins, held_out.samples)

    # A small set beside a large one is repeated, or the network would hardly notice it.
    sizes = np.array([len(data.labels) for data in sets])
    repeats = np.repeat((_SMALL_SHARE * len(labels) // sizes).clip(1, _MOST_REPEATS), sizes)
    drawn = np.repeat([data.name == _STYLES for data in sets], sizes)
    repeats = np.where(drawn, 1, np.maximum(repeats // (copies + 1), 1)).astype(int)[origins]

    filled = [part for part in images if len(part)]
    stack = filled[0] if len(filled) == 1 else np.concatenate(filled)
    strays = 0
    if is_own_alphabet(classes):
        others = yield from budget.spend(1, counterexamples(stack, rng), _VARYING)
        stack = np.concatenate([stack, others])
        strays = len(stack) - len(origins)

    def shuffled(times: Array) -> Array:
        return rng.permutation(
            np.repeat(np.arange(len(stack)), np.append(times, [1] * strays).astype(int))
        )

    return TrainingData(
        tuple(data.name for data in sets),
        classes,
        stack,
        np.pad(labels[origins], (0, strays), constant_values=NO_CLASS),
        np.pad(drawn[origins], (0, strays)),
        len(labels),
        shuffled(repeats * ~is_spare),
        held_out,
        shuffled(repeats) if len(labels) <= _SMALL_SET and len(held_out.samples) else None,
    )


def _held_out(
    sets: list[Images], labels: Array, copies: Array, rng: np.random.Generator
) -> HeldOut:
    """Beside a large set, a few examples are all trained on."""
    numbers: dict[str, int] = {"": -1}
    writers = np.concatenate(
        [
            [numbers.setdefault(name, len(numbers)) for name in data.writers]
            or np.full(len(data.labels), -1)
            for data in sets
        ]
    )
    is_large = np.count_nonzero(copies == 0) > _SMALL_SET
    among = np.flatnonzero(copies == 0) if is_large else np.arange(len(labels))
    chosen = hold_out(labels[among], writers[among], rng)
    return chosen._replace(samples=among[chosen.samples])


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
    if isinstance(data, Images):
        return [data]
    return [lesson_images(data.name, (yield from within(lessons_from(data), 0.8, 1)))]
