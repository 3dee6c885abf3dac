"""Training a model. The window and the command line drain the same generator."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rbf_desktop.engine.calibration import Calibration, fit_calibration
from rbf_desktop.engine.centers import cluster_means, nearest_center
from rbf_desktop.engine.descent import BATCH, step_count
from rbf_desktop.engine.fitting import GRADIENT, fit_weights, place_units
from rbf_desktop.engine.network import Network
from rbf_desktop.engine.problem import Problem, outputs_in_steps
from rbf_desktop.engine.projection import fit_projection
from rbf_desktop.errors import RBFError
from rbf_desktop.ink.features.recipes import Recipe
from rbf_desktop.ink.symbols import UNKNOWN
from rbf_desktop.model.alphabet import Alphabet, by_shape, is_own_alphabet, look_alikes
from rbf_desktop.model.model import Encoder, Model, TrainingRecord
from rbf_desktop.model.settings import PRESETS, Settings
from rbf_desktop.runtime.arrays import Array, Rows
from rbf_desktop.runtime.blas import single_threaded_blas
from rbf_desktop.runtime.parallel import map_rows
from rbf_desktop.runtime.progress import Budget, CurvePoint, Steps, watched, within
from rbf_desktop.storage.datasets.sources import BUILTIN, Source
from rbf_desktop.training.costs import fitting_costs, loading_share
from rbf_desktop.training.data import TrainingData, gather
from rbf_desktop.training.hard_samples import with_practice
from rbf_desktop.training.synthetic.samples import draw_scribbles

_LOADING_OWN_DATA, _TRIAL = 0.2, 0.55  # of the progress
_AS_GOOD = 0.02  # of an error rate
_PICTURING = 0.6  # of the work after the fit
_UNITS_PER_SYMBOL = 8  # at least, unless the user has chosen the number
_SEEN_SAMPLES = 2000  # on which the training error is measured
_BLOCK = 768
_PROJECTION_SAMPLES = 8000
_SAMPLES_PER_UNIT_IMAGE = 10
_SCRIBBLES_TO_CALIBRATE = 600


def train(
    settings: Settings, sources: Sequence[Source] = (BUILTIN,), transpose: bool = False
) -> Steps[Model]:
    """A network that has not learned is returned too: see its record's `failure`."""
    settings.check()
    rng = np.random.default_rng(settings.seed)
    split = loading_share(settings) if BUILTIN in sources else _LOADING_OWN_DATA
    with guarded():
        data = yield from within(
            gather(sources, settings, transpose, rng), 0, split, "reading data"
        )
        return (yield from within(fit(data, settings, rng), split, 1))


@contextmanager
def guarded() -> Iterator[None]:
    try:
        with single_threaded_blas():
            yield
    except MemoryError as error:
        raise RBFError("there is not enough memory: use fewer centers or samples") from error
    except FloatingPointError as error:
        raise RBFError(str(error)) from error


def fit(data: TrainingData, settings: Settings, rng: np.random.Generator) -> Steps[Model]:
    """A small set is fitted twice: without the held-out samples for the record, then with them."""
    if settings.samples or settings.wrong_labels:  # right copies would outvote a wrong label
        data = data.only(settings.samples)
    if settings.wrong_labels:
        data = data.mislabelled(settings.wrong_labels / 100, rng)
    if settings.centers == PRESETS[settings.preset].centers:
        settings = replace(
            settings, centers=max(settings.centers, _UNITS_PER_SYMBOL * len(data.classes))
        )
    if data.everything is None:
        return (yield from _fit(data, settings, rng))
    trial = yield from within(_fit(data, settings, rng), 0, _TRIAL)
    whole = replace(data, training=data.everything)
    final = yield from within(_fit(whole, settings, rng, trial), _TRIAL, 1, "fitting all samples")
    # With an unstable setting, the second fit may fail where the first did not.
    if (final.record.training_error or 0) > trial.record.error + _AS_GOOD:
        return trial
    return replace(final, record=replace(trial.record, samples=data.given))


@dataclass(frozen=True, eq=False)
class _PixelRows:
    """Pixels become floats only when asked for: as floats they would take four times the room."""

    recipe: Recipe
    images: Array
    order: Array

    def __len__(self) -> int:
        return len(self.order)

    def __getitem__(self, rows: Any, /) -> Array:
        return self.recipe(self.images[self.order[rows]])


def _encode(
    data: TrainingData, recipe: Recipe, rng: np.random.Generator
) -> Steps[tuple[Encoder, Rows]]:
    if not recipe.components:
        return Encoder(recipe, None), _PixelRows(recipe, data.images, data.training)
    some = data.training[:_PROJECTION_SAMPLES]
    budget = Budget(len(some) + len(data.training))
    measuring = map_rows(lambda rows: recipe(data.images[some[rows]]), len(some), _BLOCK)
    features = yield from budget.spend(len(some), measuring)
    projecting = fit_projection(features, data.labels[some], recipe.components, rng)
    encoder = Encoder(recipe, (yield from budget.spend(len(some), projecting)))

    def encode(rows: slice) -> Array:
        if rows.stop <= len(some):
            return encoder.from_features(features[rows])
        return encoder(data.images[data.training[rows]])

    encoding = map_rows(encode, len(data.training), _BLOCK)
    return encoder, (yield from budget.spend(len(data.training) - len(some), encoding))


