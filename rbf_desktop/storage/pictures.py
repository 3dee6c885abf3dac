"""Picture files, and folders of them."""

import re
import struct
import warnings
from os import PathLike
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from rbf_desktop import limits
from rbf_desktop.errors import RBFError
from rbf_desktop.ink.image import gray_levels
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.storage.files import as_path, file_errors
from rbf_desktop.storage.names import PICTURE_SUFFIXES, is_system_file

# Pillow's other formats are rare, and some of them start external programs.
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "PPM", "TIFF", "WEBP", "AVIF")

# Ours is the limit that counts, and it gives a clearer message.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def open_picture(source: str | PathLike[str] | Image.Image | Array) -> Image.Image:
    """The decoded picture, turned as its EXIF data says."""
    if isinstance(source, Image.Image | np.ndarray):
        with file_errors("the picture"):
            return _decoded(source if isinstance(source, Image.Image) else _from_array(source))
    path = as_path(source)
    with file_errors(path), path.open("rb") as file:
        try:
            picture = Image.open(file, formats=_FORMATS)
        except UnidentifiedImageError as error:
            raise RBFError(f"this is not a picture in {', '.join(_FORMATS)} format") from error
        except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
            raise RBFError(f"too many pixels: the limit is {limits.PICTURE_PIXELS:,}") from error
        except (ValueError, OverflowError, RuntimeError) as error:
            raise RBFError(f"the picture is damaged ({error})") from error
        return _decoded(picture)


def _from_array(values: Array) -> Image.Image:
    if values.ndim == 3 and values.shape[2] == 1:
        values = values[..., 0]
    if not values.size or not (values.ndim == 2 or values.shape[2:] in ((2,), (3,), (4,))):
        raise RBFError(
            f"an array of shape {values.shape} is not rows of gray levels or of RGB or RGBA colors"
        )
    limits.check(values.shape[0] * values.shape[1], limits.PICTURE_PIXELS, "pixels")
    return Image.fromarray(np.ascontiguousarray(gray_levels(values)))


def _decoded(picture: Image.Image) -> Image.Image:
    limits.check(picture.width * picture.height, limits.PICTURE_PIXELS, "pixels")
    if not picture.width * picture.height:
        raise RBFError("the picture has no pixels")
    try:
        picture.load()
        upright = picture.getexif().get(0x0112, 1) == 1  # spares a copy of a large photo
        return picture if upright else ImageOps.exif_transpose(picture)
    except (OSError, SyntaxError, ValueError, TypeError, RuntimeError, struct.error) as error:
        raise RBFError(f"the picture is damaged or cut off ({error})") from error


def pictures_in(folder: Path) -> list[Path]:
    """Every picture in the folder and below it, with 2.png before 10.png."""

    def natural(path: Path) -> list[str]:
        return [part.zfill(20) for part in re.split(r"(\d+)", path.name.lower())]

    found = []
    with file_errors(folder):
        for path in sorted(folder.iterdir(), key=natural):
            if is_system_file(path):
                continue
            if path.is_dir():
                found += [] if path.is_symlink() else pictures_in(path)
            elif path.suffix.lower() in PICTURE_SUFFIXES:
                found.append(path)
    return found
