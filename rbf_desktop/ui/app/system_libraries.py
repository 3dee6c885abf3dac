"""On Linux, Qt needs libraries that pip cannot install. Say which packages bring them."""

import ctypes
import os
import sys
from importlib.util import find_spec
from pathlib import Path

from rbf_desktop.errors import RBFError

# Each library, with its package on Debian and Ubuntu.
_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_FOR_X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def check_system() -> None:
    """Raise RBFError where Qt would fail to import, or abort."""
    if sys.platform != "linux":
        return
    wayland, x11 = os.environ.get("WAYLAND_DISPLAY"), os.environ.get("DISPLAY")
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if wayland else "xcb")
    if platform == "xcb" and not x11:
        raise RBFError(
            "there is no display to open a window on. The commands train, evaluate, predict "
            "and info need none: see rbf-desktop --help"
        )
    needed = _ALWAYS | (_FOR_X11 if platform == "xcb" else {})
    missing = {library: package for library, package in needed.items() if not _loads(library)}
    if missing and _is_from_a_wheel():
        raise RBFError(
            f"Qt needs system libraries that are missing: {', '.join(missing)}\n"
            f"On Debian or Ubuntu: sudo apt install {' '.join(missing.values())}\n"
            f"On Fedora: sudo dnf install {' '.join(f'/usr/lib64/{name}' for name in missing)}"
        )


def _is_from_a_wheel() -> bool:
    """Qt from conda or Nix finds libraries of its own."""
    spec = find_spec("PySide6")
    return bool(spec and spec.origin and (Path(spec.origin).parent / "Qt" / "lib").is_dir())
