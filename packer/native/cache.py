"""Machine code on disk.

Each build is one file, which is named by a hash of its recipe (see recipes.py). The builds that the
same tools have made share a folder. A file is used only if it is whole:

    | SHA-256 of the file's name and of the rest | the compiler's output |
"""

import contextlib
import hashlib
import os
from pathlib import Path

import platformdirs

from packer.native.recipes import TOOLS, Recipe

_CHECKSUM_BYTES = hashlib.sha256().digest_size


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:16]


def cache_folder() -> Path:
    return Path(os.environ.get("PACKER_CACHE") or platformdirs.user_cache_path("packer"))


def file_for(kernel: str, recipe: Recipe) -> Path:
    """Where one build of a kernel is kept."""
    whole = "\n".join(recipe.values())
    return cache_folder() / _digest(recipe[TOOLS]) / f"{kernel}-{_digest(whole)}.kernel"


def _checksum(file: Path, code: bytes) -> bytes:
    return hashlib.sha256(file.name.encode() + code).digest()


def read(file: Path) -> bytes | None:
    """The machine code, or None if its file is missing or damaged."""
    try:
        data = file.read_bytes()
    except OSError:
        return None
    code = data[_CHECKSUM_BYTES:]
    return code if data[:_CHECKSUM_BYTES] == _checksum(file, code) else None


def write(file: Path, code: bytes) -> None:
    """A full disk costs the cache, not the search. What is half written fails its checksum."""
    with contextlib.suppress(OSError):
        file.write_bytes(_checksum(file, code) + code)
