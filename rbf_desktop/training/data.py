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
_BUNDLED_WORK, _VARYING_WORK = 10, 2  # beside 1 for a source of the user's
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

    def only(self, count: int | None) -> "TrainingData":
        """With so many of the given samples, or all, to train on, and nothing else."""
        once = self.training[np.sort(np.unique(self.training, return_index=True)[1])]
        symbols = once[(once < self.given) & (self.labels[once] >= 0)]
        return replace(self, training=symbols[:count], everything=None)

    def mislabelled(self, share: float, rng: np.random.Generator) -> "TrainingData":
        """A share of the training samples get the label of another class. Held-out ones never."""
        labels, trained = self.labels.copy(), np.unique(self.training)
        trained = trained[labels[trained] >= 0]
        chosen = rng.choice(trained, round(share * len(trained)), replace=False)
        present = np.unique(labels[labels >= 0])
        steps = rng.integers(1, len(present), len(chosen))
        labels[chosen] = present[(np.searchsorted(present, labels[chosen]) + steps) % len(present)]
        return replace(self, labels=labels)


def gather(
    sources: Sequence[Source], settings: Settings, transpose: bool, rng: np.random.Generator
) -> Steps[TrainingData]:
    if not sources:
        raise RBFError("there is no data to train on")
    shares = [_BUNDLED_WORK if source == BUILTIN else 1 for source in sources]
    budget = Budget(sum(shares) + _VARYING_WORK)
    sets: list[Images] = []
    for source, share in zip(sources, shares, strict=True):
        steps = _bundled(settings, rng) if source == BUILTIN else _own(source, transpose)
        sets += yield from budget.spend(share, steps)
    classes, labels = _labels(sets)
    # The classic recipe takes its data as it is, and the styles are varied already.
    counts = [copy_counts(data) * (not settings.classic and not data.is_synthetic) for data in sets]
    copies = np.concatenate(counts)
    held_out = _held_out(sets, labels, copies, rng)
    varying = _with_variations(sets, counts, is_own_alphabet(classes), rng)
    images = yield from budget.spend(_VARYING_WORK, varying, "varying the examples")

    origins = np.concatenate([np.arange(len(labels)), np.repeat(np.arange(len(labels)), copies)])
    drawn = np.concatenate([np.full(len(data.labels), data.is_synthetic) for data in sets])

    def for_all(values: Array, otherwise: int) -> Array:
        """A copy has its original's value, and a counterexample `otherwise`."""
        return np.pad(values[origins], (0, len(images) - len(origins)), constant_values=otherwise)

    def shuffled(times: Array) -> Array:
        return rng.permutation(np.repeat(np.arange(len(images)), for_all(times, 1)))

    repeats = np.where(drawn, 1, _repeats(sets, copies))
    is_trained = ~np.isin(np.arange(len(labels)), held_out.samples)
    is_refitted = len(labels) <= _SMALL_SET and not is_trained.all()
    return TrainingData(
        tuple(data.name for data in sets),
        classes,
        images,
        for_all(labels, NO_CLASS),
        for_all(drawn, False),
        len(labels),
        shuffled(repeats * is_trained),
        held_out,
        shuffled(repeats) if is_refitted else None,
    )


def _labels(sets: list[Images]) -> tuple[Alphabet, Array]:
    classes = completed(name for data in sets for name in data.alphabet)
    labels = np.concatenate([_places(data, classes) for data in sets])
    limits.check(len(labels), limits.SAMPLES, "samples")
    if len(present := np.unique(labels[labels >= 0])) < 2:
        raise RBFError(
            f"every sample has the label {classes[present[0]]}, so there is nothing to tell apart; "
            "check the labels, or add more data"
        )
    return classes, labels


def _with_variations(
    sets: list[Images], counts: list[Array], needs_counterexamples: bool, rng: np.random.Generator
) -> Steps[Array]:
    """The given images, then their copies, then any counterexamples."""
    budget, parts = Budget(len(sets) + needs_counterexamples), [data.images for data in sets]
    for data, own in zip(sets, counts, strict=True):
        parts.append((yield from budget.spend(1, varied(data, own, rng))))
    parts = [part for part in parts if len(part)]
    images = parts[0] if len(parts) == 1 else np.concatenate(parts)  # a large set is not copied
    if not needs_counterexamples:
        return images
    return np.concatenate([images, (yield from budget.spend(1, counterexamples(images, rng)))])


def _repeats(sets: list[Images], copies: Array) -> Array:
    """A small set beside a large one is repeated, or the network would hardly notice it."""
    sizes = np.array([len(data.labels) for data in sets])
    wanted = np.repeat((_SMALL_SHARE * sizes.sum() // sizes).clip(1, _MOST_REPEATS), sizes)
    return np.asarray(np.maximum(wanted // (copies + 1), 1), int)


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
        sets.append(
            Images(
                _STYLES, np.concatenate([images, cuts, scarred]), labels, CLASSES, is_synthetic=True
            )
        )
    return sets


def _own(source: Source, transpose: bool) -> Steps[list[Images]]:
    data = yield from within(load_upright(source, "train", transpose), 0, 0.8)
    if isinstance(data, Images):
        return [data]
    return [lesson_images(data.name, (yield from within(lessons_from(data), 0.8, 1)))]
