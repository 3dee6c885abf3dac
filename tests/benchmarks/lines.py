"""Numbers with signs and spaces, letters, and print."""

import itertools
import json
import re

import numpy as np

from rbf_desktop import Reading, Recognizer
from tests.benchmarks.processes import header, line
from tests.paper import screenshot
from tests.writing import SHAPES, paint
from tools import fonts, texts

_BESIDE_A_SIGN = re.compile(r" (?!\d)|(?<!\d) ")


def _rows(data, name):
    return list(
        map(json.loads, (data / "drawings" / f"{name}.jsonl").read_text("utf-8").splitlines())
    )


def _score(name, readings, labels):
    """A space beside a sign is free."""
    pairs = zip(readings, labels, strict=True)
    wrong = np.array([_BESIDE_A_SIGN.sub("", one.text) != label for one, label in pairs])
    sure = np.array([one.sure for one in readings])
    shares = (f"{flags.mean():.1%}" for flags in (wrong, sure, sure & wrong))
    line(name, f"{len(labels):,}", *shares)


def _pairs(numbers, rng):
    """Two numbers of one height, one to two heights apart."""
    for pair in zip(numbers[::2], numbers[1::2], strict=True):
        strokes, right = [], 0
        for number in pair:
            own = [np.array(stroke, float) for stroke in number["strokes"]]
            points = np.concatenate(own)
            own = [(stroke - points.min(axis=0)) / np.ptp(points[:, 1]) for stroke in own]
            strokes += [stroke + np.array([right, 0]) for stroke in own]
            right = np.concatenate(strokes)[:, 0].max() + rng.uniform(1, 2)
        yield strokes, " ".join(str(number["label"]) for number in pair)


def _letters(rng):
    """The tests' own shapes, which are no templates, slanted, stretched and shaken."""
    for letter in [*"AEKMWhm"] * 100:
        bend = np.eye(2) + rng.normal(0, 0.12, (2, 2))
        yield [
            np.array(stroke) @ bend + rng.normal(0, 2, np.shape(stroke))
            for stroke in SHAPES[letter]
        ]


def _plain(make, rng):
    """A number, a date or a time."""
    while not re.fullmatch(r"[-.,:/]*[0-9][-.,:/0-9]*", text := make(rng)):
        pass
    return text


def _screenshots(model, rng):
    """Each cell as it was read, and its text. In a table of the wrong shape, all are empty."""
    for name, size in itertools.product(fonts.UNSEEN, (14, 18, 26)):
        cells = [[_plain(texts.cell, rng) for _ in range(4)] for _ in range(7)]
        picture = screenshot(cells, size, {0: (47, 84, 150)}, font=fonts.font(name, size))
        tables = model.read_picture(picture).tables
        is_whole = tables and np.shape(tables[0].texts) == np.shape(cells)
        found = itertools.chain(*tables[0].rows) if is_whole else itertools.repeat(Reading())
        yield from zip(found, itertools.chain(*cells), strict=False)


def _print(rng):
    for name in fonts.UNSEEN * 30:
        text = _plain(texts.item, rng)
        ink = fonts.printed(text, fonts.font(name, int(rng.integers(18, 60))))
        yield paint(ink / 255), text


def report(data, scratch):
    model, rng = Recognizer.load(), np.random.default_rng(0)
    header("Set", "Size", "Wrong", "Sure", "Sure and wrong")
    for name in ("lines-test", "lines-train"):
        rows = _rows(data, name)
        _score(
            f"`{name}`",
            [model.read_strokes(r["strokes"]) for r in rows],
            [r["label"] for r in rows],
        )
    drawings, labels = zip(*_pairs(_rows(data, "numbers"), rng), strict=True)
    _score("Two numbers with their space", list(map(model.read_strokes, drawings)), labels)
    letters = list(map(model.read_strokes, _letters(rng)))
    _score("The letters A E K M W h m, as `?`", letters, ["?"] * len(letters))
    pictures, labels = zip(*_print(rng), strict=True)
    _score("Print in 15 unseen fonts", list(map(model.read_picture, pictures)), labels)
    _score("Cells of screenshots in those fonts", *zip(*_screenshots(model, rng), strict=True))
