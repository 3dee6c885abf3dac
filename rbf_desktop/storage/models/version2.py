"""Format version 2, which is the one that is written. It adds names of classes and writers."""

import base64
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from rbf_desktop.model.alphabet import in_order, symbol_name
from rbf_desktop.model.editing import Entries, Renaming
from rbf_desktop.model.lessons import Lesson, writer_name
from rbf_desktop.model.model import Model, TrainingRecord
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.storage.archive import Archive
from rbf_desktop.storage.models import version1


def read_lesson(fields: Any) -> Lesson:
    return replace(version1.read_lesson(fields), writer=writer_name(fields.get("writer")))


def read_change(_name: str, fields: Any) -> Entries:
    renamings = (
        Renaming(
            symbol_name(one["old"]),
            symbol_name(one["new"]),
            tuple(map(str, one["lessons"])),
            str(one["run"]),
            str(one["id"]),
        )
        for one in fields["renamings"]
    )
    added: list[Lesson | Renaming] = [*map(read_lesson, fields["lessons"]), *renamings]
    return dict.fromkeys(map(str, fields["removed"])) | {entry.id: entry for entry in added}


def read_record(fields: Any) -> TrainingRecord:
    record = version1.read_record(fields)
    samples, error = fields["settings"].get("samples"), fields.get("training_error")
    return replace(
        record,
        settings=replace(
            record.settings,
            samples=None if samples is None else int(samples),
            wrong_labels=float(fields["settings"].get("wrong_labels", 0)),
        ),
        epochs=float(fields.get("epochs", record.epochs)),
        training_error=None if error is None else float(error),
        held_out_writers=int(fields.get("held_out_writers", 0)),
    )


def read_model(archive: Archive, manifest: Any) -> Model:
    classes = tuple(map(symbol_name, manifest["classes"]))
    if len(in_order(classes)) != len(classes) or not classes:
        raise ValueError("the classes are missing, or one is there twice")
    model = version1.read_model_of(classes, np.int16, archive, manifest)
    return replace(model, record=read_record(manifest["training"]))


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
            "samples": settings.samples,
            "wrong_labels": settings.wrong_labels,
            "seed": settings.seed,
        },
        "sources": record.sources,
        "samples": record.samples,
        "held_out": record.held_out,
        "held_out_writers": record.held_out_writers,
        "epochs": record.epochs,
        "training_error": record.training_error,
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
        "writer": lesson.writer,
        "image": base64.b64encode(lesson.image.tobytes()).decode(),
        "strokes": [stroke.tolist() for stroke in lesson.strokes],
    }


def change_fields(changes: Entries) -> dict[str, Any]:
    return {
        "lessons": [lesson_fields(one) for one in changes.values() if isinstance(one, Lesson)],
        "renamings": [asdict(one) for one in changes.values() if isinstance(one, Renaming)],
        "removed": [key for key, entry in changes.items() if entry is None],
    }
