"""Reading and replacing files, with errors that name them."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from packer import limits
from packer.errors import InputError

PathLike = str | os.PathLike[str]


@contextlib.contextmanager
def reading(path: PathLike) -> Iterator[None]:
    """Whatever goes wrong inside is an input error in this file."""
    try:
        yield
    except OSError as error:
        raise InputError(error.strerror or str(error), file=path) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("this is not UTF-8 text; save it as UTF-8", line, path) from None
    except InputError as error:
        error.file = error.file or path
        raise


def read_text(path: PathLike, limit: int = limits.DATA_BYTES) -> str:
    with reading(path), open(path, encoding="utf-8-sig") as file:
        limits.require(os.fstat(file.fileno()).st_size, limit, "bytes")
        text = file.read() if os.path.isfile(path) else file.read(limit + 1)
        limits.require(len(text), limit, "bytes or more")
        if "\0" in text:
            raise InputError("this is not UTF-8 text; save it as UTF-8")
        return text


@contextlib.contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """A file to write that takes the place of `path` only if all goes well."""
    target = Path(path)
    draft = target.with_name(f".{os.getpid()}.{target.name}")
    try:
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def writable(path: PathLike, suffixes: tuple[str, ...]) -> Path:
    """Refuse an output file before the work is done, not after."""
    target = Path(path)
    if target.suffix.lower() not in suffixes:
        raise InputError(f"the name must end in one of {' '.join(suffixes)}", file=path)
    if target.is_dir() or not os.access(target.parent, os.W_OK):
        raise InputError("cannot be written: it is a folder, or its folder is missing or read-only", file=path)
    return target
