"""Training runs as rows for a spreadsheet, with every setting."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rbf_desktop.storage.models.runs import Run

# Each column's name, and the setting's.
_SETTINGS = {
    "preset": "preset",
    "method": "solver",
    "features": "features",
    "centers": "centers",
    "width": "width",
    "regularization": "ridge",
    "epochs": "epochs",
    "rate": "rate",
    "move_centers": "move_centers",
    "sample_limit": "samples",
    "wrong_labels": "wrong_labels",
    "styles": "styles",
    "warps": "warps",
    "seed": "seed",
}
_RUN = ("run", "swept", *_SETTINGS, "units", "data", "samples", "held_out", "seconds")
_RESULT = ("final_training_error", "final_validation_error")
_POINT = ("done", "at_epoch", "at_second", "training_loss", "validation_error")


def run_rows(runs: Sequence[Run], curves: bool) -> Iterator[Sequence[object]]:
    """A header, then a row for each run, or with `curves` for each point of its curve."""
    yield (*_RUN, *_RESULT, *(_POINT if curves else ()))
    for run in runs:
        record = run.record
        about = (
            *(run.name, run.swept),
            *(getattr(record.settings, field) for field in _SETTINGS.values()),
            *(run.units, ", ".join(record.sources), record.samples, record.held_out),
            *(round(run.seconds, 3), record.training_error),
            record.error if record.held_out else None,
        )
        if not curves:
            yield about
            continue
        for (done, loss, error), second in zip(record.curve, run.curve_seconds, strict=True):
            moment = done, done * record.epochs, round(second, 3)
            yield (*about, *moment, loss, error if record.held_out else None)


def is_report(path: Path) -> bool:
    start = ",".join(_RUN[:3]).encode()
    with path.open("rb") as file:
        return start in file.read(2 * len(start))
