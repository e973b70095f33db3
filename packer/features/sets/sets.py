"""`sets`: the figures of each piece set that fills the frame."""

from dataclasses import dataclass, field
from typing import Unpack

from packer.engine import methods
from packer.engine.methods import Ability
from packer.errors import notes
from packer.features.common import Keywords, Source
from packer.features.families.outputs import Outputs, Outs, exact, paths_of
from packer.features.families.run import begin_family
from packer.features.sets.figures import check_sets, figures_by_set, with_only
from packer.formats.loading import load
from packer.model.arrangement import Arrangement, names_of
from packer.model.model import Model
from packer.puzzles.puzzle import Puzzle
from packer.runs.run import Run
from packer.solving.preparing import why_none
from packer.solving.sources import one_packing
from packer.tiling.obstacles import Impossible

_COLUMNS = ("set", "raw", "distinct", "partitions")
_SAFE_IN_JSON = 1 << 53  # a reader that makes floats of numbers may round a larger one


@dataclass(frozen=True)
class SetCount:
    """The figures of the puzzle that has just these pieces."""

    set: list[str]  # the name of each copy
    raw: int
    distinct: int | None
    partitions: int | None  # None if the frame is undivided
    pieces: list[int] = field(repr=False)  # their numbers

    def as_json(self) -> dict[str, object]:
        figures = {"raw": self.raw, "distinct": self.distinct}
        if self.partitions is not None:
            figures["partitions"] = self.partitions
        return {"set": self.set, **(figures if self.raw <= _SAFE_IN_JSON else exact(**figures))}


def sets(
    puzzle: Source,
    *,
    unique: bool = False,
    out: Outs = None,
    captions: bool = True,
    symmetry: str = "all",
    **options: Unpack[Keywords],
) -> list[SetCount]:
    """Count the packings of each piece set. `unique` keeps those with one distinct packing.

    If the frame cannot hold all the pieces that a packing needs, every piece is optional.
    """
    given, run = begin_family(puzzle, {"task": "sets", "symmetry": symmetry}, options)
    model = _with_a_choice(given)
    check_sets(model)
    methods.required(run.options.solver, Ability.MAKE_LISTS)
    outputs: Outputs[SetCount] = Outputs(paths_of(out), [given.file], "sets", _COLUMNS, captions)
    with run, outputs:
        try:
            counted = figures_by_set(model, symmetry, run)
        except Impossible as proof:
            counted = []
            notes.info(why_none(model, str(proof)))
        found = []
        for pieces, own in counted:
            run.control.check()
            if own.distinct == 1 or not unique:
                names = _names(model, pieces)
                found.append(SetCount(names, own.raw, own.distinct, own.partitions, pieces))
        outputs.write(found)
        outputs.draw(found, {"Piece sets": lambda each: _packing(model, each, run)}, _caption)
        run.finish({"sets": len(found)})
    return found


def _with_a_choice(puzzle: Puzzle) -> Puzzle:
    needed_cells = int(puzzle.counts[0] @ puzzle.sizes)
    needed_pieces = sum(piece.count[0] for piece in puzzle.pieces)
    may_use = needed_pieces if puzzle.use is None else puzzle.use[1]
    if needed_cells <= puzzle.open_cells and needed_pieces <= may_use:
        return puzzle
    with_choice = load(puzzle, subset=True)
    assert isinstance(with_choice, Puzzle)
    return with_choice.annotated(title=puzzle.title)


def _names(model: Model, pieces: list[int]) -> list[str]:
    """Copies with several names get them in turn. Those may lie anywhere, so any place will do."""
    entries = [model.pieces[piece].entries for piece in pieces]
    if all(len(own) == 1 for own in entries):
        return [own[0].name for own in entries]
    return names_of(model, [(piece, 0, ()) for piece in pieces])


def _packing(model: Model, counted: SetCount, run: Run) -> Arrangement:
    """It is drawn with the whole puzzle's pieces, so that each keeps its colour from set to set."""
    numbers = sorted(set(counted.pieces))
    if not numbers:
        return Arrangement(model, ())
    placements = one_packing(with_only(model, counted.pieces), run).placements
    return Arrangement(
        model, tuple((numbers[own], frame, cells) for own, frame, cells in placements)
    )


def _caption(counted: SetCount) -> str:
    return f"{' '.join(counted.set)}\n{counted.distinct:,} distinct"
