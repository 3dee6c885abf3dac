"""Small and large inputs through the command line and the API."""

import json

import numpy as np
from PIL import Image

from rbf_desktop import Recognizer
from rbf_desktop.runtime.progress import drain
from rbf_desktop.storage.datasets.sources import BUILTIN, load
from tests.benchmarks.processes import header, line, median_time, run_command, timed
from tests.paper import table
from tests.storage.samples import write_idx
from tests.writing import coverage, paint, shadow


def photo(path):
    ink = coverage("2027", 70, 5, page=(4000, 3000), at=(3600, 2800))
    paint(ink, light=shadow(ink), noise=5).save(path, quality=90)
    return path


def report(data, scratch):
    model, mnist = Recognizer.load(), drain(load(BUILTIN, "train"))
    header("What", "Measured")
    for words in (["info"], ["evaluate"], ["predict", photo(scratch / "photo.jpg")]):
        line(f"`{words[0]}`, whole process", f"{run_command(*words).seconds:.2f} s")
    seconds = median_time(lambda: model.read_picture(scratch / "photo.jpg"))
    line("`read_picture`, 12 megapixels", f"{seconds:.2f} s")
    page = paint(coverage("\n".join(["0123456789" * 3] * 20), size=50, pen=4))
    line("`read_picture`, a page of 600 digits", f"{timed(lambda: model.read_picture(page)):.2f} s")

    for name, images in (
        ("scans", np.load(data / "scans" / "swiss.npz")["images"][::3]),
        ("MNIST", mnist.images),
    ):
        (scratch / name).mkdir()
        for number, image in enumerate(images[:1000]):
            Image.fromarray(image).save(scratch / name / f"{number}.png")
        line(f"`predict`, 1,000 {name}", f"{run_command('predict', scratch / name).seconds:.2f} s")

    for count in (10, 100):
        pages = [table([[str(100 * n + r), f"{r}.{n}"] for r in range(6)]) for n in range(count)]
        pages[0].save(scratch / "pages.pdf", save_all=True, append_images=pages[1:], resolution=150)
        outcome = run_command("predict", scratch / "pages.pdf", "-o", scratch / "pages.xlsx")
        cost = f"{outcome.seconds:.1f} s, {outcome.megabytes:,.0f} MB"
        line(f"`predict -o`, a PDF of {count} pages", cost)

    rng = np.random.default_rng(0)
    strokes = [2000 * rng.random(2) + rng.normal(0, 6, (8, 2)).cumsum(axis=0) for _ in range(3000)]
    seconds = median_time(lambda: model.read_strokes(strokes), 3)
    line("`read_strokes`, 3,000 scattered strokes", f"{seconds:.2f} s")
    outcome = run_command("train", "--sweep", "centers", "--samples", "1000")
    line("`train --sweep centers --samples 1000`", f"{outcome.seconds:.1f} s")

    csv = scratch / "train.csv"
    np.savetxt(csv, np.column_stack([mnist.labels, mnist.images.reshape(-1, 784)]), "%d", ",")
    ours = median_time(lambda: drain(load(csv, "train")), 3)
    numpys = median_time(lambda: np.loadtxt(csv, delimiter=","), 3)
    line("Loading a 60,000-row CSV", f"{ours:.2f} s; `numpy.loadtxt` {numpys:.2f} s")

    for copies, shift in ((1, 0), (10, 0), (10, 1)):
        # Each copy is a little fainter, so that no two samples are the same.
        images = np.concatenate(
            [(mnist.images * np.float32(1 - k / 60)).astype(np.uint8) for k in range(copies)]
        )
        images = np.roll(images, (shift, shift), axis=(1, 2))
        folder = write_idx(
            scratch / f"x{copies}{shift}", images, np.tile(mnist.labels, copies)
        ).parent
        outcome = run_command("train", "-o", scratch / "m.rbf", "--data", folder)
        errors = json.loads(run_command("evaluate", "--model", scratch / "m.rbf", "--json").output)[
            "errors"
        ]
        cost = f"{outcome.seconds:.1f} s, {outcome.megabytes:,.0f} MB"
        line(
            f"`train`, {len(images):,} samples{', a pixel off' * shift}",
            f"{cost}; MNIST error {errors / 100:.2f}%",
        )
