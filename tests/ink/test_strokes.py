import numpy as np
import pytest

from rbf_desktop import RBFError
from rbf_desktop.engine.progress import drain
from rbf_desktop.ink.render import BOX, PEN, render
from rbf_desktop.ink.rows import Box, find_rows
from rbf_desktop.ink.strokes import as_strokes, erase, trace
from rbf_desktop.ink.synthetic import draw_samples
from rbf_desktop.ink.templates import templates
from tests.writing import write


@pytest.mark.parametrize("seed", range(5))
def test_renderer_against_exact_distances(seed):
    stroke = np.random.default_rng(seed).random((4, 2))
    fitted = stroke * (BOX - PEN) / np.ptp(stroke, axis=0).max()
    along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(fitted, axis=0), axis=1))]
    dense = np.column_stack([np.interp(np.linspace(0, along[-1], 999), along, v) for v in fitted.T])
    dense += np.clip(14 - dense.mean(axis=0), 2 - dense.min(axis=0), 25 - dense.max(axis=0))
    pixels = np.indices((28, 28))[::-1].reshape(2, -1).T
    distances = np.linalg.norm(pixels[:, None] - dense, axis=2).min(axis=1).reshape(28, 28)
    expected = (PEN / 2 + 0.5 - distances).clip(0, 1)
    difference = np.abs(render([[stroke]])[0] / 255 - expected)
    assert difference.max() < 0.4
    assert difference.mean() < 0.015


def test_rendering_ignores_size_place_order_direction_and_company():
    strokes = write("4")
    moved = [stroke[::-1] * 0.003 - 77 for stroke in strokes[::-1]]
    images = render([strokes, write("8"), moved]).astype(int)
    assert np.abs(images[0] - images[2]).max() <= 1
    assert np.abs(images[0] - render([strokes])[0]).max() <= 1


@pytest.mark.parametrize(
    "strokes", [5, [[1, 2]], [[[1, 2, 3]]], [[[1, 2], [3]]], [[["a", 1]]], [[[np.nan, 1]]], "12"]
)
def test_malformed_strokes_are_refused(strokes):
    with pytest.raises(RBFError, match="stroke"):
        as_strokes(strokes)


def test_too_many_points_are_refused():
    with pytest.raises(RBFError, match="limit is 200,000"):
        as_strokes([np.zeros((200_001, 2))])


def test_eraser_cuts_between_distant_points_and_spares_the_rest():
    line, other = as_strokes([[[0, 0], [100, 0]], [[0, 90], [100, 90]]])
    left, right, same = erase((line, other), np.array([50, -30]), np.array([50, 30]), 10)
    assert 35 < left[-1, 0] < 40
    assert 60 < right[0, 0] < 65
    assert same is other


def test_a_traced_image_reads_like_the_image(builtin, digits):
    texts = [builtin.read_strokes(trace(image)).text for image in digits.images[:40]]
    assert np.mean(np.array(texts) == digits.labels[:40].astype(str)) >= 0.9


def test_rows_may_climb():
    boxes = [
        Box(70 * i, top - 22 * i, 70 * i + 50, top - 22 * i + 100)
        for top in (0, 150)
        for i in range(8)
    ]
    assert [sorted(row) for row in find_rows(boxes)] == [list(range(8)), list(range(8, 16))]


def test_every_template_reads_as_its_digit(builtin):
    for template in templates():
        points = template.curve @ template.shapes.mean(axis=0)
        strokes = np.split(points, np.cumsum(template.stroke_sizes)[:-1])
        assert builtin.read_strokes(strokes).text == str(template.digit), template.name


def test_drawn_samples_are_seeded_and_cover_every_class():
    first, again = (drain(draw_samples(1000, 200, np.random.default_rng(3))) for _ in range(2))
    assert np.array_equal(first[0], again[0])
    assert set(first[1].tolist()) == set(range(-1, 10))
    assert first[0].any(axis=(1, 2)).all()