def _fit(
    data: TrainingData, settings: Settings, rng: np.random.Generator, trial: Model | None = None
) -> Steps[Model]:
    """After a `trial`, nothing is left to measure on, so its doubt and its curve stand."""
    is_practised = not (settings.samples or data.is_mostly_varied)
    costs = fitting_costs(
        len(data.training), settings if is_practised else replace(settings, warps=0)
    )
    budget = Budget(sum(costs))
    steps = _encode(data, settings.recipe(is_own_alphabet(data.classes)), rng)
    encoder, samples = yield from budget.spend(costs.features, steps, "measuring features")
    held_out, given = data.held_out.samples, data.training[data.training < data.given]
    # Letters and scribbles are there to be doubted, so they count toward no error.
    symbols = np.where(np.array([*data.classes, UNKNOWN])[data.labels] == UNKNOWN, -1, data.labels)
    seen = encoder(data.images[given[:_SEEN_SAMPLES]]), symbols[given[:_SEEN_SAMPLES]]
    unseen = encoder(data.images[held_out]), symbols[held_out]
    watched_samples = None if trial else unseen if (unseen[1] >= 0).any() else seen
    same = look_alikes(data.classes)
    problem = Problem(samples, data.labels[data.training], len(same), watched_samples, None, same)

    candidates = problem
    if costs.warps:
        practice = with_practice(problem, data, encoder, settings, rng)
        problem, candidates = yield from budget.spend(costs.warps, practice, "varying hard samples")

    curve: list[CurvePoint] = []
    placing = place_units(candidates, settings, rng)
    units = yield from budget.spend(costs.centers, placing, "placing centers")
    epochs = _epochs(len(problem.labels), settings)
    solving = watched(
        fit_weights(problem, units, settings, rng), curve, epochs, watched_samples is unseen
    )
    network = yield from budget.spend(costs.weights, solving, "fitting weights")
    if not network.is_sane():
        raise RBFError("the network did not learn: its weights overflow. Try the preset's settings")
    picturing = _picture_units(network.units.centers, samples, data)
    images, labels = yield from budget.spend(
        (1 if trial else _PICTURING) * costs.finish, picturing, "picturing the units"
    )
    training_error = problem.error_rate(network.outputs(seen[0]), seen[1])
    if trial:
        record = replace(trial.record, training_error=training_error)
        return replace(
            trial,
            record=record,
            encoder=encoder,
            network=network,
            unit_images=images,
            unit_labels=labels,
        )

    calibrating = _calibrate(network, encoder, data.classes, unseen, rng)
    calibration = yield from budget.spend(
        (1 - _PICTURING) * costs.finish, calibrating, "calibrating doubt"
    )
    record = TrainingRecord(
        settings,
        data.names,
        len(np.unique(given)),
        int((unseen[1] >= 0).sum()),
        tuple(curve),
        epochs=epochs,
        training_error=training_error,
        held_out_writers=data.held_out.writers,
    )
    return Model(data.classes, encoder, network, calibration, images, labels, record)


def _epochs(samples: int, settings: Settings) -> float:
    if settings.solver != GRADIENT:
        return 1.0
    return step_count(samples, settings.epochs) / math.ceil(samples / BATCH)


def _calibrate(
    network: Network,
    encoder: Encoder,
    classes: Alphabet,
    unseen: tuple[Array, Array],
    rng: np.random.Generator,
) -> Steps[Calibration]:
    """On what training has not seen, with scribbles even if the data had none."""
    scribbles = yield from within(draw_scribbles(_SCRIBBLES_TO_CALIBRATE, rng), 0, 0.5)
    inputs = np.concatenate([unseen[0], encoder(scribbles)])
    outputs = yield from within(outputs_in_steps(network, inputs), 0.5, 1)
    truth = np.append(look_alikes(classes), -1)[np.append(unseen[1], [-1] * len(scribbles))]
    known = by_shape(outputs, classes)[:, np.array(classes) != UNKNOWN]
    return fit_calibration(np.pad(known, ((0, 0), (0, int(known.shape[1] < 2)))), truth)


def _picture_units(centers: Array, samples: Rows, data: TrainingData) -> Steps[tuple[Array, Array]]:
    """For each center, the mean image and the commonest label of the samples nearest to it."""
    some = samples[: _SAMPLES_PER_UNIT_IMAGE * len(centers)]
    homes = yield from within(nearest_center(some, centers), 0, 0.7)
    lonely = np.setdiff1d(np.arange(len(centers)), homes)
    adopted = yield from within(nearest_center(centers[lonely], some), 0.7, 0.8)
    homes = np.concatenate([homes, lonely])
    members = data.training[np.concatenate([np.arange(len(some)), adopted])]
    blank = np.zeros((len(centers), *data.images.shape[1:]), np.float32)
    means = yield from within(cluster_means(data.images[members], homes, blank), 0.8, 1)
    votes = np.zeros((len(centers), len(data.classes) + 1), int)
    np.add.at(votes, (homes, data.labels[members] + 1), 1)
    # Sixteen gray levels look the same and pack to a third of the size.
    return (means / 17 + 0.5).astype(np.uint8) * 17, (votes.argmax(axis=1) - 1).astype(np.int16)
