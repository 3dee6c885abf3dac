"""Format version 2, which is the one that is written. It adds the classes' names to version 1."""

import base64
from typing import Any

import numpy as np

from rbf_desktop.model.alphabet import in_order, symbol_name
from rbf_desktop.model.lessons import Lesson
from rbf_desktop.model.model import Model, TrainingRecord
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.storage.archive import Archive
from rbf_desktop.storage.models import version1

read_lesson = version1.read_lesson
read_record = version1.read_record


def read_model(archive: Archive, manifest: Any) -> Model:
    classes = tuple(map(symbol_name, manifest["classes"]))
    if len(in_order(classes)) != len(classes) or len(classes) < 2:
        raise ValueError("the classes are too few, or one is there twice")
    return version1.read_model_of(classes, np.int16, archive, manifest)


def record_fields(record: TrainingRecord) -> dict[str, Any]:
    settings = record.settings
    return {
        "settings": {
            "solver": settings.solver,
            "centers": settings.centers,
            "width": settings.width,
            "ridge": settings.ridge,
            "epochs": settings.epochs,
            "rate": settings.rate,
            "move_centers": settings.move_centers,
            "classic": settings.classic,
            "preset": settings.preset,
            "features": settings.features,
            "styles": settings.styles,
            "warps": settings.warps,
            "seed": settings.seed,
        },
        "sources": record.sources,
        "samples": record.samples,
        "held_out": record.held_out,
        "curve": [(point.done, point.loss, point.error) for point in record.curve],
    }


def model_fields(model: Model) -> dict[str, Any]:
    return {
        "classes": model.classes,
        "recipe": model.encoder.recipe.name,
        "training": record_fields(model.record),
    }


def model_arrays(model: Model) -> dict[str, Array]:
    network, projection = model.network, model.encoder.projection
    arrays = {
        "centers": network.units.centers,
        "betas": network.units.betas,
        "weights": network.weights,
        "bias": network.bias,
        "calibration": model.calibration.coefficients,
        "unit_images": model.unit_images,
        "unit_labels": model.unit_labels,
    }
    if projection:
        arrays |= {"projection_mean": projection.mean, "projection_axes": projection.axes}
    return arrays


def lesson_fields(lesson: Lesson) -> dict[str, Any]:
    return {
        "id": lesson.id,
        "label": lesson.label,
        "image": base64.b64encode(lesson.image.tobytes()).decode(),
        "strokes": [stroke.tolist() for stroke in lesson.strokes],
    }
