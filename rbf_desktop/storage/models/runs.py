"""The latest training runs, kept on disk so that a quit or a kill loses none of them."""

import json
import logging
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from rbf_desktop import limits
from rbf_desktop.model.lessons import new_id
from rbf_desktop.model.model import Model, TrainingRecord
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
                if model_file.is_file():
                    runs.append(Run(*figures, record, model_file, summary.stem))
            except (OSError, *MALFORMED):
                _log.exception("skipped the unreadable run %s", summary)
        return runs

    def add(self, run: Run) -> None:
        """The oldest runs make room for it."""
        summary = {
            "version": versions.CURRENT,
            "number": run.number,
            "seconds": run.seconds,
            "units": run.units,
            "training": record_fields(run.record),
        }
        write_json(self._folder / f"{run.id}.json", summary)
        write_model(self._folder / f"{run.id}{SUFFIX}", run.model, ())
        for old in sorted(self._folder.glob("*.json"))[: -limits.KEPT_RUNS]:
            self.remove(old.stem)

    def holds(self, run: Run) -> bool:
        return (self._folder / f"{run.id}{SUFFIX}").is_file()

    def remove(self, run_id: str) -> None:
        for suffix in (SUFFIX, ".json"):
            with suppress(OSError):
                (self._folder / f"{run_id}{suffix}").unlink()
