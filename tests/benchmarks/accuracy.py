"""The built-in model on real handwriting, by the canvas's and the pictures' whole path."""

import json
import time
from collections import defaultdict

import numpy as np
from PIL import Image
from scipy.interpolate import CubicSpline

from rbf_desktop import Recognizer, resources
from rbf_desktop.analysis.evaluation import OTHER, evaluate
from rbf_desktop.analysis.explanation import Explainer
from rbf_desktop.ink.strokes.render import render
from rbf_desktop.model.settings import preset
from rbf_desktop.runtime.progress import drain
from rbf_desktop.storage.datasets.sources import BUILTIN, load
from rbf_desktop.training.pipeline import train
from tests.benchmarks.processes import header, line, timed


def _scribbles(rng):
    for _ in range(250):
        yield [np.cumsum(rng.normal(size=(rng.integers(20, 80), 2)), axis=0)]
        yield [rng.random((rng.integers(5, 12), 2))]
        yield [rng.random((rng.integers(2, 6), 2)) for _ in range(rng.integers(2, 5))]
        knots = rng.random((rng.integers(6, 14), 2))
        yield [CubicSpline(np.linspace(0, 1, len(knots)), knots)(np.linspace(0, 1, 100))]


def _teaching(model, drawings):
    writers, mistakes = defaultdict(lambda: model), 0
    for drawing in drawings:
        own = writers[drawing["writer"]]
        if own.read_strokes(drawing["strokes"]).text != str(drawing["label"]):
            mistakes += 1
            writers[drawing["writer"]] = own.teach(drawing["strokes"], drawing["label"])
    wrong = [d for d in drawings if model.read_strokes(d["strokes"]).text != str(d["label"])]
    line("pendigits-test mistakes, taught as they come", f"{len(wrong)} → {mistakes}")
    taught, slowest = model, 0
    for drawing in wrong[:20]:
        started = time.perf_counter()
        taught = taught.teach(drawing["strokes"], drawing["label"])
        taught.read_strokes(drawing["strokes"])
        slowest = max(slowest, time.perf_counter() - started)
    errors = " → ".join(f"{drain(evaluate(m)).errors / 100:.2f}%" for m in (model, taught))
    line(f"{len(taught.lessons)} lessons", f"slowest {1000 * slowest:.0f} ms; MNIST error {errors}")


