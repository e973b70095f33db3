"""The part of `export` that writes files for a printer or a cutter."""

import importlib.util
import re
from pathlib import Path

from packer.errors import InputError
from packer.files.writing import replacing, writable
from packer.making.sizes import Sizes
from packer.making.stock import Stock, stock_of
from packer.puzzles.puzzle import Puzzle
from packer.runs.run import Run

_NOT_IN_FILE_NAMES = re.compile(r"[^\w']+")
_LONGEST_WORD = 40  # characters of a thing's name in its file's name


def make(
    puzzle: Puzzle, path: Path, part: str | None, sizes: Sizes, separate: bool, run: Run
) -> dict[str, int]:
    """Write .stl or .svg, and return how many things there are. `path` is `writable`."""
    if not importlib.util.find_spec("manifold3d"):
        cure = 'install this project\'s extra, ".[making]"'
        raise InputError(f"{path.suffix} needs the manifold3d package: {cure}")
    from packer.making.cutting import cutting_file
    from packer.making.stl import stl_file

    content_of = stl_file if path.suffix.lower() == ".stl" else cutting_file
    stock = stock_of(puzzle, part)
    files = _one_file_each(stock, path) if separate else {path: stock}
    for file in files:
        writable(file, (path.suffix.lower(),), [puzzle.file])
    # All is made before anything is written, so that a refusal leaves the old files as they are.
    contents = [content_of(puzzle, own, sizes, run.control.check) for own in files.values()]
    for file, content in zip(files, contents):
        with replacing(file) as draft:
            draft.write_bytes(content)
    amounts = {"pieces": sum(blank.copies for blank in stock.blanks), "trays": len(stock.trays)}
    return {**amounts, "files": len(files)} if separate else amounts


def _one_file_each(stock: Stock, path: Path) -> dict[Path, Stock]:
    """A file for each tray, and for each piece with its copies. Their names follow that of `path`.

    Names that some file system would take for one get a number.
    """
    things = [(tray.name, Stock([], [tray])) for tray in stock.trays]
    things += [(blank.name, Stock([blank], [])) for blank in stock.blanks]
    files = {}
    taken = set()
    for name, own in things:
        word = plain = _NOT_IN_FILE_NAMES.sub("-", name)[:_LONGEST_WORD].strip("-") or "piece"
        number = 1
        while word.casefold() in taken:
            number += 1
            word = f"{plain}-{number}"
        taken.add(word.casefold())
        files[path.with_stem(f"{path.stem}-{word}")] = own
    return files
