"""What `train`, `evaluate`, `predict` and `info` do and print."""

import io
import json
import os
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

from rbf_desktop.analysis.evaluation import OTHER, Evaluation, evaluate
from rbf_desktop.errors import RBFError
from rbf_desktop.model.lessons import Lesson
from rbf_desktop.model.settings import Settings, preset
from rbf_desktop.recognition.recognizer import Recognizer
from rbf_desktop.runtime.progress import Progress, Steps, drain, time_left
from rbf_desktop.storage.datasets.sources import BUILTIN
from rbf_desktop.storage.files import FileError, as_path, file_errors
from rbf_desktop.training.pipeline import train

T = TypeVar("T")


def run(options: Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a file name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    command = {"train": _train, "evaluate": _evaluate, "predict": _predict, "info": _info}
    return command[options.command](options)


def _with_bar(steps: Steps[T], delay: float = 0.0) -> T:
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


def _train(options: Namespace) -> int:
    given = {field.name: getattr(options, field.name, None) for field in fields(Settings)}
    settings = preset(options.preset, **{k: v for k, v in given.items() if v is not None})
    output = as_path(options.output)
    _lessons_to_keep(output)  # any refusal comes before the training, not after it
    model = _with_bar(train(settings, options.data or [BUILTIN], options.transpose))
    recognizer = Recognizer(model, _lessons_to_keep(output))
    recognizer.save(output)
    print(f"Saved {output}: {len(model.network.units):,} centers, {model.record.verdict}")
    if recognizer.lessons:
        print(f"Lessons carried over: {len(recognizer.lessons):,}")
    if model.record.warning:
        print(f"rbf-desktop: {model.record.warning}", file=sys.stderr)
    return 0


def _lessons_to_keep(output: Path) -> tuple[Lesson, ...]:
    """Those of the model that `output` will replace. Nothing but a model may be replaced."""
    with file_errors(output):
        if output.is_dir() or not os.access(output.parent, os.W_OK):
            reason = "it is a folder" if output.is_dir() else "its folder is missing or read-only"
            raise RBFError(f"cannot be saved: {reason}")
        if not output.exists() or (output.is_file() and not output.stat().st_size):
            return ()
        if not output.is_file():
            raise RBFError("cannot be saved: it is not a regular file")
    try:
        return Recognizer.load(output).lessons
    except FileError as error:
        raise FileError(output, f"will not be replaced: {error.reason}") from error


def _evaluate(options: Namespace) -> int:
    steps = evaluate(Recognizer.load(options.model), options.source or [BUILTIN], options.transpose)
    result = _with_bar(steps, delay=1.0)
    print(json.dumps(result.figures()) if options.json else "\n".join(_report(result)))
    return 0


def _report(result: Evaluation) -> Iterator[str]:
    yield f"{result.name}: {result.headline()}"
    yield result.doubt()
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
