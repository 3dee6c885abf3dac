"""Format version 1, as release 1.0.0 writes it. Users have such files: its keys never change."""

from typing import Any

import numpy as np

from rbf_desktop import limits
from rbf_desktop.engine.calibration import Calibration
from rbf_desktop.engine.network import Network, Units
from rbf_desktop.engine.projection import Projection
from rbf_desktop.errors import RBFError
from rbf_desktop.ink.features.recipes import RECIPES
from rbf_desktop.ink.image import SIDE
from rbf_desktop.ink.strokes.points import as_strokes
from rbf_desktop.ink.symbols import DIGITS
from rbf_desktop.model.alphabet import Alphabet, symbol_name
from rbf_desktop.model.editing import Entries
from rbf_desktop.model.lessons import Lesson
from rbf_desktop.model.model import Encoder, Model, TrainingRecord
from rbf_desktop.model.settings import Settings
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.storage.archive import Archive
from rbf_desktop.storage.models import checked


def read_model(archive: Archive, manifest: Any) -> Model:
    return read_model_of(DIGITS, np.int8, archive, manifest)


def read_model_of(
    classes: Alphabet, label_type: type[np.generic], archive: Archive, manifest: Any
) -> Model:
    if manifest["recipe"] not in RECIPES:
        raise RBFError(
            f"the file uses the features {manifest['recipe']!r}, from a newer RBF Desktop; "
            "please upgrade"
        )
    recipe = RECIPES[manifest["recipe"]]
    count = (*archive.shape("betas.npy"), 0)[0]
    limits.check(count, limits.CENTERS, "centers")

    def floats(name: str, *shape: int) -> Array:
        return checked.array(archive, name, np.float32, *shape)

    projection = None
    if recipe.components:
        axes = floats("projection_axes", recipe.length, recipe.components)
        projection = Projection(floats("projection_mean", recipe.length), axes)
    centers = floats("centers", count, recipe.components or recipe.length)
    units = Units(centers, floats("betas", count))
    labels = checked.array(archive, "unit_labels", label_type, count)
    if not count or units.betas.min() <= 0 or labels.min() < -1 or labels.max() >= len(classes):
        raise RBFError("the file is damaged: its hidden units are impossible")
    return Model(
        classes,
        Encoder(recipe, projection),
        Network(units, floats("weights", count, len(classes)), floats("bias", len(classes))),
        Calibration(checked.array(archive, "calibration", np.float64, 3)),
        checked.array(archive, "unit_images", np.uint8, count, SIDE, SIDE),
        labels.astype(np.int16),
        read_record(manifest["training"]),
    )


def read_record(fields: Any) -> TrainingRecord:
    """The settings tell how the model was made, so today's ranges do not apply to them."""
    stored = fields["settings"]
    settings = Settings(
        preset=str(stored["preset"]),
        solver=str(stored["solver"]),
        features=str(stored["features"]),
        centers=int(stored["centers"]),
        width=float(stored["width"]),
        ridge=float(stored["ridge"]),
        epochs=None if stored["epochs"] is None else int(stored["epochs"]),
        rate=float(stored["rate"]),
        move_centers=bool(stored["move_centers"]),
        classic=bool(stored["classic"]),
        styles=int(stored["styles"]),
        warps=int(stored["warps"]),
        seed=int(stored["seed"]),
    )
    return TrainingRecord(
        settings=settings,
        sources=tuple(map(str, fields["sources"])),
        samples=int(fields["samples"]),
        held_out=int(fields["held_out"]),
        curve=checked.curve(fields["curve"]),
    )


def read_lesson(fields: Any) -> Lesson:
    return Lesson(
        label=symbol_name(fields["label"]),
        image=checked.image(fields["image"]),
        strokes=as_strokes(fields["strokes"]),
        id=checked.identifier(fields["id"]),
    )


def read_change(name: str, fields: Any) -> Entries:
    """A journal's file was named after its one lesson, and held null if that was deleted."""
    return {name: None if fields is None else read_lesson(fields)}
