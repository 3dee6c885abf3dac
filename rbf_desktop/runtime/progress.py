"""Long work is a generator of progress events. Each yield is a chance to pause or cancel."""

import math
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class CurvePoint(NamedTuple):
    done: float  # share of the weight fitting, 0 to 1
    loss: float  # mean squared error on training samples, summed over the outputs
    error: float  # share of the validation samples that are read wrongly


class Measurement(NamedTuple):
    """A point of a curve, with what a plot must know of it before the run is done."""

    point: CurvePoint
    epoch: float
    is_validated: bool  # or its error is that of the training samples


@dataclass(frozen=True)
class Progress:
    fraction: float
    stage: str = ""
    point: CurvePoint | None = None
    measurement: Measurement | None = None


Steps = Generator[Progress, None, T]


def drain(steps: Steps[T], listen: Callable[[Progress], object] = lambda _: None) -> T:
    """Run the work to its end. If `listen` raises, the work is closed."""
    results: list[T] = []

    def keep_result() -> Steps[None]:
        results.append((yield from steps))

    with closing(keep_result()) as events:
        for event in events:
            listen(event)
    return results[0]


def _relay(steps: Steps[T], change: Callable[[Progress], Progress]) -> Steps[T]:
    with closing(steps):
        while True:
            try:
                event = next(steps)
            except StopIteration as finished:
                result: T = finished.value
                return result
            yield change(event)


def within(steps: Steps[T], start: float, stop: float, stage: str = "") -> Steps[T]:
    """Report the work as the stretch from `start` to `stop` of a larger one."""

    def rescale(event: Progress) -> Progress:
        fraction = start + (stop - start) * event.fraction
        return Progress(fraction, event.stage or stage, event.point, event.measurement)

    return _relay(steps, rescale)


def watched(
    steps: Steps[T], curve: list[CurvePoint], epochs: float, is_validated: bool
) -> Steps[T]:
    """The same work, with its measured points collected in `curve`."""

    def note(event: Progress) -> Progress:
        if not event.point:
            return event
        curve.append(event.point)
        return replace(
            event, measurement=Measurement(event.point, event.point.done * epochs, is_validated)
        )

    return _relay(steps, note)


class Timing(NamedTuple):
    """In seconds, without any pauses."""

    seconds: float
    points: tuple[float, ...] = ()  # until each point of the curve


def timed(steps: Steps[T]) -> Steps[tuple[T, Timing]]:
    started = time.monotonic()
    points: list[float] = []
    with closing(steps):
        while True:
            try:
                event = next(steps)
            except StopIteration as finished:
                return finished.value, Timing(time.monotonic() - started, tuple(points))
            left = time.monotonic()
            points += [left - started] if event.point else []
            yield event
            started += time.monotonic() - left


def time_left(elapsed: float, fraction: float) -> str:
    if fraction < 0.02:
        return "estimating the time"
    seconds = math.ceil(elapsed * (1 - fraction) / fraction)
    return f"{seconds} s left" if seconds < 100 else f"{round(seconds / 60)} min left"


class Budget:
    """Shares one progress bar among consecutive stages, by their expected cost."""

    def __init__(self, total: float) -> None:
        self._total = total
        self._spent = 0.0

    @property
    def fraction(self) -> float:
        return min(self._spent / self._total, 1.0)

    def spend(self, cost: float, steps: Steps[T], stage: str = "") -> Steps[T]:
        start = self.fraction
        self._spent += cost
        return within(steps, start, self.fraction, stage)
