"""Training, for the Python API."""

from numbers import Integral
from os import PathLike
from typing import Any

from rbf_desktop.errors import RBFError
from rbf_desktop.model import settings
from rbf_desktop.recognition.recognizer import Recognizer
from rbf_desktop.runtime.progress import drain
from rbf_desktop.storage.datasets.sources import BUILTIN
from rbf_desktop.training import pipeline


def train(
    *data: str | PathLike[str],
    preset: str = "quick",
    centers: int | None = None,
    seed: int = 0,
    transpose: bool = False,
) -> Recognizer:
    """A new recognizer, from data sets with any labels. "builtin" is the bundled data."""
    changes: dict[str, Any] = {"seed": seed} | ({} if centers is None else {"centers": centers})
    if not all(isinstance(value, Integral) for value in changes.values()):
        raise RBFError("centers and seed must be whole numbers")
    chosen = settings.preset(preset, **{name: int(value) for name, value in changes.items()})
    model = drain(pipeline.train(chosen, data or [BUILTIN], transpose))
    if model.record.failure:
        raise RBFError(model.record.failure)
    return Recognizer(model)
