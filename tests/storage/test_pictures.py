from pathlib import Path

import numpy as np
import pytest
from PIL import Image, TiffImagePlugin

from rbf_desktop import RBFError, limits
from rbf_desktop.storage.pictures import count_pages, open_pages, open_picture
from tests.paper import save_pages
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


@pytest.mark.parametrize("name", ["scan.pdf", "scan.TIFF"])
def test_every_page_is_read(builtin, tmp_path, name):
    path = save_pages(tmp_path / name, "42", "7", "385")
    assert [page.text for page in builtin.read_pages(path)] == ["42", "7", "385"]
    assert builtin.read_picture(path.rename(tmp_path / "no suffix")).text == "42\n7\n385"


def test_frames_and_thumbnails_are_no_pages(tmp_path):
    assert count_pages(save_pages(tmp_path / "a.gif", "4", "7")) == 1
    with TiffImagePlugin.AppendingTiffWriter(tmp_path / "a.tif", True) as file:
        for side, kind in ((10, 1), (90, 0)):
            Image.new("L", (side, side)).save(file, "TIFF", tiffinfo={254: kind})
            file.newFrame()
    assert [page.size for page in open_pages(tmp_path / "a.tif")] == [(90, 90)]


@pytest.mark.parametrize("name", ["scan.pdf", "scan.tif"])
def test_too_many_pages_and_cut_files_are_refused(tmp_path, monkeypatch, name):
    path = save_pages(tmp_path / name, "4", "7", "8")
    monkeypatch.setattr(limits, "PAGES", 2)
    with pytest.raises(RBFError, match="too many pages: the limit is 2"):
        count_pages(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(RBFError, match="cut off"):
        list(open_pages(path))


def test_heic_opens(builtin):
    assert builtin.read_picture(Path(__file__).parents[1] / "fixtures" / "2027.heic").text == "2027"
