"""Finding the data set that a folder stands for."""

import re
from pathlib import Path

from rbf_desktop.errors import RBFError
from rbf_desktop.storage.datasets.dataset import Part
from rbf_desktop.storage.names import (
    DOCUMENT_SUFFIXES,
    PICTURE_SUFFIXES,
    idx_name,
    is_system_file,
    looks_like_data,
)

_DEPTH = 4  # torchvision has data/MNIST/raw, and Kaggle one folder more
_PART_WORDS: dict[Part, str] = {"train": "train", "test": "test|t10k"}
_OTHER_WORDS = r"latest|contest|protest|greatest|fastest|shortest|constrain|strain"


def class_folders(folder: Path) -> list[Path]:
    """Those that hold a symbol's pictures under its name. None, if they are a set's parts."""
    inside = sorted(p for p in folder.iterdir() if p.is_dir() and not is_system_file(p))
    if numbered := [path for path in inside if _is_numbered(path)]:
        others = (path for path in inside if path.name.lower() not in _PART_WORDS)
        return numbered + [path for path in others if path not in numbered and _has_pictures(path)]
    named = [path for path in inside if _has_pictures(path)]
    return named if len(named) > 1 and not any(map(_is_a_part, inside)) else []


def _is_numbered(folder: Path) -> bool:
    return re.fullmatch("[0-9]+", folder.name) is not None


def _is_a_part(folder: Path) -> bool:
    """A folder `train` with folders in it, and no symbol of that name."""
    return _part_of(Path(folder.name)) is not None and not _has_pictures(folder)


def _has_pictures(folder: Path) -> bool:
    return any(path.suffix.lower() in PICTURE_SUFFIXES for path in folder.iterdir())


def holds_data_set(folder: Path, is_expected: bool = False) -> bool:
    """And not pages to read. Folders with names may be either, so one must be expected."""
    try:
        if is_expected and class_folders(folder):
            return True
        numbered = sum(map(_is_numbered, class_folders(folder)))
        if any(path.suffix.lower() in DOCUMENT_SUFFIXES for path in folder.iterdir()):
            return numbered > 1
        return bool(numbered or (not class_folders(folder) and _data_sets(folder)))
    except OSError:
        return False  # reading it will name the cause


def find_data_set(folder: Path, part: Part) -> Path:
    """The one data set in or below the folder that suits `part`."""
    if class_folders(folder):
        return folder
    parts = {path: _part_of(path.relative_to(folder)) for path in _data_sets(folder)}
    chosen = (
        [path for path in parts if parts[path] == part]
        or [path for path in parts if parts[path] is None]
        or list(parts)
    )
    if not chosen:
        raise RBFError(
            "found no data set here: no IDX, .csv, .npz or .jsonl file, no folder for each symbol"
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
            if path.is_dir() and not class_folders(path):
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
