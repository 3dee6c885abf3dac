import numpy as np
import pytest

from rbf_desktop import RBFError
from rbf_desktop.ink.image import BOX, PEN
from rbf_desktop.ink.strokes.eraser import erase
from rbf_desktop.ink.strokes.points import as_strokes
from rbf_desktop.ink.strokes.render import render
from rbf_desktop.ink.strokes.tracing import trace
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
