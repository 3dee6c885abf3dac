"""python -m tools.make_glyphs   Makes resources/glyphs.npz: printed symbols as 28×28 images."""

import numpy as np
from PIL.ImageFont import FreeTypeFont

from rbf_desktop import resources
from rbf_desktop.ink.image import SMALLEST_FULL_SIZE
from rbf_desktop.ink.pages.page import SMALLEST_PRINT, Scan
from rbf_desktop.ink.pages.paper import Strength
from rbf_desktop.ink.pages.sifting import sift
from rbf_desktop.ink.pages.sizes import measure_writing
from rbf_desktop.ink.pictures.frame import crop, frame
from rbf_desktop.ink.pictures.patches import merged
from rbf_desktop.ink.symbols import DIGITS, SIGNS, UNKNOWN
from rbf_desktop.runtime.arrays import Array
from tools import fonts

_LETTERS = "AEFHKLMNPRTUVWYadefhkmnpruvwy%#&"  # those that resemble no symbol
_BESIDE_NUMBERS = "$$$€£%%B"  # each is one stroke from a digit, so it needs more examples
_ON_A_SCREEN = (12, 24)  # pixels of the font
_SIZES = (14, 20, 30, 56, 24, 36)
_BLUR = 0.085  # of the size, at most: a photo may be out of focus
_HEAVY_BLUR = (0.05, 0.115)
_CLOSING = "0356689888"  # a blur closes their gaps, until they look alike
_EDGE = (0.3, 0.5)  # of the ink's strength, below which a picture's ink is cut off


def _glyph(character: str, name: str, size: int, rng: np.random.Generator) -> Array:
    face = fonts.font(name, size)
    blur = rng.uniform(0, _BLUR if character in DIGITS and size > 14 else _BLUR / 2.5)
    ink = fonts.printed(character, face, blur * size)
    least = SMALLEST_FULL_SIZE * fonts.digit_height(face)
    return frame(crop(ink * (ink > rng.uniform(*_EDGE) * ink.max())), least)


def _out_of_focus(digit: str, name: str, rng: np.random.Generator) -> Array:
    """As the stages of a page find it, which sharpen such ink."""
    size = int(rng.integers(22, 34))
    ink = fonts.printed(digit, fonts.font(name, size), rng.uniform(*_HEAVY_BLUR) * size)
    ink = np.minimum(ink, rng.uniform(0.7, 1) * ink.max())  # a camera's contrast clips it
    grainy = (ink * (150 / ink.max()) + rng.normal(0, 3, ink.shape)).clip(0).astype(np.uint8)
    strength = Strength(grainy, 12)
    writing = measure_writing(strength)
    patches = sift(strength, writing).writing if writing else []
    return frame(merged(patches).ink) if patches else _out_of_focus(digit, name, rng)


def _on_a_screen(character: str, face: FreeTypeFont, rng: np.random.Generator) -> Array:
    """Small print is enlarged before it is read."""
    ink = fonts.printed(character, face, float(rng.choice([0, 0, 0.4])))
    if fonts.digit_height(face) < SMALLEST_PRINT:
        ink = Scan(Strength(ink, 0), np.eye(3)).doubled().strength.levels
    return frame(crop(ink * (ink > rng.uniform(*_EDGE) * ink.max())))


def main() -> None:
    rng = np.random.default_rng(0)
    orders = [(d, name, size) for name in fonts.LEARNED for d in DIGITS for size in _SIZES]
    orders += [(s, name, size) for name in fonts.LEARNED for s in SIGNS for size in _SIZES[:3:2]]
    orders += [
        (letter, name, int(rng.choice(_SIZES[1:])))
        for name in (*fonts.LEARNED, *fonts.SCRIPTS, *fonts.SCRIPTS)
        for letter in _LETTERS
    ]
    orders += [(s, name, int(rng.choice(_SIZES))) for name in fonts.LEARNED for s in "$€£"]
    small = [
        (character, fonts.font(name, int(rng.integers(*_ON_A_SCREEN))))
        for name in fonts.LEARNED
        for character in (*DIGITS * 2, *_BESIDE_NUMBERS)
    ]
    blurred = [(digit, name) for name in fonts.LEARNED for digit in (*DIGITS, *_CLOSING * 2)]
    images = np.array(
        [
            *(_glyph(*order, rng) for order in orders),
            *(_out_of_focus(*order, rng) for order in blurred),
            *(_on_a_screen(*order, rng) for order in small),
        ]
    )
    characters = (character for character, *_ in (*orders, *blurred, *small))
    symbols = [name if name in (*DIGITS, *SIGNS) else UNKNOWN for name in characters]
    # Sixteen gray levels read the same, and pack to half the size.
    levels = (images / 17 + 0.5).astype(np.uint8) * 17
    np.savez_compressed(resources.GLYPHS, images=levels, symbols=symbols)


if __name__ == "__main__":
    main()
