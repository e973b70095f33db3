"""A line of text that lies unseen in a picture, so that a worse picture does not replace it."""

import re
import struct
import zlib
from pathlib import Path
from typing import NamedTuple

from packer.files.writing import is_stream

_KEYWORD = b"Comment\0"  # of a PNG's chunk of text
_END_CHUNK_BYTES = 12
_STAMP = re.compile(rb"packer: (\w+) ([0-9]+);")
_TAIL_BYTES = 256


class Stamp(NamedTuple):
    subject: str  # a word that stands for the question, such as a puzzle's identity
    merit: int  # Of two pictures with one subject, the better has more.


def add_stamp(path: Path, stamp: Stamp) -> None:
    """Put it at the end of a .png, .svg or .html file."""
    picture, text = path.read_bytes(), f"packer: {stamp.subject} {stamp.merit};".encode()
    if path.suffix.lower() != ".png":
        path.write_bytes(picture + b"<!-- " + text + b" -->\n")
        return
    data = _KEYWORD + text
    named = b"tEXt" + data
    chunk = struct.pack(">I", len(data)) + named + struct.pack(">I", zlib.crc32(named))
    path.write_bytes(picture[:-_END_CHUNK_BYTES] + chunk + picture[-_END_CHUNK_BYTES:])


def merit_of(path: Path, subject: str) -> int | None:
    """None unless there is such a file, and its stamp has this subject."""
    if not path.is_file() or is_stream(path):
        return None
    stamp = _STAMP.search(path.read_bytes()[-_TAIL_BYTES:])
    return int(stamp[2]) if stamp and stamp[1].decode() == subject else None
