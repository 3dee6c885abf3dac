"""Training a model. The window and the command line drain the same generator."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rbf_desktop.engine.calibration import fit_calibration
from rbf_desktop.engine.centers import cluster_means, nearest_center
from rbf_desktop.engine.fitting import fit_weights, place_units
from rbf_desktop.engine.network import Network
from rbf_desktop.engine.problem import Problem, outputs_in_steps
from rbf_desktop.engine.projection import fit_projection
from rbf_desktop.errors import RBFError
from rbf_desktop.ink.features.recipes import Recipe
from rbf_desktop.ink.symbols import UNKNOWN
from rbf_desktop.model.alphabet import by_shape, look_alikes
from rbf_desktop.model.model import Encoder, Model, TrainingRecord
from rbf_desktop.model.settings import Settings
from rbf_desktop.runtime.arrays import Array, Rows
from rbf_desktop.runtime.blas import single_threaded_blas
from rbf_desktop.runtime.parallel import map_rows
from rbf_desktop.runtime.progress import Budget, CurvePoint, Steps, watched, within
from rbf_desktop.storage.datasets.sources import BUILTIN, Source
from rbf_desktop.training.costs import fitting_costs, loading_share
from rbf_desktop.training.data import TrainingData, gather
from rbf_desktop.training.hard_samples import with_practice
from rbf_desktop.training.synthetic.samples import draw_scribbles

_USELESS = 0.5
_BLOCK = 768
_PROJECTION_SAMPLES = 8000
_SAMPLES_PER_UNIT_IMAGE = 10
_SCRIBBLES_TO_CALIBRATE = 600


def train(
    settings: Settings, sources: Sequence[Source] = (BUILTIN,), transpose: bool = False
) -> Steps[Model]:
    settings.check()
    rng = np.random.default_rng(settings.seed)
    split = loading_share(settings)
    try:
        with single_threaded_blas():
            gathering = gather(sources, settings, transpose, rng)
            data = yield from within(gathering, 0, split, "reading data")
            return (yield from within(_fit(data, settings, rng), split, 1))
    except MemoryError as error:
        raise RBFError("there is not enough memory: use fewer centers or samples") from error
    except FloatingPointError as error:
        raise RBFError(str(error)) from error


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
    budget = Budget(2 * len(some) + len(data.training))
    measuring = map_rows(lambda rows: recipe(data.images[some[rows]]), len(some), _BLOCK)
    features = yield from budget.spend(len(some), measuring)
    projecting = fit_projection(features, data.labels[some], recipe.components, rng)
    encoder = Encoder(recipe, (yield from budget.spend(len(some), projecting)))
    order = data.training
    encoding = map_rows(lambda rows: encoder(data.images[order[rows]]), len(order), _BLOCK)
    return encoder, (yield from budget.spend(len(order), encoding))


def _fit(data: TrainingData, settings: Settings, rng: np.random.Generator) -> Steps[Model]:
    costs = fitting_costs(len(data.training), settings)
    budget = Budget(sum(costs))
    steps = _encode(data, settings.recipe, rng)
    encoder, samples = yield from budget.spend(costs.features, steps, "measuring features")

    watch = data.held_out if len(data.held_out) else data.training
    # Letters and scribbles are there to be doubted, so they count toward no error.
    symbols = np.where(np.array([*data.classes, UNKNOWN])[data.labels] == UNKNOWN, -1, data.labels)
    validation = encoder(data.images[watch]), symbols[watch]
    same = look_alikes(data.classes)
    problem = Problem(samples, data.labels[data.training], len(same), validation, look_alikes=same)
    candidates = problem
    if costs.warps:
        practice = with_practice(problem, data, encoder, settings, rng)
        problem, candidates = yield from budget.spend(costs.warps, practice, "varying hard samples")

    curve: list[CurvePoint] = []
    placing = place_units(candidates, settings, rng)
    units = yield from budget.spend(costs.centers, placing, "placing centers")
    solving = watched(fit_weights(problem, units, settings, rng), curve)
    network = yield from budget.spend(costs.weights, solving, "fitting weights")
    held_out = int((symbols[data.held_out] >= 0).sum())
    _refuse_if_useless(network, problem, curve[-1].error if held_out >= 100 else 0.0)

    # Doubt is fitted on what training has not seen, with scribbles even if the data had none.
    scribbling = draw_scribbles(_SCRIBBLES_TO_CALIBRATE, rng)
    scribbles = yield from budget.spend(0.2 * costs.finish, scribbling, "calibrating doubt")
    unseen = np.concatenate([validation[0][: len(data.held_out)], encoder(scribbles)])
    answering = outputs_in_steps(network, unseen)
    outputs = yield from budget.spend(0.2 * costs.finish, answering, "calibrating doubt")
    truth = np.concatenate(
        [np.append(same, -1)[symbols[data.held_out]], np.full(len(scribbles), -1)]
    )
    known = np.array(data.classes) != UNKNOWN
    calibration = fit_calibration(by_shape(outputs, data.classes)[:, known], truth)

    picturing = _picture_units(network.units.centers, samples, data)
    images, labels = yield from budget.spend(0.6 * costs.finish, picturing, "picturing the units")
    count = len(data.labels) - len(data.held_out)
    record = TrainingRecord(settings, data.names, count, held_out, tuple(curve))
    return Model(data.classes, encoder, network, calibration, images, labels, record)


def _refuse_if_useless(network: Network, problem: Problem, validation_error: float) -> None:
    outputs = network.outputs(problem.samples[:500])
    error = max(problem.error_rate(outputs, problem.labels[:500]), validation_error)
    if error > _USELESS or not network.is_sane():
        raise RBFError(
            f"the network did not learn: it misreads {error:.0%} of the samples. Try more centers, "
            "a width nearer 1, less regularization or the default rate, and check the labels"
        )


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
