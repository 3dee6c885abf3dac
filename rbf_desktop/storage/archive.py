"""Zip archives of .npy arrays, read without pickle and without trusting their headers."""

import math
import tokenize
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np

from rbf_desktop import limits
from rbf_desktop.errors import RBFError
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.storage.files import file_errors


class Archive:
    def __init__(self, file: zipfile.ZipFile) -> None:
        self._file = file
        self.names = file.namelist()

    def _open(self, name: str) -> IO[bytes]:
        if name not in self.names:
            raise RBFError(f"the file is damaged: {name} is missing")
        return self._file.open(name)

    def text(self, name: str, limit: int) -> bytes:
        limits.check(self._file.getinfo(name).file_size, limit, f"bytes in {name}")
        with self._open(name) as member:
            return member.read()

    def shape(self, name: str) -> tuple[int, ...]:
        """Checks the header against the member's size, before any memory is spent on it."""
        with self._open(name) as member, warnings.catch_warnings(action="ignore"):
            try:
                old = np.lib.format.read_magic(member) == (1, 0)
                formats = np.lib.format
                read = formats.read_array_header_1_0 if old else formats.read_array_header_2_0
                shape, _, dtype = read(member)
            except (ValueError, SyntaxError, TypeError, tokenize.TokenError) as error:
                raise RBFError(f"the file is damaged: {name} is not an array") from error
            if dtype.kind not in "biufUS":
                raise RBFError(f"{name} holds Python objects or records, not numbers")
            stored = self._file.getinfo(name).file_size - member.tell()
            if min(shape, default=0) < 0 or math.prod(shape) * dtype.itemsize != stored:
                raise RBFError(f"the file is damaged: the header of {name} misstates its size")
            return shape

    def array(self, name: str) -> Array:
        self.shape(name)
        with self._open(name) as member:
            try:
                return np.lib.format.read_array(member, allow_pickle=False)
            except ValueError as error:
                raise RBFError(f"the file is damaged: {name} is cut off") from error


@contextmanager
def open_archive(path: Path, kind: str, limit: int) -> Iterator[Archive]:
    """`kind` says what the file should be, and `limit` how many bytes it may unpack to."""
    with file_errors(path), path.open("rb") as raw:
        if raw.read(2) != b"PK":
            raise RBFError(f"this is not {kind}")
        try:
            with zipfile.ZipFile(raw) as file:
                members = file.infolist()
                limits.check(sum(member.file_size for member in members), limit, "unpacked bytes")
                plain = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
                if any(m.compress_type not in plain or m.flag_bits & 1 for m in members):
                    raise RBFError("the file is damaged, encrypted or packed in an unusual way")
                yield Archive(file)
        except (NotImplementedError, UnicodeDecodeError, OverflowError) as error:
            raise RBFError(f"the file is damaged ({error})") from error
