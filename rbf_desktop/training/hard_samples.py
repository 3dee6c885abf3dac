"""Practice where it is needed: hard samples come again as warped copies, and easy ones are thinned.

Warping all samples alike gains little. Warping those near the borders between symbols removes
about a quarter of the mistakes.
"""

from dataclasses import replace

import numpy as np

from rbf_desktop.engine.fitting import FitOptions, fit_network
from rbf_desktop.engine.network import one_hot
from rbf_desktop.engine.problem import Problem
from rbf_desktop.model.alphabet import by_shape
from rbf_desktop.model.model import Encoder
from rbf_desktop.model.settings import Settings
from rbf_desktop.runtime.arrays import Array, blocks
from rbf_desktop.runtime.parallel import map_rows, run_tasks
from rbf_desktop.runtime.progress import Steps, within
from rbf_desktop.training.data import TrainingData
from rbf_desktop.training.warp import warp

COPIES = 3
FEWEST_TO_THIN = 20_000  # samples
KEPT_SHARE = 0.6  # of the samples, about, where they are thinned
_HARD = 0.7  # the quantile of the errors from which every sample is kept
_LEAST_CHANCE = 0.2  # of being kept
_PILOT = FitOptions(centers=400)
_PILOT_SAMPLES = 12_000
_WORST = 0.5  # a larger squared error is as likely to be a wrong label
_DRAWN = 0.25  # the styles are made varied already, and would crowd out the real digits
_BLOCK = 768


def with_practice(
    problem: Problem,
    data: TrainingData,
    encoder: Encoder,
    settings: Settings,
    rng: np.random.Generator,
) -> Steps[tuple[Problem, Problem]]:
    """What to fit the weights to, and what to place the centers among.

    The samples of `problem` encode `data.training`.
    """
    errors = yield from within(_pilot_errors(problem, data, rng), 0, 0.5)
    # A style that reads so badly has been bent into another symbol, and would spoil the real one.
    of_styles = np.where(errors > _WORST, 0, _DRAWN)
    odds = errors.clip(0, _WORST) * np.where(data.drawn[data.training], of_styles, 1) + 1e-9
    symbols = np.flatnonzero(problem.labels >= 0)
    # Sorting by odds over exponential noise draws without replacement.
    by_luck = np.argsort(-odds[symbols] / rng.exponential(size=len(symbols)))
    hard = symbols[by_luck[: settings.warps // COPIES]]
    chosen = data.training[rng.permutation(np.tile(hard, COPIES))]
    copies = yield from within(_warped(data.images[chosen], encoder, rng), 0.5, 1)

    chances = np.ones(len(errors))
    if len(errors) >= FEWEST_TO_THIN:
        chances = (errors / (np.quantile(errors, _HARD) + 1e-9)).clip(_LEAST_CHANCE, 1)
    kept = np.flatnonzero(rng.random(len(chances)) < chances)
    samples = np.concatenate([copies, problem.samples[kept]])
    labels = np.concatenate([data.labels[chosen], problem.labels[kept]])
    weights = np.concatenate([np.ones(len(copies)), chances[kept] ** -0.5], dtype=np.float32)
    # Centers do most good near the borders between classes, where the hard samples are.
    first = slice(0, len(copies) + max(len(copies) // 2, 2 * settings.centers))
    order = rng.permutation(len(labels))
    return (
        replace(problem, samples=samples[order], labels=labels[order], weights=weights[order]),
        Problem(samples[first].copy(), labels[first], problem.classes),
    )


def _pilot_errors(problem: Problem, data: TrainingData, rng: np.random.Generator) -> Steps[Array]:
    """Each sample's squared error, by a small first network."""
    some = slice(0, _PILOT_SAMPLES)
    start = Problem(problem.samples[some], problem.labels[some], problem.classes)
    pilot = yield from within(fit_network(start, _PILOT, rng), 0, 0.5)

    def errors(rows: slice) -> Array:
        targets = one_hot(problem.labels[rows], problem.classes)
        misses = by_shape(pilot.outputs(problem.samples[rows]) - targets, data.classes)
        return np.asarray(np.vecdot(misses, misses))

    return (yield from within(map_rows(errors, len(problem.labels), _BLOCK), 0.5, 1))


def _warped(images: Array, encoder: Encoder, rng: np.random.Generator) -> Steps[Array]:
    def encode(task: tuple[slice, np.random.Generator]) -> Array:
        return encoder(warp(images[task[0]], task[1]))

    parts = blocks(len(images), _BLOCK)
    tasks = list(zip(parts, rng.spawn(len(parts)), strict=True))
    return np.concatenate([encoder(images[:0]), *(yield from run_tasks(encode, tasks))])
