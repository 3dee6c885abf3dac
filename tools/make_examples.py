"""python -m tools.make_examples   Makes the first screen's drawing and page, from the templates."""

import json

import cv2
import numpy as np
from PIL import Image

from rbf_desktop import resources
from rbf_desktop.training.synthetic.templates import templates

_SUM = "12.5+7="
_TABLE = [
    ["1", "20.4", "0.52"],
    ["2", "23.9", "1.07"],
    ["3", "27.5", "1.68"],
    ["4", "31.2", "2.15"],
    ["5", "34.8", "2.70"],
    ["6", "38.6", "3.26"],
]
_STYLES = {"1": "upstroke", "7": "crossed", "9": "curled"}  # the others take their first
_CELL, _MARGIN, _HEIGHT = np.array([230, 92]), 80, 44


def written(text: str, rng: np.random.Generator) -> list[np.ndarray]:
    """Strokes, with digits 1 high."""
    library = [*templates(resources.STYLES), *templates(resources.SIGNS)]
    strokes, left = [], 0.0
    for symbol in text:
        style = next(
            t for t in library if t.symbol == symbol and _STYLES.get(symbol, t.name) == t.name
        )
        size = np.ptp(style.shapes[0], axis=0).max()
        points = style.curve @ (
            style.shapes[0] + size * rng.normal(0, 0.012, style.shapes[0].shape)
        )
        points[:, 0] -= 0.08 * points[:, 1]
        points += [left - points[:, 0].min(), rng.normal(0, 0.025)]
        strokes += np.split(points, np.cumsum(style.stroke_sizes)[:-1])
        left = points[:, 0].max() + 0.24
    return strokes


def page(rng: np.random.Generator) -> Image.Image:
    """A ruled table on a sheet, photographed on a desk."""
    counts = np.array([len(_TABLE[0]), len(_TABLE)])
    size = _CELL * counts + 2 * _MARGIN
    sheet = np.full((size[1], size[0], 3), (248, 246, 238), np.uint8)
    for row, texts in enumerate(_TABLE):
        for column, text in enumerate(texts):
            corner = _MARGIN + _CELL * [column, row]
            cv2.rectangle(sheet, corner.tolist(), (corner + _CELL).tolist(), (120, 125, 135), 2)
            start = corner + np.array([45, 22]) + rng.uniform(-5, 5, 2)
            paths = [((s * _HEIGHT + start) * 16).astype(np.int32) for s in written(text, rng)]
            cv2.polylines(sheet, paths, False, (30, 45, 120), 3, cv2.LINE_AA, 4)
    lit = (sheet * np.linspace(1, 0.86, size[0])[:, None]).astype(np.uint8)
    corners = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]] * size)
    placed = np.float32(corners + np.array([[85, 50], [40, 75], [85, 60], [45, 75]]))
    matrix = cv2.getPerspectiveTransform(corners, placed)
    desk = cv2.warpPerspective(lit, matrix, (size + 130).tolist(), borderValue=(122, 92, 66))
    return Image.fromarray(desk)


def main() -> None:
    rng = np.random.default_rng(0)
    strokes = [(100 * stroke).round(1).tolist() for stroke in written(_SUM, rng)]
    fields = json.dumps({"label": _SUM, "strokes": strokes})
    resources.EXAMPLE_DRAWING.write_text(fields + "\n", "utf-8")
    page(rng).save(resources.EXAMPLE_PAGE, quality=85)


if __name__ == "__main__":
    main()
