"""Migration: opening what earlier releases stored for a BurrTools file of cubes.

They took BurrTools' y for the row, though it runs upwards, and so read the mirror image of the
puzzle. That is the *earlier reading*. It has the same figures, but another identity, and its
packings have the rows in reverse.

A stored search cannot be mirrored, so a run goes on in the reading that it began with. Solutions
are checked in their own reading, and then turned back.
"""

import dataclasses
import itertools
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

from packer.checking import REJECTIONS
from packer.checking.packings import PackingChecker
from packer.errors import InputError, muted, notes
from packer.files.reading import PathLike
from packer.formats.burrtools_puzzle import BurrToolsPuzzle
from packer.formats.loading import Loaded
from packer.formats.solution_files import Record, read_records
from packer.model.model import Model
from packer.puzzles.packing import Packing
from packer.runs.options import RunOptions
from packer.runs.run import Run
from packer.runs.store import can_go_on

AnyProblem = TypeVar("AnyProblem", bound=Loaded)

_ROWS_REVERSED = [[-1, 0, 0], [0, 1, 0], [0, 0, 1]]
_DRAWINGS = ("frame", "shape", "colours")  # the keys, of a puzzle or a piece, that hold one


def earlier_reading(problem: object) -> BurrToolsPuzzle | None:
    """None if that is the same puzzle, or if options have made it no mirror image of this one."""
    if not isinstance(problem, BurrToolsPuzzle) or not problem.grid.right_angled:
        return None
    if problem.changed & {"frame", "colours", "start"}:
        return None
    from_file = {key: value for key, value in problem.keys.items() if key not in problem.changed}
    with muted():
        earlier = BurrToolsPuzzle(**{**problem.keys, **_with_rows_reversed(from_file)})
    if earlier.max_gaps != problem.max_gaps:
        earlier = earlier.annotated(max_gaps=problem.max_gaps)
    if earlier.identity() == problem.identity() or _mirror_names(earlier, problem) is None:
        return None
    earlier.file = problem.file
    earlier.changed = problem.changed
    earlier.stored_solutions = problem.stored_solutions
    return earlier.annotated(title=problem.title, stored_count=problem.stored_count)


def _with_rows_reversed(keys: dict[str, Any]) -> dict[str, object]:
    """The drawings are the reader's: a layer on each line, with `/` between its rows."""
    changed = dict(keys)
    for key in keys.keys() & _DRAWINGS:
        layers = keys[key].split("\n")
        changed[key] = "\n".join("/".join(reversed(layer.split("/"))) for layer in layers)
    if "pieces" in keys:
        changed["pieces"] = list(map(_with_rows_reversed, keys["pieces"]))
    return changed


def _mirror_names(earlier: Model, puzzle: BurrToolsPuzzle) -> dict[str, str] | None:
    """For each piece of the earlier reading, the one that is its mirror image.

    None if options have spoilt the likeness. Pieces that they gave were never mirrored, so their
    mirror images must be among them; and no rule may tell up from down.
    """
    reflection = puzzle.grid.moves.tolist().index(_ROWS_REVERSED)
    if reflection not in puzzle.moves("all"):
        return None
    if "pieces" not in puzzle.changed:
        return {name: name for piece in puzzle.pieces for name in piece.names}
    names: dict[str, str] = {}
    for own, same in zip(earlier.pieces, puzzle.pieces, strict=True):
        for other in (same, *puzzle.pieces):
            if own.images[reflection] in other.orientations and own.count == other.count:
                names.update(zip(own.names, itertools.cycle(other.names)))
                break
        else:
            return None
    return names


def as_begun(
    problem: AnyProblem, options: RunOptions, run_of: Callable[[Loaded, RunOptions], Run]
) -> tuple[AnyProblem, Run]:
    """The problem and its run. They are of the earlier reading if such a run waits to go on."""
    run = run_of(problem, options)
    earlier = earlier_reading(problem) if options.run and not options.fresh else None
    if earlier is None or _goes_on(run):
        return problem, run
    earlier_run = run_of(earlier, options)
    goes_on = _goes_on(earlier_run)
    if goes_on is None:
        return problem, run
    if not goes_on:  # it is finished, and in a named folder it must make way
        making_way = dataclasses.replace(options, fresh=options.run is not True)
        return problem, run_of(problem, making_way)
    notes.warning(
        "an earlier release began this run on the mirror image of the file, and it goes on so. The "
        "counts are the same, and `draw` turns its solutions back; --fresh starts again"
    )
    return cast(AnyProblem, earlier), earlier_run


def as_batched(puzzle: BurrToolsPuzzle, stored: Collection[str]) -> BurrToolsPuzzle:
    """The puzzle in the reading that a batch has stored, given the identities that those have.

    Rows hold only figures, which agree.
    """
    earlier = None if puzzle.identity() in stored else earlier_reading(puzzle)
    return earlier if earlier and earlier.identity() in stored else puzzle


def _goes_on(run: Run) -> bool | None:
    """Whether this run is stored unfinished. None if it is not stored at all."""
    assert run.store
    try:
        stored = run.store.load(arrays=False)
    except InputError:
        return None
    return can_go_on(stored) if run.is_same_task(stored) else None


def reading_of(puzzle: Model, file: PathLike, limit: int | None = None) -> Model:
    """The reading that a file's solutions are for. The first that fits only one of them decides."""
    earlier = earlier_reading(puzzle)
    if earlier is None or not Path(file).is_file():  # a pipe can be read only once
        return puzzle
    now, then = PackingChecker(puzzle, "none"), PackingChecker(earlier, "none")
    for _, record in itertools.islice(read_records(file), limit):
        fits_now, fitted_then = _fits(record, now), _fits(record, then)
        if fitted_then and not fits_now:
            notes.info(
                "these solutions are for the mirror image of the puzzle, as earlier releases read "
                "it; their rows are taken in reverse"
            )
            return earlier
        if fits_now and not fitted_then:
            break
    return puzzle


def _fits(record: Record, checker: PackingChecker) -> bool:
    try:
        checker.placements(record)
    except REJECTIONS:
        return False
    return True


def turned_back(packings: Iterable[Packing], earlier: Model, puzzle: Model) -> Iterator[Packing]:
    """Packings of the earlier reading, with their moves, as those of the puzzle."""
    assert isinstance(puzzle, BurrToolsPuzzle)
    names = _mirror_names(earlier, puzzle)
    assert names is not None
    last_row = int(earlier.frames[0].spots[:, 0].max() + puzzle.frames[0].spots[:, 0].min())
    checker = PackingChecker(puzzle, "none")
    for packing in packings:
        record = packing.as_json()
        for piece in record["pieces"]:
            piece["name"] = names[piece["name"]]
            piece["cells"] = [[last_row - row, *others] for row, *others in piece["cells"]]
        for move in record.get("moves", []):
            move["by"][0] *= -1
        yield Packing(puzzle, *checker.placements_and_moves(record))
