"""Training in the background, and the runs that it has made."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from rbf_desktop.errors import RBFError
from rbf_desktop.model.lessons import new_id
from rbf_desktop.model.model import Model
from rbf_desktop.model.settings import Settings
from rbf_desktop.recognition.document import Document
from rbf_desktop.runtime.progress import Measurement, Progress, Steps, timed
from rbf_desktop.storage.datasets.sources import Source
from rbf_desktop.storage.models.runs import Run, RunStore, surplus
from rbf_desktop.training.pipeline import train
from rbf_desktop.training.sweep import Sweep
from rbf_desktop.ui.common.worker import Worker
from rbf_desktop.ui.common.workspace import Workspace

_Outcome = tuple[Run, str]  # and why it could not be stored, if so


class Trainer(QObject):
    runs_changed = Signal()
    progressed = Signal(float, str)
    said = Signal(str)  # how it is going, or how it went

    def __init__(self, workspace: Workspace, store: RunStore, runs: list[Run]) -> None:
        super().__init__(workspace)
        self._workspace, self._store = workspace, store
        self.runs = runs
        self.live: list[tuple[Measurement, float]] = []  # of the run under way, with its seconds
        self.next_number = max((run.number for run in runs), default=0) + 1
        self.is_sweeping = False
        self._part = 0, 1  # the job under way, of so many
        self.worker = Worker(self)
        workspace.replaced.connect(lambda: self.said.emit(f"{workspace.document.name} is open."))
        self.worker.progressed.connect(self._report)
        self.worker.measured.connect(lambda point: self.live.append((point, self.worker.seconds)))
        self.worker.failed.connect(lambda why: self._abandon("failed", f"Training failed: {why}."))
        self.worker.cancelled.connect(lambda: self._abandon("cancelled", "Training was cancelled."))

    def train(self, settings: Settings, sources: Sequence[Source]) -> None:
        self._begin("Until this run is done, the canvas reads with the open model.")
        self._workspace.settle()  # the run learns the names as they are now
        finish = partial(self._finish, self._workspace.document)
        self.worker.start(self._as_run(train(settings, sources)), finish)

    def sweep(self, steps: list[Settings], name: str, sources: Sequence[Source]) -> None:
        """One run for each step. The open model stays."""
        sweep, key = Sweep(sources), new_id()

        def go_on(done: int, outcome: _Outcome | None) -> None:
            if outcome:
                self._add(*outcome)
            if done == len(steps):
                self.progressed.emit(1, f"{done} runs done")
                self.said.emit(_moral([run for run in self.runs if run.sweep_id == key]))
                return
            self._part = done + 1, len(steps) + 1
            job = self._as_run(sweep.run(steps[done]), key, name)
            self.worker.start(job, lambda result: go_on(done + 1, result))

        self._begin(f"Training once for each value of {name}. The open model stays.")
        self.is_sweeping, self._part = True, (0, len(steps) + 1)
        self.worker.start(sweep.prepare(steps[0]), lambda _: go_on(0, None))

    def _begin(self, text: str) -> None:
        self.is_sweeping, self._part = False, (0, 1)
        self.progressed.emit(0, "starting")
        self.said.emit(text)

    def _report(self, fraction: float, text: str) -> None:
        done, count = self._part
        self.progressed.emit(
            (done + fraction) / count, f"run {done} of {count - 1}" if done else text
        )

    def _as_run(self, training: Steps[Model], sweep: str = "", swept: str = "") -> Steps[_Outcome]:
        number, self.next_number = self.next_number, self.next_number + 1
        return _stored(training, self._store, number, sweep, swept)

    def _add(self, run: Run, problem: str) -> None:
        self.live, self.runs = [], [*self.runs, run]
        self.remove(surplus(self.runs, self._workspace.document.run))
        if problem:
            self._workspace.failed.emit(f"Save {run.name} soon. It is only in memory: {problem}")

    def _finish(self, document: Document, outcome: _Outcome) -> None:
        run = outcome[0]
        self.progressed.emit(1, f"done in {run.seconds:.1f} s")
        self._add(*outcome)
        if run.record.failure:
            self.said.emit(f"In {run.name}, {run.record.failure}. The open model is unchanged.")
        elif document is not self._workspace.document:
            self.said.emit(
                f"{run.name} is done, but another model is open now. It is on the Train page."
            )
        else:
            self.use(run)

    def use(self, run: Run) -> None:
        try:
            self._workspace.use(run)
        except RBFError as error:
            self._workspace.failed.emit(str(error))
        else:
            self.said.emit(
                f"{run.name} is the open model: {run.record.verdict}. {run.record.warning}"
            )

    def remove(self, runs: Sequence[Run]) -> None:
        for run in runs:
            self._store.remove(run.id)
        self.runs = [run for run in self.runs if run not in runs]
        self.runs_changed.emit()

    def _abandon(self, outcome: str, reason: str) -> None:
        self.live = []
        self.runs_changed.emit()
        self.progressed.emit(0, outcome)
        self.said.emit(f"{reason} The open model is unchanged.")


def _moral(runs: list[Run]) -> str:
    measured = (run for run in runs if run.record.held_out)
    best = min(measured, key=lambda run: run.record.error, default=None)
    lowest = f"Unseen samples are read best at {best.swept_value:g}. " if best else ""
    is_clean = best and best.swept == "centers" and not best.record.settings.wrong_labels
    has_done_no_harm = is_clean and best in runs[len(runs) // 2 :]
    more = " Mislabel 20% to see it do harm." if has_done_no_harm else ""
    moral = "Where it does far better on its training samples, it memorizes them, or overfits."
    return lowest + moral + more


def _stored(
    training: Steps[Model], store: RunStore, number: int, sweep: str, swept: str
) -> Steps[_Outcome]:
    run = Run.of(number, *(yield from timed(training)), sweep, swept)
    problem = ""
    try:
        store.add(run)
    except RBFError as error:
        problem = str(error)
    try:
        yield Progress(1.0)
    except GeneratorExit:  # cancelled while it was being stored
        store.remove(run.id)
        raise
    return run, problem