def _on_one_canvas(model, drawings):
    """Up to 60 digits at a time, each in its own place on a grid."""
    wrong = 0
    for start in range(0, len(drawings), 60):
        some, strokes = drawings[start : start + 60], []
        for index, drawing in enumerate(some):
            own = [np.array(stroke, float) for stroke in drawing["strokes"]]
            points, place = np.concatenate(own), 3 * np.array([index % 10, index // 10])
            strokes += [
                (s - points.min(axis=0)) / np.ptp(points, axis=0).max() + place for s in own
            ]
        texts = defaultdict(str)
        for one in model.read_strokes(strokes).symbols:
            texts[round(one.box.left / 3) + 10 * round(one.box.top / 3)] += one.symbol
        wrong += sum(texts[index] != str(one["label"]) for index, one in enumerate(some))
    return wrong


def _hands(model, drawings):
    mixed = list(np.random.default_rng(0).permutation(drawings))
    by_writer = sorted(mixed, key=lambda drawing: drawing["writer"])
    one, many = (_on_one_canvas(model, order) / len(drawings) for order in (by_writer, mixed))
    line("pendigits-test, 60 on a canvas", f"{one:.2%} wrong by one writer; {many:.2%} by many")


def _bad_lessons(model, data):
    """Lessons come from `pendigits-train`, and the harm is counted on other writers."""
    rows = (data / "drawings" / "pendigits-train.jsonl").read_text().splitlines()
    drawings = [json.loads(row) for row in rows]
    readings = [model.read_strokes(drawing["strokes"]) for drawing in drawings]
    test = drain(load(data / "drawings" / "pendigits-test.jsonl", "test"))
    rng, before, harms = np.random.default_rng(1), drain(evaluate(model, [test])).errors, []
    clear = [i for i, r in enumerate(readings) if r.sure and r.text == str(drawings[i]["label"])]
    keys = [(i, (int(readings[i].text) + rng.integers(1, 10)) % 10) for i in rng.choice(clear, 19)]
    for index, key in [(1342, 9), *keys]:
        taught = model.teach(drawings[index]["strokes"], key)
        harms.append(100 * (drain(evaluate(taught, [test])).errors - before) / len(test.strokes))
    line(
        "One wrong lesson, on pendigits-test",
        f"{np.mean(harms):+.2f} points; worst {max(harms):+.2f}",
    )
    ones = [i for i, r in enumerate(readings) if str(drawings[i]["label"]) == "1" and r.digits]
    ones.sort(key=lambda i: readings[i].digits[0].outputs[1] - readings[i].digits[0].outputs[7])
    taught = model
    for index in ones[:20]:
        taught = taught.teach(drawings[index]["strokes"], 1)
    errors = " → ".join(f"{drain(evaluate(m)).errors / 100:.2f}%" for m in (model, taught))
    line("20 lessons of 1s that are shaped like 7s", f"MNIST error {errors}")


def _pictures(model, data):
    files = sorted((data / "pictures").glob("*/*"))
    wrong = sum(model.read_picture(file).text != file.parent.name for file in files)
    line("pictures", f"{wrong} of {len(files)} wrong")
    files = sorted((data / "pictures-of-numbers").iterdir())
    wrong = sum(
        model.read_picture(file).text.replace(" ", "") != file.stem.replace("-", "\n")
        for file in files
    )
    line("pictures-of-numbers", f"{wrong} of {len(files)} wrong")
    scans = np.load(data / "scans" / "swiss.npz")
    wrong = drain(evaluate(model, [data / "scans" / "swiss.npz"])).wrong
    line("swiss.npz as a data set", f"{wrong.mean():.2%} wrong; odd rows {wrong[1::2].mean():.2%}")
    texts = [model.read_picture(Image.fromarray(image)).text for image in scans["images"]]
    line("swiss.npz as pictures", f"{np.mean(texts != scans['labels'].astype(str)):.2%} wrong")


def _explanations(model, data):
    explainer, pen = (
        Explainer(model),
        drain(load(data / "drawings" / "pendigits-test.jsonl", "test")),
    )
    for name, images in (
        ("MNIST test", drain(load(BUILTIN, "test")).images),
        ("pendigits-test", render(pen.strokes)),
    ):
        cases = (
            (one.votes.argmax() == one.answer, one.unexplained)
            for one in map(explainer.explain, images)
        )
        agrees, unexplained = zip(*cases, strict=True)
        line(
            f"The prototypes' vote, on {name}",
            f"agrees on {np.mean(agrees):.1%}; median unexplained {np.median(unexplained):.0%}",
        )


def report(data, scratch):
    model, test = Recognizer.load(), data / "drawings" / "pendigits-test.jsonl"
    header("What", "Measured")
    line("MNIST test", drain(evaluate(model)).headline())
    for name in ("pendigits-train", "pendigits-test", "numbers", "mouse"):
        result = drain(evaluate(model, [data / "drawings" / f"{name}.jsonl"]))
        line(name, result.headline())
        if "pendigits" in name:
            split = f"split {(result.answers == OTHER).mean():.2%}"
            line("", f"{split}; not sure {result.unsure:.2%}; ECE {result.calibration_error:.2%}")
    line(
        "pendigits-test with `quick`",
        drain(evaluate(Recognizer(drain(train(preset()))), [test])).headline(),
    )
    doubted = [not model.read_strokes(s).sure for s in _scribbles(np.random.default_rng(7))]
    line("Random scribbles", f"not sure of {np.mean(doubted):.1%} of {len(doubted):,}")
    drawings = [json.loads(text) for text in test.read_text().splitlines()]
    times = [timed(lambda d=d: model.read_strokes(d["strokes"])) for d in drawings]
    line(
        "`read_strokes`, one digit",
        f"{1000 * np.percentile(times, 99):.1f} ms at the 99th percentile",
    )
    _hands(model, drawings)
    _teaching(model, drawings)
    _bad_lessons(model, data)
    _pictures(model, data)
    _explanations(model, data)
    line("The built-in model's file", f"{resources.BUILTIN_MODEL.stat().st_size / 1e6:.1f} MB")
