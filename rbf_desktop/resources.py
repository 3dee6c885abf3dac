"""Where the bundled data lives, in a wheel and in a checkout alike."""

from importlib.resources import files
from pathlib import Path

_FOLDER = Path(str(files("rbf_desktop_resources")))

BUILTIN_MODEL = _FOLDER / "builtin.rbf"
ICON = _FOLDER / "icon.svg"
STYLE_SHEET = _FOLDER / "style.qss"
CHEVRON = _FOLDER / "chevron.svg"
CHECK = _FOLDER / "check.svg"
MNIST = _FOLDER / "mnist"
STYLES = _FOLDER / "styles.toml"
SIGNS = _FOLDER / "signs.toml"
LETTERS = _FOLDER / "letters.toml"
GLYPHS = _FOLDER / "glyphs.npz"
EXAMPLE_DRAWING = _FOLDER / "examples" / "sum.jsonl"
EXAMPLE_PAGE = _FOLDER / "examples" / "notebook.jpg"
LATTICE = _FOLDER / "lattice"
DOCS = Path(str(files("rbf_desktop_docs")))
