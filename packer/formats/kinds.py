"""Telling what a file is meant to be, where its name does not say or it cannot be read."""

import gzip
import itertools
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

FILES_READ = (
    "packer reads puzzle files (.toml), BurrTools files (.xmpuzzle), exact-cover problems "
    "(.dlx .xc .xcc .mcc .npy .csv .tsv) and sudokus; a bare drawing needs --pieces, "
    "and is one frame"
)

_HEAD_BYTES = 4096
_LINES_LOOKED_AT = 20
_BURRTOOLS_ROOT = re.compile(rb"[^\w<]*(<[?!][^>]*>\s*)*<puzzle[\s>]")
# A line of digits, with the blanks, separators and letters that a sudoku or a matrix may have.
_ROW_OF_DIGITS = re.compile(r"^(?=.*\d)[\dA-G \t.,;:|_*\"\[\]+-]{3,}$|[\d.]{16}", re.MULTILINE)


def is_burrtools(path: Path) -> bool:
    """Whether a file begins as BurrTools' XML does, gzipped or plain. A pipe is not looked into."""
    if not path.is_file():
        return False
    try:
        with gzip.open(path) as unpacked:
            head = unpacked.read(_HEAD_BYTES)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        with open(path, "rb") as file:
            head = file.read(_HEAD_BYTES)
    return bool(_BURRTOOLS_ROOT.match(head))


def resembles_digits(text: str) -> bool:
    """Whether a text may be a faulty sudoku or matrix, so that it helps to name the fault."""
    head = text[:_HEAD_BYTES]
    return "sudoku" in head.lower() or bool(_ROW_OF_DIGITS.search(head))


def _dlx_lines(text: str) -> Iterator[list[str]]:
    """The words of each line that has some, and is no comment."""
    lines = (line.split() for line in text.split("\n") if not line.lstrip().startswith(("|", "//")))
    return filter(None, lines)


def begins_with_items(text: str) -> bool:
    """Whether the first line that is no comment has several different names, as in DLX text.

    A row of a drawing has not, although a drawing could pass for a problem with one item.
    """
    words = next(_dlx_lines(text), [])
    return len({word for word in words if any(map(str.isalnum, word))}) > 1


def resembles_dlx(text: str) -> bool:
    """Whether a text may be faulty DLX: many of the words that follow are in its first line."""
    lines = _dlx_lines(text)
    items = {word.rpartition("|")[2] for word in next(lines, [])}
    options = itertools.islice(lines, _LINES_LOOKED_AT)
    words = [word.partition(":")[0] for option in options for word in option]
    return 2 * sum(word in items for word in words) >= len(words)
