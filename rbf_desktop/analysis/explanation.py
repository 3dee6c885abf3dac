"""Why the network answered as it did: each hidden unit's share in an output."""

from dataclasses import dataclass

import numpy as np

from rbf_desktop.engine.projection import Projection
from rbf_desktop.ink.features.recipes import edge_directions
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

    symbol: str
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
        judge = recognizer.judge
        self.classes = judge.classes
        self.labels = np.concatenate([judge.unit_labels, judge.lesson_labels])
        self._networks = [model.network, *filter(None, [judge.corrections])]
        # The lessons' pins come last, and count only toward the remainder.
        self._weights = np.zeros((self.first_lesson, len(self.classes)), np.float32)
        self._bias = np.zeros(len(self.classes), np.float32)
        self._weights[:, judge.columns], self._bias[judge.columns] = (
            model.network.weights,
            model.network.bias,
        )
        self._weights = np.concatenate(
            [self._weights, *(net.weights for net in self._networks[1:])]
        )
        centers = model.network.units.centers
        self._places = _dial(centers, judge.unit_labels, len(self.classes))(centers)
        taught = [
            model.network.units.activations(network.units.centers[: len(lessons)])
            for network in self._networks[1:]
        ]
        self.positions = np.concatenate([self._places, *map(self._place, taught)])

    def _place(self, activations: Array) -> Array:
        """Among the most active centers. Flattened alone, a drawing may land among strangers."""
        pull = (activations / activations.max(axis=-1, keepdims=True)).astype(np.float64) ** 12
        return np.asarray(pull @ self._places / pull.sum(axis=-1, keepdims=True))

    def explain(self, image: Array, symbol: str | None = None, terms: int = 5) -> Explanation:
        inputs = self.recognizer.model.encoder(image[None])
        activations = np.concatenate([net.units.activations(inputs)[0] for net in self._networks])
        bias = self._bias
        outputs = activations @ self._weights + bias
        shown = activations[: len(self.labels)]

        def output_sum(label: int) -> OutputSum:
            weights = self._weights[:, label]
            contributions = activations.astype(np.float64) * weights
            largest = self._largest(shown, contributions[: len(shown)], terms)
            chosen = tuple(UnitTerm(j, float(activations[j]), float(weights[j])) for j in largest)
            remainder = np.delete(contributions, largest).sum() + bias[label]
            return OutputSum(self.classes[label], float(outputs[label]), chosen, float(remainder))

        # Its place in the row may have made another symbol the answer than the largest output.
        ranks = np.argsort(-outputs, kind="stable").tolist()
        first = self.classes.index(symbol) if symbol in self.classes else ranks[0]
        second = next(label for label in ranks if label != first)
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


def _dial(centers: Array, labels: Array, classes: int) -> Projection:
    """The flat view that comes closest to setting the digits around a dial, with 0 at the top."""
    angles = 2 * np.pi * labels / classes
    places = np.column_stack([np.sin(angles), -np.cos(angles)]) * (labels >= 0)[:, None]
    middle = centers.mean(axis=0)
    scatter = ((centers - middle).T @ (centers - middle)).astype(np.float64)
    scatter += (0.3 * scatter.diagonal().mean() + 1e-9) * np.eye(len(scatter))
    return Projection(middle, np.linalg.solve(scatter, (centers - middle).T @ places))
