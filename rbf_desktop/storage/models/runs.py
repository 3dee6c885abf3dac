"""The latest training runs, kept on disk so that a quit or a kill loses none of them."""

import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from rbf_desktop import limits
from rbf_desktop.model.lessons import new_id
from rbf_desktop.model.model import Model, TrainingRecord
from rbf_desktop.model.settings import SWEEPS
from rbf_desktop.runtime.progress import Timing
from rbf_desktop.storage.files import write_json
from rbf_desktop.storage.models import versions
from rbf_desktop.storage.models.checked import MALFORMED
from rbf_desktop.storage.models.model_file import SUFFIX, read_model, write_model
from rbf_desktop.storage.models.version2 import record_fields

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Run:
    number: int
    seconds: float
    units: int
    record: TrainingRecord
    source: Model | Path  # a restored run's model is read only when it is wanted
    id: str = field(default_factory=new_id)
    times: tuple[float, ...] = ()  # the seconds until each point of its curve
    sweep_id: str = ""  # which the runs of one sweep share
    swept: str = ""  # a key of SWEEPS

    @classmethod
    def of(
        cls, number: int, model: Model, timing: Timing, sweep: str = "", swept: str = ""
    ) -> "Run":
        units = len(model.network.units)
        return cls(
            number,
            timing.seconds,
            units,
            model.record,
            model,
            new_id(),
            timing.points,
            sweep,
            swept,
        )

    @property
    def swept_value(self) -> float:
        """Of samples, as many as there were."""
        field = SWEEPS[self.swept][0]
        return float(getattr(self.record if field == "samples" else self.record.settings, field))

    @property
    def curve_seconds(self) -> list[float]:
        curve = self.record.curve
        is_timed = len(self.times) == len(curve)
        return list(self.times) if is_timed else [point.done * self.seconds for point in curve]

    @property
    def name(self) -> str:
        return f"Run {self.number} ({self.record.settings.preset})"

    @cached_property
    def model(self) -> Model:
        return read_model(self.source)[0] if isinstance(self.source, Path) else self.source


class RunStore:
    """Each run is a model file, and beside it a summary that is quick to read."""

    def __init__(self, home: Path) -> None:
        self._folder = home / "runs"

    def load(self) -> list[Run]:
        runs = []
        for summary in sorted(self._folder.glob("*.json")):
            try:
                fields, model_file = json.loads(summary.read_bytes()), summary.with_suffix(SUFFIX)
                record = versions.reader(fields["version"]).record(fields["training"])
                figures = int(fields["number"]), float(fields["seconds"]), int(fields["units"])
                times = tuple(map(float, fields.get("times", ())))
                sweep, swept = (str(fields.get(key, "")) for key in ("sweep", "swept"))
                if model_file.is_file() and swept in ("", *SWEEPS):
                    runs.append(
                        Run(*figures, record, model_file, summary.stem, times, sweep, swept)
                    )
            except (OSError, *MALFORMED):
                _log.exception("skipped the unreadable run %s", summary)
        return runs

    def add(self, run: Run) -> None:
        summary = {
            "version": versions.CURRENT,
            "number": run.number,
            "seconds": run.seconds,
            "units": run.units,
            "times": run.times,
            "sweep": run.sweep_id,
            "swept": run.swept,
            "training": record_fields(run.record),
        }
        write_json(self._folder / f"{run.id}.json", summary)
        write_model(self._folder / f"{run.id}{SUFFIX}", run.model, ())

    def remove(self, run_id: str) -> None:
        for suffix in (SUFFIX, ".json"):
            with suppress(OSError):
                (self._folder / f"{run_id}{suffix}").unlink()


def surplus(runs: Sequence[Run], in_use: Run | None) -> list[Run]:
    """Those that must make room: earlier sweeps, and only then the oldest others."""
    latest = runs[-1].sweep_id if runs else ""
    others = [run for run in runs[:-1] if run is not in_use]
    others.sort(key=lambda run: run.sweep_id in ("", latest))
    return others[: max(len(runs) - limits.KEPT_RUNS, 0)]
