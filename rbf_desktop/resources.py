"""Where the bundled data lives, in a wheel and in a checkout alike."""

from importlib.resources import files
from pathlib import Path

_FOLDER = Path(str(files("rbf_desktop_resources")))

BUILTIN_MODEL = _FOLDER / "builtin.rbf"
ICON = _FOLDER / "icon.svg"
MNIST = _FOLDER / "mnist"
STYLES = _FOLDER / "styles.toml"
SIGNS = _FOLDER / "signs.toml"
LETTERS = _FOLDER / "letters.toml"
GLYPHS = _FOLDER / "glyphs.npz"
DRAWING_WEIGHTS = _FOLDER / "lattice" / "drawings.json"
PICTURE_WEIGHTS = _FOLDER / "lattice" / "pictures.json"
