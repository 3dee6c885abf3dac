import cv2
import numpy as np
import pytest

from rbf_desktop.ink.pictures.appendages import without_appendages
from rbf_desktop.ink.pictures.patches import cropped, merged
from tests.writing import coverage, paint


def with_joined_point(text, neck):
    """A point after the first digit, which ink of the strength `neck` joins to it."""
    ink = coverage(text, size=50, pen=5, gap=45).copy()
    right = 25 + int(np.flatnonzero(ink[:, 25:].max(axis=0) > 0)[0])
    right += int((ink[:, right:].max(axis=0) == 0).argmax())
    thread = cv2.line(np.zeros_like(ink), (right - 12, 77), (right + 6, 78), neck, 3)
    return np.maximum(ink, cv2.circle(thread, (right + 6, 78), 4, 1.0, -1))


def test_the_parts_add_up_to_the_patch():
    patch = cropped((with_joined_point("8", 0.5) * 255).astype(np.uint8))
    body, ((point, neck),) = without_appendages(patch)
    assert (point.box.right, point.extent < 14, neck < 0.7) == (patch.box.right, True, True)
    assert np.array_equal(merged([body, point]).ink, patch.ink)


@pytest.mark.parametrize("digit", "0123456789")
def test_an_even_stroke_has_none(digit):
    patch = cropped((coverage(digit, size=50, pen=5) * 255).astype(np.uint8))
    assert without_appendages(patch) == (patch, [])


@pytest.mark.parametrize("text", ["85", "36", "08"])
def test_a_point_that_hangs_on_to_its_digit_is_read(builtin, text):
    assert builtin.read_picture(paint(with_joined_point(text, 0.55))).text == ".".join(text)
