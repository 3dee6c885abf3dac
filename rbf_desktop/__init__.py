"""Read handwritten digits with a radial basis function network."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rbf_desktop.analysis.public import evaluate
    from rbf_desktop.engine.estimator.classifier import RBFClassifier
    from rbf_desktop.errors import RBFError
    from rbf_desktop.model.reading import DigitReading, Reading, SymbolReading
    from rbf_desktop.recognition.recognizer import Recognizer
    from rbf_desktop.training.public import train

__all__ = [
    "DigitReading",
    "RBFClassifier",
    "RBFError",
    "Reading",
    "Recognizer",
    "SymbolReading",
    "evaluate",
    "train",
]

# Loaded on first use, so that reading a digit never waits for scikit-learn.
_HOMES = {
    "DigitReading": "model.reading",
    "SymbolReading": "model.reading",
    "RBFClassifier": "engine.estimator.classifier",
    "RBFError": "errors",
    "Reading": "model.reading",
    "Recognizer": "recognition.recognizer",
    "evaluate": "analysis.public",
    "train": "training.public",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
