"""Keeping a process to the release that it started with.

Modules are imported as they are needed, so an upgrade could put new ones beside old ones in an open
editor, a notebook or a cluster's worker. So the size and the time of each file are noted when the
package is imported, and a file that has changed since is refused.
"""

import functools
import os
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from types import CodeType, ModuleType
from typing import TypeAlias

File: TypeAlias = str | os.PathLike[str]

# Paths are strings here, since every start looks at every file, and pathlib is too slow for that.
# The modules get their paths from this one, so a file has the same path wherever it is named.
_PACKAGE = os.path.realpath(os.path.dirname(__file__))

# Kernels are named by these modules' source, so Python's stored bytecode may not stand in for it.
_COMPILERS = "packer.native.compiler."


class MixedReleases(OSError):
    """To go on would take parts of two releases."""


def _files_in(folder: str) -> Iterator[str]:
    for entry in os.scandir(folder):
        if entry.name.startswith("."):  # such as an editor's lock
            continue
        if not entry.is_dir():
            yield entry.path
        elif entry.name != "__pycache__":
            yield from _files_in(entry.path)


def _stamp(file: File) -> tuple[int, int] | None:
    """A file's size and the time of its last change, or None if it is missing."""
    try:
        status = os.stat(file)
    except FileNotFoundError:
        return None
    return status.st_size, status.st_mtime_ns


_STAMPS_AT_START = {file: _stamp(file) for file in _files_in(_PACKAGE)}


def changed(what: str) -> MixedReleases:
    return MixedReleases(
        f"{what} has changed since this process started, as in an upgrade, and two releases must "
        "not be mixed; start the process again"
    )


def require_unchanged(file: File) -> None:
    """Refuse a file of the package that was changed, added or removed since the start."""
    if _stamp(file) != _STAMPS_AT_START.get(os.fspath(file)):
        raise changed(f"packer's file {file}")


@functools.cache
def text_of(file: File) -> str:
    """A text file of the package, as it was at the start."""
    try:
        with open(file, encoding="utf-8") as opened:
            return opened.read()
    finally:  # It is checked last, since it may change while it is read.
        require_unchanged(file)


@functools.cache
def hash_of_sources(folder: str = "") -> str:
    """Of the Python files in the package, or in one of its folders. It is alike on all systems."""
    import hashlib  # late, since `packer --help` needs none

    inside = os.path.join(_PACKAGE, folder, "")
    files = [file for file in _STAMPS_AT_START if file.startswith(inside) and file.endswith(".py")]
    assert files, folder
    files.sort(key=lambda file: file.split(os.sep))
    return hashlib.sha256("".join(map(text_of, files)).encode()).hexdigest()


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType | None:
        if fullname.startswith(_COMPILERS):
            return self.source_to_code(text_of(self.path), self.path)
        try:
            return super().get_code(fullname)
        finally:
            require_unchanged(self.path)


class _Finder:
    """It finds the package's modules among the files that were there at the start."""

    def find_spec(
        self, name: str, folders: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not name.startswith("packer."):
            return None
        place = _PACKAGE + name.removeprefix("packer").replace(".", os.sep)
        files = f"{place}.py", f"{place}{os.sep}__init__.py"
        for file in files:
            if file in _STAMPS_AT_START:
                return spec_from_file_location(name, file, loader=_Loader(name, file))
        for file in files:
            require_unchanged(file)  # It may have been added.
        return None


def guard_imports() -> None:
    """From now on, importing a module of the package that has changed raises MixedReleases."""
    sys.meta_path.insert(0, _Finder())
