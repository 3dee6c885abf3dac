"""A trained network, with all that is needed to read and to explain."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rbf_desktop.engine.calibration import Calibration
from rbf_desktop.engine.network import Network
from rbf_desktop.engine.projection import Projection
from rbf_desktop.ink.features.recipes import Recipe
from rbf_desktop.ink.symbols import UNKNOWN
from rbf_desktop.model.alphabet import Alphabet, own_symbols
from rbf_desktop.model.numbers import counted
from rbf_desktop.model.settings import Settings
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.runtime.progress import CurvePoint

_POOR, _USELESS = 0.15, 0.5  # error rates
_ENOUGH_TO_TELL = 100  # held-out samples


@dataclass(frozen=True)
class TrainingRecord:
    settings: Settings
    sources: tuple[str, ...]
    samples: int
    held_out: int  # 0 for a tiny set; the curve's error is then that of the training samples
    curve: tuple[CurvePoint, ...]
    epochs: float = 1.0  # the closed form makes one pass
    training_error: float | None = None
    held_out_writers: int = 0

    @property
    def error(self) -> float:
        return self.curve[-1].error

    @property
    def verdict(self) -> str:
        if not self.samples:
            return "not trained yet"
        if not self.held_out:
            return f"{self.error:.2%} training error (too few samples to hold any out)"
        unseen = f" by {counted(self.held_out_writers, 'unseen writer')}"
        whose = unseen if self.held_out_writers else ""
        return f"{self.error:.2%} validation error on {self.held_out:,} held-out samples{whose}"

    @property
    def failure(self) -> str:
        """Why the network is of no use, if so."""
        error = max(self.training_error or 0, self.error * (self.held_out >= _ENOUGH_TO_TELL))
        if error <= _USELESS:
            return ""
        return (
            f"the network did not learn: it misreads {error:.0%} of the samples. Try more centers, "
            "a width nearer 1, less regularization or the default rate, and check the labels"
        )

    @property
    def warning(self) -> str:
        if self.error > _POOR and (self.held_out >= _ENOUGH_TO_TELL or not self.held_out):
            return "This model reads poorly. Try more data or centers, or the preset's settings."
        return ""


@dataclass(frozen=True, eq=False)
class Encoder:
    """From 28×28 images to the network's input."""

    recipe: Recipe
    projection: Projection | None

    def __call__(self, images: Array) -> Array:
        return self.from_features(self.recipe(images))

    def from_features(self, features: Array) -> Array:
        return self.as_inputs(self.projection(features) if self.projection else features)

    def as_inputs(self, points: Array) -> Array:
        """The nearest points that an image could give. A center, being a mean, is none."""
        if not self.recipe.spherical:
            return points
        return np.asarray(points / (np.sqrt(np.vecdot(points, points))[:, None] + 1e-9))


@dataclass(frozen=True, eq=False)
class Model:
    classes: Alphabet  # what each output stands for; the last may be UNKNOWN
    encoder: Encoder
    network: Network
    calibration: Calibration
    unit_images: Array  # (units, 28, 28) uint8: the mean of the samples nearest to each center
    unit_labels: Array  # (units,): the commonest class among those, or -1 for none
    record: TrainingRecord

    @cached_property
    def fingerprint(self) -> str:
        """The same for the same network, whatever file it is in."""
        network, digest = self.network, hashlib.sha256()
        digest.update("\0".join(own_symbols(self.classes)).encode())
        for values in (network.units.centers, network.units.betas, network.weights, network.bias):
            digest.update(values.tobytes())
        return digest.hexdigest()

    def describe(self) -> dict[str, str]:
        record, settings = self.record, self.record.settings
        wrong = f", {settings.wrong_labels:g}% mislabelled" if settings.wrong_labels else ""
        return {
            "Symbols": " ".join(name for name in self.classes if name != UNKNOWN),
            "Preset": settings.preset,
            "Method": settings.solver,
            "Features": f"{self.encoder.recipe.name}, {self.network.units.centers.shape[1]} inputs",
            "Centers": f"{len(self.network.units):,}",
            "Width": f"{settings.width:g} (mean β {self.network.units.betas.mean():.4g})",
            "Regularization": f"{settings.ridge:g}",
            "Seed": str(settings.seed),
            "Data": f"{', '.join(record.sources)} ({record.samples:,} samples{wrong})",
            "Result": record.verdict,
        }
