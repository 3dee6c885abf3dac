"""The `rbf-desktop` command: its arguments. The work is in `commands` and `ui`."""

import argparse
import glob
import os
import sys
from collections.abc import Sequence

from rbf_desktop.engine.fitting import SOLVERS
from rbf_desktop.errors import RBFError
from rbf_desktop.model.settings import FEATURES, PRESETS, SWEEPS
from rbf_desktop.storage.files import as_path

_COMMANDS = ("train", "evaluate", "predict", "info")
_SOURCES = "an IDX, .csv, .npz or .jsonl file, a folder, or 'builtin'"


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version  # slow to import

        print(f"rbf-desktop {version('rbf-desktop')}")
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rbf-desktop",
        usage="%(prog)s [FILE]\n       %(prog)s COMMAND ...",
        description="Read handwritten numbers with a radial basis function network. Without a "
        "command, open the window; FILE is a model or a picture.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version")
    commands = parser.add_subparsers(dest="command", required=True, prog="rbf-desktop")

    train = commands.add_parser("train", help="train a model and save it")
    train.add_argument("-o", "--output", metavar="MODEL", help="needed, unless you sweep")
    train.add_argument("--preset", choices=PRESETS, default="quick", help="default: quick")
    train.add_argument("--method", choices=SOLVERS, dest="solver")
    train.add_argument(
        "--data", action="append", metavar="SOURCE", help=f"{_SOURCES}; may be repeated"
    )
    train.add_argument("--centers", type=int, metavar="N", help="number of hidden units")
    train.add_argument("--seed", type=int, metavar="N")
    train.add_argument("--features", choices=FEATURES)
    train.add_argument("--width", type=float, metavar="X", help="scales the units' width")
    train.add_argument("--regularization", type=float, metavar="X", dest="ridge")
    train.add_argument("--epochs", type=int, metavar="N", help="for gradient descent")
    train.add_argument("--rate", type=float, metavar="X", help="for gradient descent")
    train.add_argument(
        "--move-centers", action="store_true", default=None, help="for gradient descent"
    )

    train.add_argument("--samples", type=int, metavar="N", help="train on only so many")
    train.add_argument(
        "--wrong-labels", type=float, metavar="PERCENT", help="mislabel some, to show overfitting"
    )
    train.add_argument(
        "--sweep",
        metavar="SETTING[=VALUES]",
        help=f"train once for each value, as in centers=10,100,1000; one of {', '.join(SWEEPS)}",
    )
    train.add_argument("--report", metavar="OUT.csv", help="write each run's settings and errors")

    evaluate = commands.add_parser("evaluate", help="measure a model on labelled symbols")
    evaluate.add_argument(
        "source", nargs="*", metavar="SOURCE", help=f"{_SOURCES}; default: MNIST's test digits"
    )
    predict = commands.add_parser("predict", help="read the numbers in pictures and PDFs")
    predict.add_argument("files", nargs="+", metavar="FILE", help="a picture, a PDF, or a folder")
    predict.add_argument(
        "-o", "--output", metavar="OUT", help="write cells to a .csv or .xlsx file"
    )
    predict.add_argument(
        "--only", metavar="SYMBOLS", help="the symbols that can occur, such as 0123456789."
    )
    for command in (evaluate, predict):
        command.add_argument("--model", help="default: the built-in model")
        command.add_argument("--json", action="store_true", help="print JSON")
    for command in (train, evaluate):
        command.add_argument(
            "--transpose", action="store_true", help="swap rows and columns, as EMNIST needs"
        )

    info = commands.add_parser("info", help="show how a model was trained")
    info.add_argument("model", nargs="?", metavar="MODEL")
    return parser


def _is_for_the_window(words: Sequence[str]) -> bool:
    """No words, or one that names a file. A bare unknown word is a mistyped command."""
    if len(words) != 1:
        return not words
    word = words[0]
    return (
        word not in _COMMANDS
        and not word.startswith("-")
        and (not word.isalpha() or os.path.isfile(word))
    )


def _options(words: Sequence[str]) -> argparse.Namespace:
    parser = _parser()
    options = parser.parse_args(words)
    if options.command == "train" and options.output is None and not options.sweep:
        parser.error("train needs -o MODEL, unless it sweeps")
    for name in ("files", "source", "data"):
        if patterns := getattr(options, name, None):
            setattr(options, name, [file for pattern in patterns for file in _matches(pattern)])
    return options


def _matches(pattern: str) -> list[str]:
    """The shells of Windows leave *.png to the program. A file of that very name comes first."""
    is_pattern = any(mark in pattern for mark in "*?") and not os.path.lexists(pattern)
    found = glob.glob(pattern.replace("[", "[[]")) if is_pattern else []  # noqa: PTH207
    return sorted(found) or [pattern]


def main(arguments: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if arguments is None else arguments
    try:
        # Each branch imports only what it needs, so that both start quickly.
        if _is_for_the_window(words):
            from rbf_desktop.ui.app.launch import launch

            return launch(as_path(words[0]) if words else None)
        options = _options(words)
        from rbf_desktop.cli import commands

        status = commands.run(options)
        sys.stdout.flush()  # here a failure can still be reported
        return status
    except RBFError as error:
        print(f"rbf-desktop: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("rbf-desktop: cancelled", file=sys.stderr)
        return 130
    except OSError as error:  # of the output: files report their errors as RBFError
        if not isinstance(error, BrokenPipeError):  # as after `| head`, which is no fault
            print(f"rbf-desktop: could not write the output: {error.strerror}", file=sys.stderr)
        # Python would complain again when it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
