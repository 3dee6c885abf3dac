import numpy as np
import pytest
from PIL import Image, ImageDraw
from sklearn.datasets import load_digits

from rbf_desktop.analysis.evaluation import evaluate
from rbf_desktop.ink.symbols import DIGITS
from rbf_desktop.runtime.progress import drain
from rbf_desktop.storage.datasets.stacks import frame_stack
from tests import writing
from tests.writing import CONDITIONS, coverage, paint, ruled, shadow

NOTHING = np.zeros((300, 400), np.float32)
BLANKS = {
    "white": lambda: paint(NOTHING),
    "noisy": lambda: paint(NOTHING, noise=20),
    "JPEG": lambda: writing.saved(paint(NOTHING, noise=6), "JPEG", quality=20),
    "soft shadow": lambda: paint(NOTHING, light=shadow(NOTHING), noise=3),
    "sharp shadow": lambda: paint(NOTHING, light=shadow(NOTHING, True), noise=3),
    "specks": lambda: paint(writing.specks(NOTHING, 150)),
    "ruled": lambda: ruled(NOTHING, 40, (100, 100, 200)),
    "squared": lambda: ruled(NOTHING, 30, (100, 100, 100), True, 0.05),
    "clear": lambda: writing.transparent(NOTHING, "black"),
    "on a desk": lambda: writing.on_desk(NOTHING),
    "in a frame": lambda: writing.in_frame(NOTHING),
    "one pixel": lambda: Image.new("L", (1, 1)),
    "28×28": lambda: Image.new("L", (28, 28)),
    "a sliver": lambda: Image.new("L", (3, 900)),
}


@pytest.mark.parametrize("condition", CONDITIONS)
def test_pictures_need_no_settings(builtin, condition):
    texts = ["0", "1", "4", "7", "8", "2027", "369\n705"]
    assert [builtin.read_picture(CONDITIONS[condition](text)).text for text in texts] == texts


@pytest.mark.parametrize("kind", BLANKS)
def test_blank_pictures_have_no_digits(builtin, kind):
    reading = builtin.read_picture(BLANKS[kind]())
    assert (reading.text, reading.digits, reading.sure) == ("", [], False)


def test_small_digit_in_the_corner_of_a_large_photo(builtin):
    ink = coverage("5", 60, 4, page=(4000, 3000), at=(3850, 2820))
    (digit,) = builtin.read_picture(paint(ink, light=shadow(ink), noise=5)).digits
    assert digit.digit == 5
    assert digit.box == pytest.approx((3848, 2818, 3888, 2882), abs=5)


def test_a_page_of_rows_reads_in_order(builtin):
    text = "\n".join("".join(map(str, np.roll(range(10), row))) for row in range(8))
    assert builtin.read_picture(paint(coverage(text, size=50, pen=4))).text == text


@pytest.mark.parametrize("invert", [False, True])
def test_mnist_is_left_as_it_is(mnist, invert):
    images = mnist.images[:5000]
    assert np.array_equal(drain(frame_stack(~images if invert else images.copy(), DIGITS)), images)


@pytest.mark.parametrize("side", [20, 28, 100])
def test_stacks_of_any_size_and_polarity(builtin, digits, side):
    pictures = [Image.fromarray(~image).crop((2, 2, 27, 27)) for image in digits.images[:150]]
    stack = np.array([p.resize((side, side), Image.Resampling.BICUBIC) for p in pictures])
    answers = builtin.outputs(drain(frame_stack(stack, DIGITS))).argmax(axis=1)
    assert (answers == digits.labels[:150]).mean() > 0.97


def test_random_pixels_never_crash(builtin):
    rng = np.random.default_rng(0)
    for _ in range(150):
        coarse = rng.random(rng.integers(1, 25, 2)) < rng.random()
        picture = Image.fromarray(coarse).resize(rng.integers(1, 150, 2).tolist())
        digits = builtin.read_picture(picture).digits
        assert all(np.isfinite(digit.outputs).all() for digit in digits)


def test_scikit_learns_coarse_digits(builtin, tmp_path):
    coarse = load_digits()
    np.savez(tmp_path / "d.npz", images=coarse.images, labels=coarse.target)
    np.savetxt(tmp_path / "d.csv", np.column_stack([coarse.data, coarse.target]), "%d", ",")
    for name in ("d.npz", "d.csv"):
        result = drain(evaluate(builtin, [tmp_path / name]))
        assert result.errors < 0.06 * result.count


def test_a_stored_image_with_ink_never_turns_blank():
    rng = np.random.default_rng(0)
    for _ in range(150):
        image = np.full(rng.integers(2, 70, 2), 100, np.uint8)
        top, left = rng.integers(image.shape)
        height, width = rng.integers(1, image.shape)
        image[top : top + height, left : left + width] = rng.choice([0, 97, 101, 255])
        assert drain(frame_stack(image[None], DIGITS)).any()


@pytest.mark.parametrize("name", ["blurred", "specks, faint ink", "sharp shadow", "soft shadow"])
def test_a_point_is_never_lost_from_a_sure_reading(builtin, name):
    reading = builtin.read_picture(CONDITIONS[name]("-3.14"))
    assert reading.text == "-3.14" or not reading.sure


def test_images_a_little_off_mnists_framing_are_framed_again(builtin, digits):
    framed = drain(frame_stack(np.roll(digits.images, (2, -1), axis=(1, 2)), DIGITS))
    assert (builtin.outputs(framed)[:, :10].argmax(axis=1) == digits.labels).mean() > 0.99


def test_a_far_speck_leaves_a_stored_digit_as_it_is_and_a_loose_bar_stays():
    clean = np.zeros((1, 28, 28), np.uint8)
    clean[0, 12:26, 8:12] = clean[0, 22:26, 8:18] = 255
    specked, barred = clean.copy(), clean.copy()
    specked[0, 0, 25:27] = 255
    barred[0, 6:8, 8:18] = 255
    framed = drain(frame_stack(np.concatenate([clean, specked, barred]), DIGITS))
    assert np.array_equal(framed[0], framed[1])
    assert not np.array_equal(framed[0], framed[2])


@pytest.mark.parametrize("bar", [[(40, 92), (125, 76)], [(40, 78), (85, 93), (125, 76)]])
def test_a_minus_that_slopes_or_sags_is_one_sign(builtin, bar):
    picture = Image.new("L", (300, 160), 255)
    for stroke in (bar, [(165, 40), (220, 40), (185, 125)]):
        ImageDraw.Draw(picture).line(stroke, 0, 5, "curve")
    assert builtin.read_picture(picture).text.replace(" ", "") == "-7"
