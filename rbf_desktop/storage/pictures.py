"""Picture files and documents, their pages, and folders of them."""

import re
import struct
import warnings
from collections.abc import Iterator
from io import BufferedReader
from os import PathLike
from pathlib import Path

import numpy as np
import pi_heif
from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError
from PIL.TiffImagePlugin import TiffImageFile

from rbf_desktop import limits
from rbf_desktop.errors import RBFError
from rbf_desktop.ink.image import gray_levels
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.storage.files import as_path, file_errors
from rbf_desktop.storage.names import PICTURE_SUFFIXES, is_system_file

# Pillow's other formats are rare, and some of them start external programs.
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "PPM", "TIFF", "WEBP", "AVIF", "HEIF")
_DAMAGE = (
    OSError,
    EOFError,
    SyntaxError,
    ValueError,
    TypeError,
    LookupError,
    RuntimeError,
    struct.error,
)
_PDF_START = re.compile(rb"(\xef\xbb\xbf)?\s*%PDF-")
_SUBFILE_TYPE, _THUMBNAIL_OR_MASK = 254, 0b101  # TIFF's tag, and its bits

PictureSource = str | PathLike[str] | Image.Image | Array

pi_heif.register_heif_opener()

# Ours is the limit that counts, and it gives a clearer message.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def count_pages(source: PictureSource) -> int:
    """A PDF or TIFF file may have several. The frames of an animation are no pages."""
    if isinstance(source, Image.Image | np.ndarray):
        return 1
    path = as_path(source)
    with file_errors(path), path.open("rb") as file:
        if _is_pdf(file):
            from rbf_desktop.storage import pdf  # slow to import

            count = pdf.count_pages(path)
        else:
            count = len(_page_frames(_identified(file)))
        if count > limits.PAGES:
            raise RBFError(f"too many pages: the limit is {limits.PAGES:,}")
        return count


def open_picture(source: PictureSource, page: int = 0) -> Image.Image:
    """One page, decoded, and turned as its EXIF data says."""
    if isinstance(source, Image.Image | np.ndarray):
        with file_errors("the picture"):
            return _decoded(source if isinstance(source, Image.Image) else _from_array(source))
    path = as_path(source)
    with file_errors(path), path.open("rb") as file:
        if _is_pdf(file):
            from rbf_desktop.storage import pdf

            return pdf.render_page(path, page)
        picture = _identified(file)
        frames = _page_frames(picture, page + 1)
        if page >= len(frames):
            raise RBFError(f"it no longer has a page {page + 1}")
        picture.seek(frames[page])
        return _decoded(picture)


def open_pages(source: PictureSource) -> Iterator[Image.Image]:
    return (open_picture(source, page) for page in range(count_pages(source)))


def _is_pdf(file: BufferedReader) -> bool:
    return _PDF_START.match(file.peek()) is not None


def _identified(file: BufferedReader) -> Image.Image:
    try:
        return Image.open(file, formats=_FORMATS)
    except UnidentifiedImageError as error:
        raise RBFError(f"this is not a picture in {', '.join(_FORMATS)} or PDF format") from error
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise RBFError(f"too many pixels: the limit is {limits.PICTURE_PIXELS:,}") from error
    except (ValueError, OverflowError, RuntimeError) as error:
        raise RBFError(f"the picture is damaged ({error})") from error


def _page_frames(picture: Image.Image, most: int = limits.PAGES + 1) -> list[int]:
    if not isinstance(picture, TiffImageFile):
        return [picture.tell()]
    frames: list[int] = []
    try:
        for index, frame in enumerate(ImageSequence.Iterator(picture)):
            if not frame.getexif().get(_SUBFILE_TYPE, 0) & _THUMBNAIL_OR_MASK:
                frames.append(index)
            if len(frames) == most or index > 4 * limits.PAGES:
                break
    except _DAMAGE as error:
        raise RBFError(f"page {len(frames) + 1} is damaged or cut off ({error})") from error
    return frames or [0]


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
    except _DAMAGE as error:
        raise RBFError(f"the picture is damaged or cut off ({error})") from error


def pictures_in(folder: Path, suffixes: tuple[str, ...] = PICTURE_SUFFIXES) -> list[Path]:
    """Every picture in the folder and below it, with 2.png before 10.png."""

    def natural(path: Path) -> list[str]:
        return [part.zfill(20) for part in re.split(r"(\d+)", path.name.lower())]

    found = []
    with file_errors(folder):
        for path in sorted(folder.iterdir(), key=natural):
            if is_system_file(path):
                continue
            if path.is_dir():
                found += [] if path.is_symlink() else pictures_in(path, suffixes)
            elif path.suffix.lower() in suffixes:
                found.append(path)
    return found
