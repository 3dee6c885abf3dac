"""The textbook back-propagation network, for contrast: one hidden layer of sigmoid units."""

import numpy as np

from rbf_desktop.engine.descent import Adam
from rbf_desktop.runtime.arrays import Array, sigmoid


class SigmoidNetwork:
    """Hidden unit j switches on across the line x·normal_j + offset_j = 0."""

    def __init__(
        self, inputs: int, units: int, outputs: int, rng: np.random.Generator, linear: bool = False
    ) -> None:
        """`linear` outputs fit any values; others lie between 0 and 1."""
        self._linear = linear
        self.normals = rng.normal(0, 2, (inputs, units))
        self.offsets = rng.normal(0, 1, units)
        self.weights = rng.normal(0, 0.1, (units, outputs))
        self.bias = np.zeros(outputs)
        self.parameters = [self.normals, self.offsets, self.weights, self.bias]
        self._adam = Adam(self.parameters, [1.0] * 4)

    def activations(self, samples: Array) -> Array:
        return sigmoid(samples @ self.normals + self.offsets)

    def _forward(self, samples: Array) -> tuple[Array, Array]:
        hidden = self.activations(samples)
        sums = hidden @ self.weights + self.bias
        return hidden, sums if self._linear else sigmoid(sums)

    def outputs(self, samples: Array) -> Array:
        return self._forward(samples)[1]

    def gradients(self, samples: Array, targets: Array) -> list[Array]:
        """Of half the mean squared error, in the order of `parameters`."""
        hidden, outputs = self._forward(samples)
        at_output = (
            (outputs - targets) * (1 if self._linear else outputs * (1 - outputs)) / len(samples)
        )
        at_hidden = at_output @ self.weights.T * hidden * (1 - hidden)
        return [samples.T @ at_hidden, at_hidden.sum(0), hidden.T @ at_output, at_output.sum(0)]

    def step(self, samples: Array, targets: Array, rate: float) -> None:
        self._adam.step(self.gradients(samples, targets), rate)
