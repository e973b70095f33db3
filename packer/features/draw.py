"""`draw`: pictures of the packings in a file of solutions."""

import itertools
from collections.abc import Iterator
from typing import Unpack, overload

from packer import limits
from packer.checking import REJECTIONS, cause_of
from packer.checking.packings import PackingChecker
from packer.cover.problem import ExactCover
from packer.errors import InputError
from packer.features.common import Keywords, Source, split_keywords
from packer.files.reading import PathLike
from packer.files.writing import writable
from packer.formats.loading import load
from packer.formats.solution_files import read_records
from packer.migrations.mirrored_burrtools import reading_of, turned_back
from packer.model.model import Model
from packer.pictures import check_captions, save_pictures
from packer.puzzles.packing import Packing


@overload
def draw(
    puzzle: Source,
    file: PathLike,
    *,
    out: PathLike,
    limit: int | None = None,
    captions: bool = True,
    **options: Unpack[Keywords],
) -> int: ...
@overload
def draw(
    puzzle: Source,
    file: PathLike,
    *,
    out: None = None,
    limit: int | None = None,
    captions: bool = True,
    **options: Unpack[Keywords],
) -> Iterator[Packing]: ...
def draw(
    puzzle: Source,
    file: PathLike,
    *,
    out: PathLike | None = None,
    limit: int | None = None,
    captions: bool = True,
    **options: Unpack[Keywords],
) -> Iterator[Packing] | int:
    """Return the packings of a .jsonl or .txt file, lazily, up to `limit`. Each is checked.

    With `out`, they are drawn in that .svg, .png or .html file, and their number is returned.
    `captions=False` leaves all text out of it.
    """
    if limit is not None and limit < 1:
        raise InputError(f"the limit must be at least 1, not {limit}")
    check_captions(captions, [out])
    changes, _ = split_keywords(options)
    problem = load(puzzle, **changes)
    if isinstance(problem, ExactCover):
        raise InputError("an exact-cover problem has no picture; `verify` checks its solutions")
    packings = itertools.islice(_packings_of(problem, file, limit), limit)
    if out is None:
        return packings
    path = writable(out, tuple(limits.PICTURES), inputs=[file, problem.file])
    most = limits.PICTURES[path.suffix.lower()]
    found = list(itertools.islice(packings, most + 1))
    if len(found) > most:
        raise InputError(f"such a file holds at most {most:,} packings: give a --limit", file=path)
    save_pictures(found, path, () if captions else None)
    return len(found)


def _packings_of(puzzle: Model, file: PathLike, limit: int | None) -> Iterator[Packing]:
    reading = reading_of(puzzle, file, limit)
    packings = _packings_in(file, reading)
    yield from packings if reading is puzzle else turned_back(packings, reading, puzzle)


def _packings_in(file: PathLike, model: Model) -> Iterator[Packing]:
    checker = PackingChecker(model, "none")
    for line, record in read_records(file):
        try:
            placements, moves = checker.placements_and_moves(record)
        except REJECTIONS as rejection:
            raise InputError(cause_of(rejection), line, file) from None
        yield Packing(model, placements, moves)
