"""Photos of pages, tables and cheques through `predict`."""

import csv
import json
import re

import numpy as np

from tests.benchmarks.processes import header, line, run_command


def labelled(folder):
    rows = csv.DictReader((folder / "labels.csv").read_text("utf-8").splitlines())
    return [(folder / row["file"], row["text"]) for row in rows]


def _read(folder):
    """Each file's label and its answer."""
    files, labels = zip(*labelled(folder), strict=True)
    output = run_command("predict", *files, "--json").output
    return list(zip(labels, map(json.loads, output.splitlines()), strict=True))


def rows_missed(label, answer):
    """A row is found if its numbers stand in a later row of the text than the last one found."""
    lines, misses = iter(answer["text"].split("\n")), []
    for numbers in filter(None, map(str.split, label.split("|"))):
        space = " ?" if all(len(number) == 1 for number in numbers) else " "
        pattern = space.join(" ?".join(map(re.escape, number)) for number in numbers)
        search, rest = re.compile(rf"(?<!\d){pattern}(?!\d)").search, list(lines)
        lines = iter(rest)
        misses.append(not any(map(search, lines)))
        lines = iter(rest) if misses[-1] else lines
    return np.mean(misses or [bool(answer["digits"])])


def _cells_wrong(label, answer):
    right = np.array([list(row.replace("0", " ")) for row in label.split("|")])
    table = np.array(answer["tables"][0] if answer["tables"] else [])
    return np.mean(table != np.char.strip(right)) if table.shape == right.shape else 1.0


def digits_wrong(label, answer):
    return re.sub(r"\D", "", answer["text"]) != label


def report(data, scratch):
    header("Set", "Files", "Wrong", "Files with a mistake", "Sure and wrong")
    for name, score, unit in (
        ("pages", rows_missed, "rows"),
        ("sums", rows_missed, "rows"),
        ("small-faults", rows_missed, "rows"),
        ("grids/printed", _cells_wrong, "cells"),
        ("grids/filled", _cells_wrong, "cells"),
        ("cheques", digits_wrong, "amounts"),
    ):
        cases = _read(data / name)
        errors = np.array([score(*case) for case in cases], float)
        trusted = sum(answer["sure"] for (_, answer), e in zip(cases, errors, strict=True) if e)
        line(f"`{name}`", len(cases), f"{errors.mean():.1%} of {unit}", (errors > 0).sum(), trusted)
