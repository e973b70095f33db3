"""`export`: a problem for other programs, and its pieces for a printer or a cutter."""

import functools
import os
import urllib.parse
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Unpack

import numpy as np

from packer.cover.cnf import encode_for_export
from packer.cover.problem import ExactCover
from packer.errors import InputError
from packer.features.common import Keywords, Source, begin
from packer.features.exchange.make import make
from packer.features.exchange.parts import ExportedPart, part_of
from packer.files.reading import PathLike
from packer.files.writing import replacing, writable
from packer.formats import sat
from packer.formats.dlx_export import DlxText
from packer.formats.loading import Loaded
from packer.formats.matrices import dense
from packer.formats.puzzle_writer import write_puzzle
from packer.making.sizes import Sizes
from packer.model.model import Model
from packer.puzzles.packing import Packing
from packer.puzzles.puzzle import Puzzle
from packer.runs.run import Run

_FOR_SOLVERS = (".dlx", ".cnf", ".smt2", ".npy")
_PUZZLE_FILES = (".toml", ".xmpuzzle")
_FOR_MAKING = (".stl", ".svg")
SUFFIXES = (*_FOR_SOLVERS, *_PUZZLE_FILES, *_FOR_MAKING)
# The formats on which each option has an effect.
_FORMATS_OF = {
    "part": (*_FOR_SOLVERS, *_FOR_MAKING),
    "solutions": (".xmpuzzle",),
    "cell_size": _FOR_MAKING,
    "clearance": _FOR_MAKING,
    "thickness": (".stl",),
    "separate": _FOR_MAKING,
}

GivenSolutions = PathLike | Iterable[Packing]


def export(
    puzzle: Source,
    *,
    out: PathLike,
    part: str | None = None,
    solutions: GivenSolutions | None = None,
    cell_size: float | None = None,
    clearance: float | None = None,
    thickness: float | None = None,
    separate: bool = False,
    **options: Unpack[Keywords],
) -> dict[str, int]:
    """Write a problem in the format of the suffix of `out`, and return how much the file holds.

    .dlx, .cnf, .smt2 and .npy are for other solvers. `part` is a sub-frame's name there, or
    "combination". .toml and .xmpuzzle are puzzle files. The second may hold `solutions`, which are
    packings or a file that `solve` wrote.

    .stl and .svg are for a printer and a cutter, with lengths in millimetres. `part` is "pieces",
    "tray" or a sub-frame's name there. With `separate`, each thing gets a file beside `out`.
    """
    problem, run = begin(puzzle, {}, {**options, "run": None})
    solution_file = solutions if isinstance(solutions, str | os.PathLike) else None
    path = writable(out, SUFFIXES, [problem.file, solution_file])
    suffix = path.suffix.lower()
    _check_options(suffix, part=part, solutions=solutions, separate=separate or None)
    _check_options(suffix, cell_size=cell_size, clearance=clearance, thickness=thickness)
    with run:
        if suffix in _FOR_SOLVERS:
            return _export_matrix(problem, path, part, run)
        if isinstance(problem, ExactCover):
            formats = " ".join(_FOR_SOLVERS)
            raise InputError(f"an exact-cover problem has no shapes: write {formats}", file=out)
        if suffix in _FOR_MAKING:
            if thickness is not None and problem.grid.solid:
                raise InputError("--thickness is that of flat pieces, and these are solids")
            sizes = Sizes.checked(cell_size, clearance, thickness)
            return make(problem, path, part, sizes, separate, run)
        if suffix == ".toml":
            write_puzzle(problem, path)
            return {"pieces": len(problem.pieces)}
        return _export_burrtools(problem, path, solutions, run)


def _check_options(suffix: str, **given: object) -> None:
    for name, value in given.items():
        if value is not None and suffix not in _FORMATS_OF[name]:
            option, formats = name.replace("_", "-"), " ".join(_FORMATS_OF[name])
            raise InputError(f"--{option} does not go with {suffix}, but with {formats}")


def _export_burrtools(
    puzzle: Puzzle, path: Path, solutions: GivenSolutions | None, run: Run
) -> dict[str, int]:
    from packer.formats.burrtools_writer import write_burrtools

    stored = write_burrtools(puzzle, path, _packings(puzzle, solutions, run))
    return {"pieces": len(puzzle.pieces), "solutions": stored}


def _packings(puzzle: Puzzle, solutions: GivenSolutions | None, run: Run) -> Iterator[Packing]:
    from packer.features.draw import draw
    from packer.solving.stream import STREAMS

    if solutions is None:
        return
    if isinstance(solutions, str | os.PathLike):
        if Path(solutions).suffix.lower() not in STREAMS:
            raise InputError("--solutions names a .jsonl or .txt file that `solve --out` wrote")
        solutions = draw(puzzle, solutions)
    identity = functools.cache(Model.identity)
    for packing in solutions:
        run.control.check()
        if identity(packing.model) != identity(puzzle):
            raise InputError("one of the solutions is a packing of another puzzle")
        yield packing


def _export_matrix(problem: Loaded, path: Path, part: str | None, run: Run) -> dict[str, int]:
    suffix = path.suffix.lower()
    with replacing(path) as draft:
        chosen = part_of(problem, part, run, ordered=suffix == ".npy")
        matrix = chosen.matrix
        if suffix == ".dlx":
            text = _dlx_text(problem, chosen)
            _write_lines(draft, text.lines(), run)
            return {"items": text.item_count, "options": text.option_count}
        if suffix == ".npy":
            with open(draft, "wb") as file:
                np.save(file, dense(matrix))
        else:
            lines_of = sat.dimacs_lines if suffix == ".cnf" else sat.smt_lines
            formula = encode_for_export(matrix, run.control.check)
            _write_lines(draft, lines_of(formula, len(matrix), run.control.check), run)
        return {"items": int((matrix.high > 0).sum()), "options": len(matrix)}


def _dlx_text(problem: Loaded, part: ExportedPart) -> DlxText:
    """A user's exact-cover problem keeps its items and options. A puzzle's may be simplified."""
    if isinstance(problem, ExactCover):
        names = list(map(str, problem.items))
        return DlxText(part.matrix, names, part.primary, list(map(str, problem.colours)))
    names = list(map(urllib.parse.unquote, part.names))  # a part has them as words of a list
    return DlxText(part.matrix, names, part.primary, simplify=True)


def _write_lines(path: Path, lines: Iterable[str], run: Run) -> None:
    with open(path, "w", encoding="utf-8", newline="\n") as file:
        sat.write_lines(file, lines, run.control.check)
