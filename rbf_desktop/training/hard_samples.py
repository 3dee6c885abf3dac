"""Extra practice where it is needed: warped copies of the samples that are hardest to read.

Warping all samples alike gains little. Warping those near the borders between digits removes
about a quarter of the mistakes.
"""

import numpy as np

from rbf_desktop.engine.fitting import FitOptions, fit_network
from rbf_desktop.engine.network import one_hot
from rbf_desktop.engine.problem import Problem, outputs_in_steps
from rbf_desktop.model.alphabet import by_shape
from rbf_desktop.model.model import Encoder
from rbf_desktop.runtime.arrays import Array, blocks
from rbf_desktop.runtime.parallel import run_tasks
from rbf_desktop.runtime.progress import Steps, within
from rbf_desktop.training.data import TrainingData
from rbf_desktop.training.warp import warp

COPIES = 3

_PILOT = FitOptions(centers=400)
_PILOT_SAMPLES = 12_000
_WORST = 0.5  # a larger squared error is as likely to be a wrong label
_DRAWN = 0.25  # the styles are made varied already, and would crowd out the real digits
_BLOCK = 768


def warped_copies(
    data: TrainingData, samples: Array, encoder: Encoder, count: int, rng: np.random.Generator
) -> Steps[tuple[Array, Array]]:
    """Up to `count` new samples and their labels. `samples` encodes `data.training`."""
    labels = data.labels[data.training]
    problem = Problem(samples[:_PILOT_SAMPLES], labels[:_PILOT_SAMPLES], len(data.classes))
    pilot = yield from within(fit_network(problem, _PILOT, rng), 0, 0.25)
    outputs = yield from within(outputs_in_steps(pilot, samples), 0.25, 0.5)
    errors = np.square(by_shape(outputs - one_hot(labels, len(data.classes)), data.classes)).sum(
        axis=1
    )
    odds = errors.clip(1e-9, _WORST) * np.where(data.drawn[data.training], _DRAWN, 1)
    digits = np.flatnonzero(labels >= 0)
    # Sorting by odds over exponential noise draws without replacement.
    hard = digits[np.argsort(-odds[digits] / rng.exponential(size=len(digits)))[: count // COPIES]]
    chosen = data.training[rng.permutation(np.tile(hard, COPIES))]

    def encode(task: tuple[slice, np.random.Generator]) -> Array:
        return encoder(warp(data.images[chosen[task[0]]], task[1]))

    parts = blocks(len(chosen), _BLOCK)
    tasks = list(zip(parts, rng.spawn(len(parts)), strict=True))
    copies = yield from within(run_tasks(encode, tasks), 0.5, 1)
    return np.concatenate([samples[:0], *copies]), data.labels[chosen]
