"""Short numpy tasks on all cores.

BLAS runs on one thread and the tasks run side by side. That spreads the element-wise work too, and
never queues the window behind a long matrix product.
"""

import os
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

import numpy as np

from rbf_desktop.runtime.arrays import Array, blocks
from rbf_desktop.runtime.blas import limit_this_thread, single_threaded_blas
from rbf_desktop.runtime.progress import Progress, Steps

Task = TypeVar("Task")
Result = TypeVar("Result")

WORKERS = min(os.cpu_count() or 1, 8)


def run_tasks(work: Callable[[Task], Result], tasks: Sequence[Task]) -> Steps[list[Result]]:
    """Results in the order of `tasks`. Few are queued ahead, so pausing and closing are quick."""
    if len(tasks) <= 1:
        only = [work(task) for task in tasks]
        yield Progress(1.0)
        return only
    results: list[Result] = []
    waiting = iter(tasks)
    running: deque[Future[Result]] = deque()
    with single_threaded_blas():
        pool = ThreadPoolExecutor(WORKERS, "rbf-task", limit_this_thread)
        try:
            while len(results) < len(tasks):
                room = 2 * WORKERS - len(running)
                running.extend(pool.submit(work, task) for task in islice(waiting, room))
                results.append(running.popleft().result())
                yield Progress(len(results) / len(tasks))
        finally:
            pool.shutdown(cancel_futures=True)
    return results


def map_rows(work: Callable[[slice], Array], count: int, size: int) -> Steps[Array]:
    """Stack `work(rows)` over blocks of `size` rows, without holding the result twice."""
    if count <= size:
        return (yield from run_tasks(work, [slice(0, count)]))[0]
    first = work(slice(0, 1))
    result = np.empty((count, *first.shape[1:]), first.dtype)

    def fill(rows: slice) -> None:
        result[rows] = work(rows)

    yield from run_tasks(fill, blocks(count, size))
    return result
