"""The .rbf file: a zip archive of model.json and .npy arrays. docs/formats.md describes it."""

import json
import zipfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from rbf_desktop import limits
from rbf_desktop.engine.calibration import Calibration
from rbf_desktop.engine.network import Network, Units
from rbf_desktop.engine.projection import Projection
from rbf_desktop.errors import RBFError
from rbf_desktop.ink.features.recipes import RECIPES
from rbf_desktop.ink.image import SIDE
from rbf_desktop.model.alphabet import DIGITS
from rbf_desktop.model.lessons import Lesson
from rbf_desktop.model.model import Encoder, Model, TrainingRecord
from rbf_desktop.model.settings import Settings
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.runtime.progress import CurvePoint
from rbf_desktop.storage.archive import Archive, open_archive
from rbf_desktop.storage.files import replacing
from rbf_desktop.storage.models.lesson_json import decode_lesson, encode_lesson

SUFFIX = ".rbf"
FORMAT = "rbf-desktop model"
VERSION = 1

_MANIFEST = "model.json"
_KIND = "an RBF Desktop model file"


def write_model(path: Path, model: Model, lessons: Sequence[Lesson]) -> None:
    """The same model and lessons give the same bytes."""
    network, projection = model.network, model.encoder.projection
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "recipe": model.encoder.recipe.name,
        "training": asdict(model.record),
        "lessons": [encode_lesson(lesson) for lesson in lessons],
    }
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
    text = json.dumps(manifest)
    limits.check(len(text), limits.MANIFEST_BYTES, "bytes of lessons for one model file")
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_MANIFEST), text, zipfile.ZIP_DEFLATED)
        for name, array in arrays.items():
            member = zipfile.ZipInfo(f"{name}.npy")
            if array.dtype.kind != "f":  # floats barely shrink, and unpacking slows the start
                member.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(member, "w") as stream:
                np.save(stream, array, allow_pickle=False)


def read_model(path: Path) -> tuple[Model, list[Lesson]]:
    with open_archive(path, _KIND, limits.MODEL_BYTES) as archive:
        if _MANIFEST not in archive.names:
            raise RBFError(f"this is not {_KIND}")
        try:
            manifest = json.loads(archive.text(_MANIFEST, limits.MANIFEST_BYTES))
            _check_version(manifest)
            limits.check(len(manifest["lessons"]), limits.LESSONS, "lessons")
            return _model(archive, manifest), [decode_lesson(one) for one in manifest["lessons"]]
        except RBFError:
            raise
        except (KeyError, TypeError, ValueError, OverflowError, RecursionError) as error:
            raise RBFError(f"the file is damaged: {_MANIFEST} is not valid ({error})") from error


def _check_version(manifest: Any) -> None:
    if manifest["format"] != FORMAT:
        raise RBFError(f"this is not {_KIND}")
    if manifest["version"] > VERSION:
        raise RBFError(
            f"the file has format version {manifest['version']}, from a newer RBF Desktop; "
            f"this one reads up to version {VERSION}, so please upgrade"
        )
    if manifest["recipe"] not in RECIPES:
        raise RBFError(
            f"the file uses the features {manifest['recipe']!r}, from a newer RBF Desktop; "
            "please upgrade"
        )


def _model(archive: Archive, manifest: Any) -> Model:
    def array(name: str, dtype: type[np.generic], *shape: int) -> Array:
        if archive.shape(f"{name}.npy") != shape:
            raise RBFError(f"the file is damaged: {name} has the wrong shape")
        values = archive.array(f"{name}.npy")
        if values.dtype != dtype or (values.dtype.kind == "f" and not (abs(values) < 1e12).all()):
            raise RBFError(f"the file is damaged: {name} holds impossible values")
        return values

    recipe = RECIPES[manifest["recipe"]]
    count = (*archive.shape("betas.npy"), 0)[0]
    limits.check(count, limits.CENTERS, "centers")
    projection = None
    if recipe.components:
        mean = array("projection_mean", np.float32, recipe.length)
        axes = array("projection_axes", np.float32, recipe.length, recipe.components)
        projection = Projection(mean, axes)
    centers = array("centers", np.float32, count, recipe.components or recipe.length)
    units = Units(centers, array("betas", np.float32, count))
    labels = array("unit_labels", np.int8, count)
    if not count or units.betas.min() <= 0 or labels.min() < -1 or labels.max() >= DIGITS:
        raise RBFError("the file is damaged: its hidden units are impossible")
    weights, bias = array("weights", np.float32, count, DIGITS), array("bias", np.float32, DIGITS)
    return Model(
        Encoder(recipe, projection),
        Network(units, weights, bias),
        Calibration(array("calibration", np.float64, 3)),
        array("unit_images", np.uint8, count, SIDE, SIDE),
        labels,
        _record(manifest["training"]),
    )


def _record(fields: Any) -> TrainingRecord:
    curve = tuple(CurvePoint(*map(float, point)) for point in fields["curve"])
    if not curve or not np.isfinite(curve).all():
        raise ValueError("the training curve is empty or not finite")
    return TrainingRecord(
        Settings(**fields["settings"]),
        tuple(map(str, fields["sources"])),
        int(fields["samples"]),
        int(fields["held_out"]),
        curve,
    )
