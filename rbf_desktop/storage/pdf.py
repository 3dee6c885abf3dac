"""The pages of a PDF, as pictures."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import pypdfium2
from PIL.Image import Image

from rbf_desktop.errors import RBFError

_SCALE = 200 / 72  # dots per inch, over points per inch
_FEWEST_PIXELS, _MOST_PIXELS = 250_000, 16_000_000
_PDFIUM = threading.Lock()  # it is not safe in threads, even for different documents


@contextmanager
def _document(path: Path) -> Iterator[Any]:
    with _PDFIUM, path.open("rb") as file:
        try:
            with closing(pypdfium2.PdfDocument(file)) as document:
                document.init_forms()  # or what was typed into a form would be missing
                yield document
        except pypdfium2.PdfiumError as error:
            if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
                raise RBFError("the PDF needs a password; save a copy without one") from error
            raise RBFError("the PDF is damaged, cut off or empty") from error


def count_pages(path: Path) -> int:
    with _document(path) as document:
        return len(document)


def render_page(path: Path, index: int) -> Image:
    with _document(path) as document, closing(document[index]) as page:
        width, height = page.get_size()
        pixels = min(max(width * height * _SCALE**2, _FEWEST_PIXELS), _MOST_PIXELS)
        with closing(page.render(math.sqrt(pixels / max(width * height, 1)))) as bitmap:
            picture: Image = bitmap.to_pil().copy()
            return picture
