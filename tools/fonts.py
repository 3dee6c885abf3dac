"""Fonts from Debian's packages, by their file names."""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from rbf_desktop.runtime.arrays import Array

# The network learns from these. resources/CREDITS.md names their makers and licences.
LEARNED = """
LiberationSans-Regular LiberationSans-Bold LiberationSans-Italic LiberationSerif-Regular
LiberationSerif-Bold LiberationSerif-Italic LiberationMono-Regular LiberationMono-Bold
Carlito-Regular Carlito-Bold Caladea-Regular Caladea-BoldItalic Roboto-Regular Roboto-Light
Roboto-Black RobotoCondensed-Bold RobotoSlab-Regular RobotoSlab-Bold OpenSans-Regular
OpenSans-Italic OpenSans-CondLight Lato-Regular cmunrm cmunbx cmunti cmuntt cmunss Inconsolata
ComicNeue-Regular ComicNeue-Bold FiraCode-Regular LeagueSpartan-Medium Quicksand-Regular
CharisSIL-Regular Andika-Regular Inter-Regular Inter-Bold JetBrainsMono-Regular
""".split()
SCRIPTS = [
    "Humor-Sans",
    "Breip",
    "DancingScript-Regular",
    "Kristi",
    "KaushanScript-Regular",
]  # for letters only
# The lattice's weights are fitted with these too, which the network has not seen.
FITTED = """
PTS55F PTF55F PTM55F PTS75F Cabin-Regular Karla-Regular OldStandard-Regular Hack-Regular
""".split()
# Only the benchmark uses these.
UNSEEN = """
DejaVuSans DejaVuSans-Bold DejaVuSerif DejaVuSansMono FreeSerif FreeSans FreeMono C059-Roman
P052-Roman URWBookman-Light URWGothic-Book NimbusSansNarrow-Regular B612-Regular Cantarell-Regular
OCRB
""".split()


@cache
def _files() -> dict[str, Path]:
    return {file.stem: file for file in sorted(Path("/usr/share/fonts").rglob("*.[ot]tf"))}


@cache
def font(name: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_files()[name], size)


def digit_height(face: ImageFont.FreeTypeFont) -> float:
    _, top, _, bottom = face.getbbox("8")
    return bottom - top


def printed(text: str, face: ImageFont.FreeTypeFont, blur: float = 0.0) -> Array:
    """The ink of the text, from 0 to 255, with a margin."""
    margin = int(face.size // 2)
    picture = Image.new("L", (int(face.getlength(text)) + 2 * margin, 5 * margin))
    ImageDraw.Draw(picture).text((margin, 3 * margin), text, 255, face, anchor="ls")
    return np.asarray(picture.filter(ImageFilter.GaussianBlur(blur)))
