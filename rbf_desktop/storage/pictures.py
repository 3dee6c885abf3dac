"""Picture files, and folders of them."""

import re
import struct
import warnings
from os import PathLike
from pathlib import Path

from PIL import Image, ImageOps, UnidentifiedImageError

from rbf_desktop import limits
from rbf_desktop.errors import RBFError
from rbf_desktop.storage.files import file_errors
from rbf_desktop.storage.names import PICTURE_SUFFIXES, is_system_file

# Pillow's other formats are rare, and some of them start external programs.
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "PPM", "TIFF", "WEBP", "AVIF")

# Ours is the limit that counts, and it gives a clearer message.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def open_picture(source: str | PathLike[str] | Image.Image) -> Image.Image:
    """The decoded picture, turned as its EXIF data says."""
    if isinstance(source, Image.Image):
        with file_errors("the picture"):
            return _decoded(source)
    with file_errors(Path(source)), Path(source).open("rb") as file:
        try:
            picture = Image.open(file, formats=_FORMATS)
        except UnidentifiedImageError as error:
            raise RBFError(f"this is not a picture in {', '.join(_FORMATS)} format") from error
        except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
            raise RBFError(f"too many pixels: the limit is {limits.PICTURE_PIXELS:,}") from error
        except (ValueError, OverflowError, RuntimeError) as error:
            raise RBFError(f"the picture is damaged ({error})") from error
        return _decoded(picture)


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
