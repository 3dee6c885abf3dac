import numpy as np
import pytest
from scipy import ndimage

from rbf_desktop.ink.pictures.morphology import valleys


@pytest.mark.parametrize("size", [3, 5, 13])
def test_valleys_against_scipy(size):
    image = np.random.default_rng(size).integers(256, size=(30, 41), dtype=np.uint8)
    assert np.array_equal(valleys(image, size), ndimage.black_tophat(image, size))
