"""Why the network answered as it did: the prototypes that a drawing resembles, and its ink.

A least-squares network's own terms cancel each other, so they explain nothing. But its output is
linear in the kernel's space. Where the drawing is a mix of a few prototypes there, its output is
the same mix of theirs, and what is left over can be stated exactly.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rbf_desktop.engine.network import squared_distances
from rbf_desktop.ink.image import SIDE
from rbf_desktop.recognition.recognizer import Recognizer
from rbf_desktop.runtime.arrays import Array

PROTOTYPES = 6
_NEAREST = 64
_FIDELITY = 0.2  # how much it counts to match the outputs, beside matching the shape
_LEAST_SHARE = 0.02
_ERASER = 2.2  # pixels
_INK = 60
_ERASER_STEP, _ROUGH_STEP = 2, 4
_ROWS, _COLUMNS = np.indices((SIDE, SIDE), np.float32)


class Prototype(NamedTuple):
    unit: int
    share: float  # of the mix
    outputs: Array  # its vote for each class


@dataclass(frozen=True, eq=False)
class Explanation:
    image: Array
    inputs: Array
    outputs: Array  # for each class
    answer: int
    runner_up: int
    activations: Array  # of each unit
    prototypes: list[Prototype]  # the largest share first
    votes: Array  # the prototypes' mix of outputs, for each class

    @property
    def unexplained(self) -> float:
        """The share of the answer's output that the prototypes' votes miss, either way."""
        output = float(self.outputs[self.answer])
        return min(abs(output - float(self.votes[self.answer])) / max(abs(output), 1e-6), 1.0)


class Explainer:
    """Its units are the model's, followed by one for each lesson."""

    def __init__(self, recognizer: Recognizer) -> None:
        self.recognizer, self.judge = recognizer, recognizer.judge
        model, judge, units = recognizer.model, self.judge, recognizer.model.network.units
        self.classes = judge.classes
        self.first_lesson = len(units)
        self.images = np.concatenate([model.unit_images, *(x.image[None] for x in judge.lessons)])
        self.labels = np.concatenate([judge.unit_labels, judge.lesson_labels])
        self.centers = np.concatenate([units.centers, judge.lesson_inputs])
        self.points = model.encoder.as_inputs(self.centers)  # the prototypes
        self._squares = [np.vecdot(places, places) for places in (self.centers, self.points)]
        self._beta = float(np.median(units.betas))
        self._votes = np.full((len(self.centers), len(self.classes)), np.nan, np.float32)
        self.betas = np.append(units.betas, np.full(len(judge.lessons), self._beta, np.float32))

    def weights(self, units: Array) -> Array:
        """(units, classes). A lesson's are fitted together with its pins, and stand as NaN."""
        weights = np.full((len(units), len(self.classes)), np.nan, np.float32)
        own = np.flatnonzero(units < self.first_lesson)
        weights[own] = 0
        weights[np.ix_(own, self.judge.columns)] = self.judge.model.network.weights[units[own]]
        return weights

    def votes(self, units: Array) -> Array:
        """(units, classes): what the network makes of their prototypes, from 0 to 1."""
        new = units[np.isnan(self._votes[units, 0])]
        self._votes[new] = self.judge.outputs(self.points[new]).clip(0, 1)
        return np.asarray(self._votes[units])

    def explain(self, image: Array, symbol: str = "", rival: str = "") -> Explanation:
        inputs = self.judge.model.encoder(image[None])
        outputs = self.judge.outputs(inputs)[0]
        # Its place in the row may have made another symbol the answer than the largest output.
        ranks = np.argsort(-outputs, kind="stable").tolist()
        answer = self.classes.index(symbol) if symbol in self.classes else ranks[0]
        if rival in self.classes:
            ranks.insert(0, self.classes.index(rival))
        runner_up = next((label for label in ranks if label != answer), answer)
        distances, from_points = (
            self._squares[i] - 2 * places @ inputs[0] + inputs[0] @ inputs[0]
            for i, places in enumerate((self.centers, self.points))
        )
        if not self.judge.model.record.samples:  # the unit of a blank model stands for nothing
            distances[0] = from_points[0] = np.inf
        units, amounts = self._mix(from_points, outputs.clip(0, 1))
        theirs = self.votes(units)
        shares = amounts / max(amounts.sum(), 1e-30)
        return Explanation(
            image,
            inputs[0],
            outputs,
            answer,
            runner_up,
            np.exp(-self.betas * distances.clip(0)),
            list(map(Prototype, units.tolist(), shares.tolist(), theirs)),
            shares @ theirs,
        )

    def _mix(self, distances: Array, outputs: Array) -> tuple[Array, Array]:
        """Non-negative matching pursuit: units and their amounts, the largest first."""
        near = np.argsort(distances)[:_NEAREST]
        likeness = np.exp(-self._beta * distances[near].astype(float))
        centers = self.points[near].astype(float)
        kernel = np.exp(-self._beta * squared_distances(centers, centers))
        # In a close call, many mixes match the shape about as well. Prefer one that votes alike.
        votes = self.votes(near).astype(float)
        kernel += _FIDELITY * votes @ votes.T + 1e-6 * np.eye(len(near))
        likeness += _FIDELITY * votes @ outputs
        chosen, amounts = np.empty(0, int), np.empty(0)
        for _ in range(2 * PROTOTYPES):
            left = likeness - kernel[:, chosen] @ amounts
            if len(chosen) == PROTOTYPES or left.max() <= 1e-4 * likeness.max():
                break
            chosen = np.append(chosen, left.argmax())
            while True:
                amounts = np.linalg.solve(kernel[np.ix_(chosen, chosen)], likeness[chosen])
                if amounts.min() >= _LEAST_SHARE * amounts.sum():
                    break
                chosen = np.delete(chosen, amounts.argmin())
        order = np.argsort(-amounts)
        return near[chosen[order]], amounts[order]

    def evidence(self, explanation: Explanation, is_rough: bool = False) -> Array:
        """28×28: by how much the answer's lead over the runner-up shrinks if the ink there is
        rubbed out. It is negative where the ink speaks for the runner-up.
        """
        image, step = explanation.image, _ROUGH_STEP if is_rough else _ERASER_STEP
        inked = image.reshape(SIDE // step, step, SIDE // step, step).max(axis=(1, 3)) > _INK
        y, x = (np.argwhere(inked) * step + (step - 1) / 2).astype(np.float32).T[..., None, None]
        erasers = np.exp(-(np.square(_ROWS - y) + np.square(_COLUMNS - x)) / (2 * _ERASER**2))
        rubbed = (image * (1 - 1.5 * erasers).clip(0)).astype(np.uint8)
        outputs = np.vstack([explanation.outputs, self.judge(rubbed).outputs])
        leads = outputs[:, explanation.answer] - outputs[:, explanation.runner_up]
        near = erasers**3
        return np.asarray(np.tensordot(leads[0] - leads[1:], near, 1) / (near.sum(axis=0) + 1e-12))
