"""Other alphabets from few examples, and one new letter among the digits."""

import json
from collections import defaultdict

import numpy as np

from rbf_desktop import Recognizer
from rbf_desktop.analysis.evaluation import evaluate
from rbf_desktop.runtime.progress import drain
from tests.benchmarks.processes import header, line, run_command

# Mirrored or turned, these digits are letters that the model has never seen, in real hands.
_MIRRORED, _TURNED = np.diag([-1, 1]), np.array([[0, 1], [-1, 0]])
_LETTERS = [(3, _MIRRORED), (4, _MIRRORED), (7, _MIRRORED), *((d, _TURNED) for d in (2, 3, 5, 8))]
_LESSONS = 3


def _new_letters(data):
    model, hands = Recognizer.load(), defaultdict(list)
    for row in (data / "drawings" / "pendigits-train.jsonl").read_text().splitlines():
        fields = json.loads(row)
        hands[fields["writer"], int(fields["label"])].append(fields["strokes"])
    writers = sorted({writer for writer, _ in hands})
    before, missed, harms = drain(evaluate(model)).errors, [], []
    for number, writer in enumerate(writers):
        digit, matrix = _LETTERS[number % len(_LETTERS)]
        drawings = [[np.array(s) @ matrix for s in strokes] for strokes in hands[writer, digit]]
        taught = model
        for strokes in drawings[:_LESSONS]:
            taught = taught.teach(strokes, "π")
        missed += [taught.read_strokes(strokes).text != "π" for strokes in drawings[_LESSONS:]]
        harms.append((drain(evaluate(taught)).errors - before) / 100)
    harm = f"MNIST {np.mean(harms):+.2f} points, at worst {max(harms):+.2f}"
    print(f"\nA new letter, {len(writers)} writers: {np.mean(missed):.1%} missed; {harm}")


def report(data, scratch):
    header("Alphabet", "Symbols", "Training, whole process", "Wrong", "Not sure", "Wrong if sure")
    for train in sorted((data / "alphabets").glob("*-train.*")):
        seconds = run_command("train", "--data", train, "-o", scratch / "own.rbf").seconds
        test = train.with_name(train.name.replace("-train.", "-test."))
        output = run_command("evaluate", test, "--model", scratch / "own.rbf", "--json").output
        figures = json.loads(output)
        shares = (f"{figures[key]:.1%}" for key in ("error_rate", "unsure", "error_when_sure"))
        line(train.name.split("-")[0], len(figures["alphabet"]), f"{seconds:.1f} s", *shares)
    _new_letters(data)
