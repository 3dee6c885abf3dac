"""How to train: the presets, and the settings that a user may change."""

from dataclasses import dataclass, replace
from typing import Any

from rbf_desktop import limits
from rbf_desktop.engine.fitting import SOLVERS, FitOptions
from rbf_desktop.errors import RBFError
from rbf_desktop.ink.features.recipes import DIRECTIONS_FINE, DIRECTIONS_PLAIN, PIXELS, Recipe

FEATURES = ("directions", "pixels")
RANGES: dict[str, tuple[float, float]] = {
    "centers": (1, limits.CENTERS),
    "width": (0.01, 100),
    "ridge": (0, 1000),
    "epochs": (1, limits.EPOCHS),
    "rate": (1e-6, 1e6),
    "samples": (2, limits.SAMPLES),
    "wrong_labels": (0, 50),
    "seed": (0, 2**31 - 1),
}

# By the name that users see: the field, and values that reach from underfitting to overfitting.
SWEEPS: dict[str, tuple[str, tuple[float, ...]]] = {
    "width": ("width", (0.1, 0.2, 0.4, 1.0, 3.0, 10.0, 30.0)),
    "centers": ("centers", (10, 30, 100, 200, 400, 700, 1000)),
    "regularization": ("ridge", (1e-6, 1e-4, 0.01, 0.1, 1.0, 10.0, 100.0)),
    "samples": ("samples", (30, 100, 300, 1000, 3000, 10_000, 30_000)),
}


@dataclass(frozen=True, kw_only=True)
class Settings(FitOptions):
    preset: str
    features: str = "directions"
    styles: int = 0  # drawn digits that join MNIST in the bundled data
    warps: int = 0  # warped copies of hard samples, for direction features
    samples: int | None = None  # train on only so many, and on no varied copies
    wrong_labels: float = 0.0  # per cent of the training samples, to show overfitting
    seed: int = 0

    def check(self) -> None:
        """Whether one can train with these. A stored model's settings need not pass."""
        for name, choices in (("solver", SOLVERS), ("features", FEATURES)):
            if getattr(self, name) not in choices:
                raise RBFError(f"{name} must be {' or '.join(choices)}")
        for name, (low, high) in RANGES.items():
            value = getattr(self, name)
            if value is not None and not low <= value <= high:
                raise RBFError(f"{name} must be between {low:,} and {high:,}, not {value}")

    def recipe(self, own_alphabet: bool = False) -> Recipe:
        """Other scripts have finer shapes than digits, and few examples to measure."""
        if self.features == "pixels":
            return PIXELS
        return DIRECTIONS_FINE if self.preset == "best" or own_alphabet else DIRECTIONS_PLAIN


PRESETS = {
    "quick": Settings(preset="quick", centers=1200, styles=11_000, warps=12_000),
    "best": Settings(preset="best", centers=5000, ridge=3e-6, styles=50_000, warps=48_000),
    "classic": Settings(preset="classic", centers=1000, features="pixels", ridge=0, classic=True),
}


def preset(name: str = "quick", **changes: Any) -> Settings:
    """A preset's settings, with some of them changed."""
    if name not in PRESETS:
        raise RBFError(f"no preset is named {name!r}; choose from {', '.join(PRESETS)}")
    settings = replace(PRESETS[name], **changes)
    settings.check()
    return settings
