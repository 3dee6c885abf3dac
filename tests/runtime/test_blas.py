import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

from rbf_desktop.runtime import blas
from rbf_desktop.runtime.parallel import run_tasks
from rbf_desktop.runtime.progress import drain

OVERLAP = """
from concurrent.futures import ThreadPoolExecutor
import numpy, threadpoolctl
from rbf_desktop.runtime.blas import single_threaded_blas

def threads():
    return max((pool["num_threads"] for pool in threadpoolctl.threadpool_info()), default=0)

before = threads()
with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(1) as other:
    first, second = single_threaded_blas(), single_threaded_blas()
    one.submit(first.__enter__).result()
    other.submit(second.__enter__).result()
    one.submit(first.__exit__, None, None, None).result()
    during = other.submit(threads).result()
    other.submit(second.__exit__, None, None, None).result()
    print(before, during, threads())
"""


def test_overlapping_threads_give_the_real_library_its_threads_back():
    before, during, after = subprocess.check_output([sys.executable, "-c", OVERLAP]).split()
    if int(before) < 2:
        pytest.skip("BLAS has no threads to limit here")
    assert (during, after) == (b"1", before)


class PerThreadLibrary(threading.local):
    """Limits as MKL has them."""

    threads = 8

    def limit(self, limits):
        before, self.threads = self.threads, limits

        @contextmanager
        def restoring():
            yield
            self.threads = before

        return restoring()


@pytest.fixture
def mkl(monkeypatch):
    library = PerThreadLibrary()
    monkeypatch.setattr(blas, "_controller", lambda: library)
    return library


def test_pool_threads_set_their_own_limit(mkl):
    assert drain(run_tasks(lambda _: mkl.threads, range(6))) == [1] * 6
    assert mkl.threads == 8


def test_each_thread_gets_its_own_limit_back_in_any_order(mkl):
    first, second, elsewhere = ExitStack(), ExitStack(), ExitStack()
    with ThreadPoolExecutor(1) as other:
        first.enter_context(blas.single_threaded_blas())
        other.submit(elsewhere.enter_context, blas.single_threaded_blas()).result()
        second.enter_context(blas.single_threaded_blas())
        first.close()
        assert mkl.threads == 1
        second.close()
        assert (mkl.threads, other.submit(lambda: mkl.threads).result()) == (8, 1)
        other.submit(elsewhere.close).result()
        assert other.submit(lambda: mkl.threads).result() == 8
