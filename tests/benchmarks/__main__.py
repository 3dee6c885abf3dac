"""python -m tests.benchmarks DATA [SECTION]...   docs/benchmarks.md describes DATA."""

import argparse
import tempfile
from pathlib import Path

from tests.benchmarks import accuracy, alphabets, comparison, files, lines, ocr, pages, tables
from tests.benchmarks.processes import run_module

SECTIONS = {
    "comparison": comparison.report,
    "accuracy": accuracy.report,
    "lines": lines.report,
    "pages": pages.report,
    "ocr": ocr.report,
    "alphabets": alphabets.report,
    "tables": tables.report,
    "files": files.report,
    "window": lambda data, scratch: print(run_module("window", scratch).output),
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
options = parser.parse_args()
with tempfile.TemporaryDirectory() as scratch:
    for name in options.sections or SECTIONS:
        print(f"\n## {name}\n", flush=True)
        SECTIONS[name](options.data.resolve(), Path(scratch))
