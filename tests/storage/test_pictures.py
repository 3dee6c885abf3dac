import numpy as np
import pytest
from PIL import Image

from rbf_desktop import RBFError
from rbf_desktop.storage.pictures import open_picture
from tests.writing import coverage, paint


def test_bad_pictures(tmp_path):
    path = tmp_path / "p.png"
    paint(coverage("7")).save(path)
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(RBFError, match=r"p\.png: .*cut off"):
        open_picture(path)
    for side in (12_000, 60_000):
        path.write_bytes(b"P5 %d %d 255 " % (side, side))
        with pytest.raises(RBFError, match="too many pixels"):
            open_picture(path)
    with pytest.raises(RBFError, match="no pixels"):
        open_picture(Image.new("L", (0, 0)))


@pytest.mark.parametrize("shape", [(5,), (0, 3), (3, 40, 40), (2, 9, 9, 3)])
def test_an_array_that_is_no_picture_is_refused(shape):
    with pytest.raises(RBFError, match="an array of shape"):
        open_picture(np.zeros(shape))
