"""Beside PP-OCRv6, the general text reader that a user might pick instead.

`python -m tests.benchmarks.ocr line|page FILE...` prints what it reads, as `predict --json` does.
"""

import json
import re
import sys
from importlib.util import find_spec

import numpy as np
from PIL import Image, ImageDraw

from tests.benchmarks.pages import digits_wrong, labelled, rows_missed
from tests.benchmarks.processes import header, line, run_command, run_module

# It knows letters too, so those that look like a digit or a sign count as one.
_LOOK_ALIKES = str.maketrans("xX*OolIS|−–—，．：（）＋＝", "×××001151---,.:()+=")  # noqa: RUF001
_HEIGHT, _MARGIN, _PEN = 80, 40, 5


def _rows(boxes, texts):
    """Its boxes, joined into rows by their heights."""
    rows = []
    for box, text in sorted(zip(boxes, texts, strict=True), key=lambda one: one[0][:, 1].mean()):
        middle, height = box[:, 1].mean(), np.linalg.norm(box[0] - box[3])
        if not rows or middle - rows[-1][0][1] > height / 2:
            rows.append([])
        rows[-1].append((box[:, 0].min(), middle, text))
    return "\n".join(" ".join(text for *_, text in sorted(row)) for row in rows)


def read(kind, names):
    """Its best settings here: no guessing at upside-down text, and no search for a lone line."""
    from rapidocr import RapidOCR

    engine = RapidOCR()
    for name in names:
        found = engine(name, use_det=kind == "page", use_cls=False)
        texts = found.txts or ()
        text = _rows(found.boxes, texts) if texts and kind == "page" else "".join(texts)
        text = text.translate(_LOOK_ALIKES)
        print(json.dumps({"text": text, "digits": re.findall(r"\d", text)}))


def _lines_as_pictures(data, folder):
    folder.mkdir()
    for number, row in enumerate(
        (data / "drawings" / "lines-test.jsonl").read_text("utf-8").splitlines()
    ):
        fields = json.loads(row)
        points = np.concatenate(fields["strokes"])
        scale = _HEIGHT / np.ptp(points[:, 1])
        picture = Image.new(
            "L", (np.ptp(points, axis=0) * scale + 2 * _MARGIN).astype(int).tolist(), 255
        )
        draw = ImageDraw.Draw(picture)
        for stroke in fields["strokes"]:
            path = list(map(tuple, ((stroke - points.min(axis=0)) * scale + _MARGIN).tolist()))
            draw.line(path, 0, _PEN, "curve")
            for end in (path[0], path[-1]):
                draw.circle(end, _PEN / 2, 0)
        picture.save(folder / f"{number}.png")
        yield folder / f"{number}.png", fields["label"]


def report(data, scratch):
    if not find_spec("rapidocr"):
        print('PP-OCRv6 is not installed: pip install -e ".[benchmark-ocr]"')
        return

    def line_wrong(label, answer):
        return answer["text"].replace(" ", "") != label.replace(" ", "")

    header("Set", "Wrong", "Time", "PP-OCRv6, wrong", "PP-OCRv6, time")
    lines = list(_lines_as_pictures(data, scratch / "lines"))
    for name, kind, cases, score in (
        ("`lines-test`, as pictures", "line", lines, line_wrong),
        ("`sums`", "page", labelled(data / "sums"), rows_missed),
        ("`pages`", "page", labelled(data / "pages"), rows_missed),
        ("`cheques`, the even rows", "line", labelled(data / "cheques")[::2], digits_wrong),
    ):
        files, labels = zip(*cases, strict=True)
        cells = []
        for outcome in (run_command("predict", *files, "--json"), run_module("ocr", kind, *files)):
            answers = map(json.loads, outcome.output.splitlines())
            wrong = np.mean([score(*case) for case in zip(labels, answers, strict=True)])
            cells += [f"{wrong:.1%}", f"{outcome.seconds:.1f} s"]
        line(name, *cells)


if __name__ == "__main__":
    read(sys.argv[1], sys.argv[2:])
