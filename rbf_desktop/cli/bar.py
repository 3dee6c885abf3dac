"""The progress bar."""

import sys
import time
from typing import TypeVar

from tqdm import tqdm

from rbf_desktop.runtime.progress import Progress, Steps, drain, time_left

T = TypeVar("T")


def with_bar(steps: Steps[T], delay: float = 0.0) -> T:
    """In a log, where each update stays, the bar moves once a second."""
    started = time.monotonic()
    interval = 0.1 if sys.stderr.isatty() else 1.0
    layout = "{percentage:3.0f}% |{bar:30}| {desc}"
    with tqdm(total=1.0, bar_format=layout, mininterval=interval, miniters=0, delay=delay) as bar:

        def show(event: Progress) -> None:
            left = time_left(time.monotonic() - started, event.fraction)
            bar.set_description_str(f"{event.stage}, {left}", refresh=False)
            bar.update(event.fraction - bar.n)

        result = drain(steps, show)
        bar.n = 1.0
        bar.set_description_str(f"done in {time.monotonic() - started:.1f} s", refresh=False)
        return result
