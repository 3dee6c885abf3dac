"""Why the network answered as it did: each hidden unit's share in an output."""

from dataclasses import dataclass

import numpy as np

from rbf_desktop.engine.projection import Projection
from rbf_desktop.ink.features.recipes import edge_directions
from rbf_desktop.model.alphabet import DIGITS
from rbf_desktop.recognition.recognizer import Recognizer
from rbf_desktop.runtime.arrays import Array


@dataclass(frozen=True)
class UnitTerm:
    """What one hidden unit adds to one output."""

    unit: int
    activation: float
    weight: float

    @property
    def contribution(self) -> float:
        return self.activation * self.weight


@dataclass(frozen=True)
class OutputSum:
    """The terms and the remainder (all other units, and the bias) add up to the output."""

    digit: int
    output: float
    terms: tuple[UnitTerm, ...]
    remainder: float


@dataclass(frozen=True, eq=False)
class Explanation:
    answer: OutputSum
    runner_up: OutputSum
    activations: Array  # (units,)
    position: Array  # (2,), on the map
    directions: Array  # (8, size, size)


class Explainer:
    """The model's hidden units followed by one for each lesson, and a flat map of them all."""

    def __init__(self, recognizer: Recognizer) -> None:
        self.recognizer = recognizer
        model, lessons = recognizer.model, recognizer.lessons
        self.first_lesson = len(model.unit_labels)
        self.images = np.concatenate([model.unit_images, *(one.image[None] for one in lessons)])
        self.labels = np.array([*model.unit_labels.tolist(), *(one.label for one in lessons)])
        self._networks = [model.network, *filter(None, [recognizer.corrections])]
        # The lessons' pins come last, and count only toward the remainder.
        self._weights = np.concatenate([network.weights for network in self._networks])
        centers = model.network.units.centers
        self._places = _dial(centers, model.unit_labels)(centers)
        taught = [
            model.network.units.activations(network.units.centers[: len(lessons)])
            for network in self._networks[1:]
        ]
        self.positions = np.concatenate([self._places, *map(self._place, taught)])

    def _place(self, activations: Array) -> Array:
        """Among the most active centers. Flattened alone, a drawing may land among strangers."""
        pull = (activations / activations.max(axis=-1, keepdims=True)).astype(np.float64) ** 12
        return np.asarray(pull @ self._places / pull.sum(axis=-1, keepdims=True))

    def explain(self, image: Array, terms: int = 5) -> Explanation:
        inputs = self.recognizer.model.encoder(image[None])
        activations = np.concatenate([net.units.activations(inputs)[0] for net in self._networks])
        bias = self._networks[0].bias
        outputs = activations @ self._weights + bias
        shown = activations[: len(self.labels)]

        def output_sum(digit: int) -> OutputSum:
            weights = self._weights[:, digit]
            contributions = activations.astype(np.float64) * weights
            largest = self._largest(shown, contributions[: len(shown)], terms)
            chosen = tuple(UnitTerm(j, float(activations[j]), float(weights[j])) for j in largest)
            remainder = np.delete(contributions, largest).sum() + bias[digit]
            return OutputSum(digit, float(outputs[digit]), chosen, float(remainder))

        first, second = np.argsort(-outputs, kind="stable")[:2].tolist()
        position = self._place(activations[: self.first_lesson])
        return Explanation(
            output_sum(first), output_sum(second), shown, position, edge_directions(image)
        )

    def _largest(self, activations: Array, contributions: Array, count: int) -> list[int]:
        """The largest contributions. A lesson that is firing is always among them."""
        firing = np.zeros(len(activations), bool)
        firing[self.first_lesson :] = activations[self.first_lesson :] > 0.5
        ranks = np.where(firing, 1e12 * activations, contributions)
        best = np.argpartition(-ranks, min(count, len(ranks)) - 1)[:count]
        return sorted(best.tolist(), key=lambda unit: -contributions[unit])


def _dial(centers: Array, labels: Array) -> Projection:
    """The flat view that comes closest to setting the digits around a dial, with 0 at the top."""
    angles = 2 * np.pi * labels / DIGITS
    places = np.column_stack([np.sin(angles), -np.cos(angles)]) * (labels >= 0)[:, None]
    middle = centers.mean(axis=0)
    scatter = ((centers - middle).T @ (centers - middle)).astype(np.float64)
    scatter += (0.3 * scatter.diagonal().mean() + 1e-9) * np.eye(len(scatter))
    return Projection(middle, np.linalg.solve(scatter, (centers - middle).T @ places))
