"""Why the network answered as it did: each hidden unit's share in an output."""

from dataclasses import dataclass

import numpy as np

from rbf_desktop.engine.arrays import Array
from rbf_desktop.engine.projection import Projection
from rbf_desktop.ink.features import edge_directions
from rbf_desktop.recognizer import Recognizer


@dataclass(frozen=True)
class Voice:
    """What one hidden unit adds to one output."""

    unit: int
    activation: float
    weight: float

    @property
    def contribution(self) -> float:
        return self.activation * self.weight


@dataclass(frozen=True)
class Case:
    """The voices and the remainder (all other units, and the bias) add up to the output."""

    digit: int
    output: float
    voices: tuple[Voice, ...]
    remainder: float


@dataclass(frozen=True, eq=False)
class Explanation:
    answer: Case
    runner_up: Case
    activations: Array  # (units,)
    position: Array  # (2,), on the map
    directions: Array  # (8, size, size)


class Explainer:
    """The model's hidden units followed by one for each lesson, and a flat map of them all."""

    def __init__(self, recognizer: Recognizer) -> None:
        self.recognizer = recognizer
        model, lessons = recognizer.model, recognizer.lessons
        self._networks = [model.network, *filter(None, [recognizer.corrections])]
        self.first_lesson = len(model.unit_labels)
        self.images = np.concatenate([model.unit_images, *(one.image[None] for one in lessons)])
        self.labels = np.array([*model.unit_labels.tolist(), *(one.label for one in lessons)])
        self._weights = np.concatenate([network.weights for network in self._networks])
        self._map = _class_plane(model.network.units.centers, model.unit_labels)
        self.positions = self._map(np.concatenate([net.units.centers for net in self._networks]))

    def explain(self, image: Array, voices: int = 5) -> Explanation:
        inputs = self.recognizer.model.encoder(image[None])
        activations = np.concatenate([net.units.activations(inputs)[0] for net in self._networks])
        bias = self._networks[0].bias
        outputs = activations @ self._weights + bias

        def case(digit: int) -> Case:
            weights = self._weights[:, digit]
            contributions = activations.astype(np.float64) * weights
            loudest = self._loudest(activations, contributions, voices)
            chosen = tuple(Voice(j, float(activations[j]), float(weights[j])) for j in loudest)
            remainder = np.delete(contributions, loudest).sum() + bias[digit]
            return Case(digit, float(outputs[digit]), chosen, float(remainder))

        first, second = np.argsort(-outputs, kind="stable")[:2].tolist()
        position = self._map(inputs)[0]
        return Explanation(case(first), case(second), activations, position, edge_directions(image))

    def _loudest(self, activations: Array, contributions: Array, count: int) -> list[int]:
        """The largest contributions. A lesson that is firing always has its say."""
        firing = np.zeros(len(activations), bool)
        firing[self.first_lesson :] = activations[self.first_lesson :] > 0.5
        ranks = np.where(firing, 1e12 * activations, contributions)
        best = np.argpartition(-ranks, min(count, len(ranks)) - 1)[:count]
        return sorted(best.tolist(), key=lambda unit: -contributions[unit])


def _class_plane(centers: Array, labels: Array) -> Projection:
    """The plane in which the classes' mean centers lie farthest apart."""
    digits = np.unique(labels[labels >= 0])
    means = np.array([centers[labels == d].mean(axis=0) for d in digits])
    spread = means if len(digits) > 2 else centers[:100]
    middle = spread.mean(axis=0)
    rows = np.vstack([spread - middle, np.zeros_like(middle)])
    return Projection(middle, np.linalg.svd(rows, full_matrices=False)[2][:2].T)
