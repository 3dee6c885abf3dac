"""The presets beside their peers, on the same data, and the chart for the README."""

import pickle
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from rbf_desktop import Recognizer
from rbf_desktop.ink.strokes.render import render, render_packed
from rbf_desktop.runtime.progress import drain
from rbf_desktop.storage.datasets.sources import BUILTIN, load
from tests.benchmarks.peers import PEERS, pixels
from tests.benchmarks.processes import header, line, median_time, run_command, run_module

CHART = Path(__file__).parents[2] / "docs" / "images" / "comparison.png"
OURS = {
    "quick": ["--preset", "quick"],
    "best": ["--preset", "best", "--seed", "1"],  # the built-in model
    "classic": ["--preset", "classic"],
    "quick, gradient": ["--method", "gradient"],
}
MNIST_PEN = 2.4  # a system that knows only MNIST reads strokes of MNIST's width best


def _digits(model, images):
    return model.judge.choose(model.judge(images).outputs, range(10))[0]


def _systems(scratch):
    """Each one's name, its training process, and a function from images to digits."""
    for name, options in OURS.items():
        outcome = run_command("train", "-o", scratch / "m.rbf", *options)
        model = Recognizer.load(scratch / "m.rbf")
        yield name, outcome, lambda images, model=model: _digits(model, images)
    for name in PEERS:
        if "CNN" not in name or find_spec("torch"):
            outcome = run_module("peers", name, scratch / "peer")
            peer = pickle.loads((scratch / "peer").read_bytes())
            yield name, outcome, lambda images, peer=peer: peer.predict(pixels(images))


def _images(drawings, name):
    if name != "classic" and (name in OURS or "styles" in name):
        return render(drawings)
    strokes = [stroke for drawing in drawings for stroke in drawing]
    sizes = np.array(list(map(len, strokes))), np.array(list(map(len, drawings)))
    return render_packed(np.concatenate(strokes), *sizes, np.full(len(drawings), MNIST_PEN))


def report(data, scratch):
    mnist = drain(load(BUILTIN, "test"))
    pen = drain(load(data / "drawings" / "pendigits-test.jsonl", "test"))
    header("System", "Training", "Peak memory", "10,000 digits", "One digit", "MNIST", "Pen")
    points = {}
    for name, outcome, read in _systems(scratch):
        started = time.perf_counter()
        mnist_error = 100 * (read(mnist.images) != mnist.labels).mean()
        batch = time.perf_counter() - started
        if batch < 2:
            batch = median_time(lambda read=read: read(mnist.images), 9)
        single = median_time(lambda read=read: read(mnist.images[:1]), 101)
        pen_error = (
            100 * (read(_images(pen.strokes, name)) != np.array(pen.texts, int).ravel()).mean()
        )
        points[name] = outcome.seconds, mnist_error, pen_error
        cost = f"{outcome.seconds:.1f} s", f"{outcome.megabytes:,.0f} MB"
        speed = f"{batch:.3f} s", f"{1000 * single:.2f} ms"
        line(name, *cost, *speed, f"{mnist_error:.2f}%", f"{pen_error:.2f}%")
    if find_spec("matplotlib"):
        draw_chart(points)


def draw_chart(points):
    from matplotlib.figure import Figure

    figure = Figure((10, 3.8), layout="constrained")
    titles = "MNIST's test digits", "Digits drawn with a pen"
    for place, (axes, title) in enumerate(zip(figure.subplots(1, 2), titles, strict=True)):
        for name, (seconds, *errors) in points.items():
            color, marker = ("#2f6fed", "o") if name in OURS else ("#666666", "s")
            axes.plot(seconds, errors[place], marker, color=color)
            below = name in ("classic", "CNN", "quick")
            offset = 0, -14 if below else 7
            axes.annotate(
                name,
                (seconds, errors[place]),
                offset,
                textcoords="offset points",
                color=color,
                ha="center",
            )
        axes.set(xscale="log", yscale="log", xlim=(1.5, 900), title=title)
        axes.set(xlabel="training time (s)", ylabel="error (%)")
        axes.set_yticks([0.3, 0.5, 1, 2, 3, 5] if place == 0 else [0.5, 1, 2, 5, 10, 20, 30])
        axes.minorticks_off()
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter("{x:g}")
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(CHART, dpi=110)
