"""What kind of file a name stands for."""

import re
from pathlib import Path

PICTURE_SUFFIXES = (
    *(".avif", ".bmp", ".gif", ".heic", ".heif", ".jfif", ".jpeg", ".jpg", ".pbm", ".pgm"),
    *(".png", ".pnm", ".ppm", ".tif", ".tiff", ".webp"),
)
DOCUMENT_SUFFIXES = (*PICTURE_SUFFIXES, ".pdf")
TABLE_SUFFIXES = (".csv", ".tsv", ".csv.gz", ".tsv.gz")
DRAWINGS_SUFFIXES = (".jsonl", ".ndjson")

_IDX = re.compile(r"(.*?)(images|labels)?[-._]?idx([13])[-._]ubyte(\.gz)?", re.IGNORECASE)
_SYSTEM_FOLDERS = ("__MACOSX", "@eaDir", "$RECYCLE.BIN")


def idx_name(path: Path) -> tuple[str, bool] | None:
    """The name of the set that an IDX file belongs to, and whether it holds the images."""
    match = _IDX.fullmatch(path.name)
    return (match[1].lower(), match[3] == "3") if match else None


def looks_like_data(path: Path) -> bool:
    suffixes = (*TABLE_SUFFIXES, *DRAWINGS_SUFFIXES, ".npz")
    return path.name.lower().endswith(suffixes) or idx_name(path) is not None


def is_system_file(path: Path) -> bool:
    return path.name.startswith(".") or path.name in _SYSTEM_FOLDERS
