"""Evaluating, for the Python API."""

from os import PathLike
from typing import Any

from rbf_desktop.analysis import evaluation
from rbf_desktop.recognition.recognizer import Recognizer
from rbf_desktop.runtime.progress import drain
from rbf_desktop.storage.datasets.sources import BUILTIN


def evaluate(
    model: Recognizer, *data: str | PathLike[str], transpose: bool = False
) -> dict[str, Any]:
    """The figures that `evaluate --json` prints. Without data, on MNIST's test digits."""
    return drain(evaluation.evaluate(model, data or [BUILTIN], transpose)).figures()
