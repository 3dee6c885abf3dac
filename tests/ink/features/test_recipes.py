import numpy as np
import pytest
from scipy import ndimage

from rbf_desktop.ink.features.normalize import normalize
from rbf_desktop.ink.features.recipes import DIRECTIONS_FINE, RECIPES, edge_directions


def test_directions_against_trigonometry(digits):
    digit = normalize(digits.images[:1], DIRECTIONS_FINE.size)[..., 0]
    gy, gx = (ndimage.sobel(digit, axis)[1:-1, 1:-1] for axis in (0, 1))
    offsets = np.arctan2(gy, gx) - np.arange(8)[:, None, None] * np.pi / 4
    apart = np.abs((offsets + np.pi) % (2 * np.pi) - np.pi)
    expected = np.hypot(gx, gy) * np.sin((np.pi / 4 - apart).clip(0)) / np.sin(np.pi / 4)
    np.testing.assert_allclose(edge_directions(digits.images[0]), expected, atol=0.01)


def test_normalizing_centers_and_straightens(digits):
    normal = normalize(digits.images[:50], 24)
    y, x = np.indices(normal.shape[:2])[..., None] - 12.5
    mass = normal / normal.sum(axis=(0, 1))
    assert np.abs((mass * x).sum(axis=(0, 1))).mean() < 0.2
    assert np.abs((mass * x * y).sum(axis=(0, 1))).mean() < 1


@pytest.mark.parametrize("recipe", RECIPES.values(), ids=RECIPES)
def test_features_do_not_depend_on_the_batch(recipe, digits):
    together = recipe(digits.images[:200])
    assert together.shape == (200, recipe.length)
    np.testing.assert_allclose(together[150], recipe(digits.images[150:151])[0], atol=2e-3)


@pytest.mark.parametrize("recipe", RECIPES.values(), ids=RECIPES)
def test_odd_images_give_finite_features(recipe):
    images = np.zeros((5, 28, 28), np.uint8)
    images[1], images[2, 0, 0], images[3, 27], images[4] = 255, 1, 255, np.eye(28) * 255
    assert np.isfinite(recipe(images)).all()
