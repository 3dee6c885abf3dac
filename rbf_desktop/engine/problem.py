"""What a solver is given: the samples to fit and the samples to watch."""

from dataclasses import dataclass

import numpy as np

from rbf_desktop.engine.network import Network, one_hot, squared_error
from rbf_desktop.runtime.arrays import Array, Rows
from rbf_desktop.runtime.parallel import map_rows
from rbf_desktop.runtime.progress import CurvePoint, Steps

CURVE_POINTS = 12
LOSS_SAMPLES = 1000


@dataclass(frozen=True, eq=False)
class Problem:
    """Samples come in random order. Labels count from 0; a negative one is no class at all."""

    samples: Rows
    labels: Array
    classes: int
    validation: tuple[Array, Array] | None = None  # without it, no curve is measured
    weights: Array | None = None  # how much each sample counts, around 1
    look_alikes: Array | None = None  # for each class, one that it may be taken for without error
    targets: Array | None = None  # (samples, classes): values to fit, in place of the labels'

    def batch(self, rows: slice | Array) -> tuple[Array, Array, Array]:
        """Samples, targets and weights."""
        labels = self.labels[rows]
        weights = np.ones(len(labels), np.float32) if self.weights is None else self.weights[rows]
        targets = one_hot(labels, self.classes) if self.targets is None else self.targets[rows]
        return self.samples[rows], targets, weights

    def measure(self, network: Network, done: float) -> Steps[CurvePoint | None]:
        if self.validation is None:
            return None
        samples, targets, _ = self.batch(slice(0, LOSS_SAMPLES))
        held_out, labels = self.validation
        fitted = yield from outputs_in_steps(network, samples)
        read = yield from outputs_in_steps(network, held_out)
        return CurvePoint(done, squared_error(fitted, targets), self.error_rate(read, labels))

    def error_rate(self, outputs: Array, labels: Array) -> float:
        """Among the samples that belong to a class."""
        same = np.arange(self.classes) if self.look_alikes is None else self.look_alikes
        return float(
            (same[outputs.argmax(axis=1)] != same[labels])[labels >= 0].sum()
            / max((labels >= 0).sum(), 1)
        )


def outputs_in_steps(network: Network, samples: Array) -> Steps[Array]:
    return map_rows(lambda rows: network.outputs(samples[rows]), len(samples), 512)
