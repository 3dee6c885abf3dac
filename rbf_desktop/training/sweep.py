"""An experiment: the same training again and again, with one setting changed."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np

from rbf_desktop import limits
from rbf_desktop.errors import RBFError
from rbf_desktop.model.model import Model
from rbf_desktop.model.settings import SWEEPS, Settings
from rbf_desktop.runtime.progress import Steps, within
from rbf_desktop.storage.datasets.sources import Source
from rbf_desktop.training.data import TrainingData, gather
from rbf_desktop.training.pipeline import fit, guarded


def sweep_settings(settings: Settings, name: str, text: str = "") -> list[Settings]:
    """One for each value in `text`, or for each usual value. `name` is a key of SWEEPS."""
    if name not in SWEEPS:
        raise RBFError(f"{name!r} cannot be swept; choose from {', '.join(SWEEPS)}")
    field, usual = SWEEPS[name]
    words = text.replace(",", " ").replace(";", " ").split()
    limits.check(len(words), limits.SWEEP_VALUES, "values to sweep")
    kind, steps = type(usual[0]), []
    for word in words or map(str, usual):
        if word.isdecimal() and word.startswith("0") and len(word) > 1:
            raise RBFError(
                f"{word!r} is no value: commas part the values, so write 1000, not 1,000"
            )
        try:
            change: dict[str, Any] = {field: kind(word)}
        except ValueError:
            what = "a whole number" if kind is int else "a number"
            raise RBFError(f"the value {word!r} of {name} is not {what}") from None
        steps.append(replace(settings, **change))
        steps[-1].check()
    return sorted(set(steps), key=lambda step: getattr(step, field))


class Sweep:
    """The data is gathered once. Each run is the one that `train` would make."""

    def __init__(self, sources: Sequence[Source], transpose: bool = False) -> None:
        self._sources, self._transpose = sources, transpose
        self._start: tuple[TrainingData, np.random.Generator] | None = None

    def prepare(self, settings: Settings) -> Steps[None]:
        rng = np.random.default_rng(settings.seed)
        with guarded():
            steps = gather(self._sources, settings, self._transpose, rng)
            self._start = (yield from within(steps, 0, 1, "reading data")), rng

    def run(self, settings: Settings) -> Steps[Model]:
        if self._start is None:
            raise RuntimeError("the sweep is not prepared")
        data, rng = self._start
        with guarded():
            return (yield from fit(data, settings, deepcopy(rng)))
