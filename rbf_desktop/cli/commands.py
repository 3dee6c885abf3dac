"""Running a command, and what `evaluate` and `info` print."""

import io
import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from rbf_desktop.analysis.evaluation import OTHER, Evaluation, evaluate
from rbf_desktop.cli.bar import with_bar
from rbf_desktop.cli.train import train_command
from rbf_desktop.recognition.recognizer import Recognizer
from rbf_desktop.storage.datasets.sources import BUILTIN


def run(options: Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a file name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    command = {"train": train_command, "evaluate": _evaluate, "predict": _predict, "info": _info}
    return command[options.command](options)


def _evaluate(options: Namespace) -> int:
    recognizer = Recognizer.load(options.model)
    for path in map(Path, options.source):
        # Only a folder or an .npz can hold a test part besides.
        is_whole = os.path.isfile(path) and path.suffix.lower() != ".npz"
        if is_whole and path.name in recognizer.model.record.sources:
            note = f"a {path.name} was among the training data; if this one, the figures flatter"
            print(f"rbf-desktop: {note}", file=sys.stderr)
    steps = evaluate(recognizer, options.source or [BUILTIN], options.transpose)
    result = with_bar(steps, delay=1.0)
    print(json.dumps(result.figures()) if options.json else "\n".join(_report(result)))
    return 0


def _report(result: Evaluation) -> Iterator[str]:
    yield f"{result.name}: {result.headline()}"
    yield result.doubt()
    yield from filter(None, [result.about_strangers()])
    answers = [*result.alphabet, "other"] if result.confusion[:, OTHER].any() else result.alphabet
    width = max(6, *(len(name) + 1 for name in answers))
    yield f"\n{'symbol':>{width}}  precision   recall   read as" + "".join(
        f"{name:>{width}}" for name in answers
    )
    for name, line, *shares in zip(
        result.alphabet, result.confusion, result.precision, result.recall, strict=True
    ):
        precision, recall = ("-" if share is None else f"{share:.2%}" for share in shares)
        counts = "".join(f"{count or '.':>{width}}" for count in line[: len(answers)])
        yield f"{name:>{width}}{precision:>11}{recall:>9}{'':10}{counts}"


def _predict(options: Namespace) -> int:
    from rbf_desktop.cli.predict import predict  # brings OpenCV, which the others do not need

    return predict(options)


def _info(options: Namespace) -> int:
    recognizer = Recognizer.load(options.model)
    facts = {"Model": str(options.model or "built-in")} | recognizer.model.describe()
    for name, value in (facts | {"Lessons": str(len(recognizer.lessons))}).items():
        print(f"{name + ':':16}{value}")
    return 0
