"""Timing whole processes and calls. Peak memory is read as Linux reports it."""

import os
import statistics
import subprocess
import sys
import time
from typing import NamedTuple

# A child's peak memory starts from its parent's, so a small process stands in between.
_MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.run(sys.argv[1:], stderr=subprocess.DEVNULL).returncode
print(status, time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Outcome(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def run_python(*words, status=0, **environment):
    command = [sys.executable, "-c", _MEASURE, sys.executable, *map(str, words)]
    printed = subprocess.check_output(command, text=True, env=os.environ | environment)
    output, _, last = printed.rstrip().rpartition("\n")
    code, seconds, kilobytes = last.split()
    if int(code) != status:
        raise SystemExit(f"{words} exited with {code}")
    return Outcome(float(seconds), int(kilobytes) / 1024, output)


def run_module(name, *words):
    return run_python("-m", f"tests.benchmarks.{name}", *words)


def run_command(*words, status=0):
    return run_python("-m", "rbf_desktop", *words, status=status)


def timed(call):
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def median_time(call, repeats=5):
    return statistics.median(timed(call) for _ in range(repeats))


def line(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells):
    line(*cells)
    line(*["---"] * len(cells))
