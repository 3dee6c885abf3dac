"""Finding the data set that a folder stands for."""

import re
from pathlib import Path

from rbf_desktop.errors import RBFError
from rbf_desktop.storage.datasets.dataset import Part
from rbf_desktop.storage.names import DOCUMENT_SUFFIXES, idx_name, is_system_file, looks_like_data

_DEPTH = 4  # torchvision has data/MNIST/raw, and Kaggle one folder more
_PART_WORDS: dict[Part, str] = {"train": "train", "test": "test|t10k"}
_OTHER_WORDS = r"latest|contest|protest|greatest|fastest|shortest|constrain|strain"


def digit_folders(folder: Path) -> list[Path]:
    return sorted(p for p in folder.iterdir() if re.fullmatch("[0-9]+", p.name) and p.is_dir())


def holds_data_set(folder: Path) -> bool:
    """And not pages to read. Pictures at its top are pages, even beside an exported table."""
    try:
        if any(path.suffix.lower() in DOCUMENT_SUFFIXES for path in folder.iterdir()):
            return len(digit_folders(folder)) > 1
        return bool(digit_folders(folder) or _data_sets(folder))
    except OSError:
        return False  # reading it will name the cause


def find_data_set(folder: Path, part: Part) -> Path:
    """The one data set in or below the folder that suits `part`."""
    if digit_folders(folder):
        return folder
    parts = {path: _part_of(path.relative_to(folder)) for path in _data_sets(folder)}
    chosen = (
        [path for path in parts if parts[path] == part]
        or [path for path in parts if parts[path] is None]
        or list(parts)
    )
    if not chosen:
        raise RBFError(
            "found no data set here: no IDX, .csv, .npz or .jsonl file, no folders 0 to 9"
        )
    if len(chosen) > 1:
        names = ", ".join(str(path.relative_to(folder)) for path in chosen[:6])
        raise RBFError(f"this folder holds several data sets ({names}); name one of them")
    return chosen[0]


def _data_sets(folder: Path) -> list[Path]:
    """Those of the top two levels, or else of the first level that has any."""
    sets: dict[tuple[Path, str], Path] = {}  # one that is there packed and unpacked counts once
    level = [folder]
    for depth in range(1, _DEPTH + 1):
        inside = [p for home in level for p in sorted(home.iterdir()) if not is_system_file(p)]
        level = []
        for path in inside:
            idx = idx_name(path)
            if path.is_dir() and not digit_folders(path):
                level.append(path)
            elif idx and idx[1]:
                home = path.parent.parent if idx_name(path.parent) else path.parent
                sets.setdefault((home, idx[0]), path)
            elif path.is_dir() or (looks_like_data(path) and not idx):
                sets.setdefault((path.parent, path.name.removesuffix(".gz")), path)
        if sets and depth >= 2:
            break
    return list(sets.values())


def _part_of(path: Path) -> Part | None:
    """By the innermost name that tells. A whole word outranks a part of one, as in "mnisttest"."""
    for name in reversed(path.parts):
        words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
        words = re.sub(rf"(?<![a-z])({_OTHER_WORDS})", " ", words)
        for start in (r"(?<![a-z])", ""):
            found = [p for p, word in _PART_WORDS.items() if re.search(f"{start}({word})", words)]
            if len(found) == 1:
                return found[0]
    return None
