"""`sets`: the figures of each piece set that fills the frame."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Unpack

from packer.engine import methods
from packer.engine.methods import Ability
from packer.errors import notes
from packer.features.common import Keywords, Source
from packer.features.families.outputs import Outputs, Outs, exact, paths_of
from packer.features.families.run import begin_family
from packer.features.sets.figures import check_sets, figures_by_set
from packer.features.sets.filters import SetFigures, SetTester
from packer.formats.loading import load
from packer.model.arrangement import names_of
from packer.model.model import Model
from packer.puzzles.puzzle import Puzzle
from packer.solving.preparing import why_none
from packer.solving.sources import Wanted, Where, check_where
from packer.tiling.obstacles import Impossible
from packer.tiling.symmetry import Symmetry

_COLUMNS = ("set", "raw", "distinct", "partitions")
_LAST_COLUMNS = ("apart", "twins")
_SAFE_IN_JSON = 1 << 53  # a reader that makes floats of numbers may round a larger one


@dataclass(frozen=True)
class SetCount:
    """The figures of the puzzle that has just these pieces."""

    set: list[str]  # the name of each copy
    raw: int
    distinct: int | None
    partitions: int | None  # None if the frame is undivided
    pieces: list[int] = field(repr=False)  # their numbers
    taken_apart: bool = field(default=False, repr=False)  # the packings were tested
    apart: int | None = None  # the distinct packings that come apart; None if that is unknown
    # The other sets of the result to which a symmetry of the puzzle takes this one.
    twins: list[list[str]] = field(default_factory=list)

    @property
    def is_undecided(self) -> bool:
        """Whether the memory was too small to take some of its packings apart."""
        return self.taken_apart and self.apart is None

    def as_json(self) -> dict[str, object]:
        figures = {"raw": self.raw, "distinct": self.distinct}
        if self.partitions is not None:
            figures["partitions"] = self.partitions
        if self.taken_apart:
            figures["apart"] = self.apart
        line = {"set": self.set, **(figures if self.raw <= _SAFE_IN_JSON else exact(**figures))}
        return {**line, "twins": self.twins} if self.twins else line


def sets(
    puzzle: Source,
    *,
    unique: bool = False,
    apart: bool = False,
    where: Where | None = None,
    out: Outs = None,
    captions: bool = True,
    symmetry: str = "all",
    **options: Unpack[Keywords],
) -> list[SetCount]:
    """Count the packings of each piece set. `unique` keeps those with one distinct packing.

    `where` and `apart` are as for `count`. With `apart`, `unique` keeps the sets of which one
    distinct packing comes apart. If the frame cannot hold all the pieces that a packing needs,
    every piece is optional.
    """
    given, run = begin_family(puzzle, {"task": "sets", "symmetry": symmetry}, options, apart)
    model = _with_a_choice(given)
    check_sets(model)
    check_where(where, run)
    methods.required(run.options.solver, Ability.MAKE_LISTS)
    if apart:
        from packer.solving.apart import can_be_taken_apart

        can_be_taken_apart(model, run.options.solver)
    tester = SetTester(model, Wanted(symmetry, where=where, apart=apart), run)
    outputs: Outputs[SetCount] = Outputs(
        paths_of(out), [given.file], "sets", _COLUMNS, captions, _LAST_COLUMNS
    )
    with run, outputs:
        found = [row for row in _rows(tester) if not unique or _may_be_unique(row)]
        _add_twins(found, tester)
        if any(row.is_undecided for row in found):
            notes.warning(
                "for some sets it is unknown how many packings come apart, since the memory ran "
                "out; give a larger --memory"
            )
        outputs.write(found)
        drawn = [row for row in found if row.apart] if apart else found
        outputs.draw(drawn, {"Piece sets": lambda row: tester.packing(row.pieces)}, _caption)
        run.finish({"sets": len(found)})
    return found


def _rows(tester: SetTester) -> Iterator[SetCount]:
    """The lists give the sets and their figures. A filter has each set counted once more."""
    model, wanted, run = tester.model, tester.wanted, tester.run
    try:
        counted = figures_by_set(model, wanted.symmetry, run)
    except Impossible as proof:
        notes.info(why_none(model, str(proof)))
        return
    every_set = [pieces for pieces, _ in counted]
    figures: Iterable[SetFigures]
    if wanted.apart or wanted.where is not None:
        figures = tester.figures(every_set)
    else:
        figures = (SetFigures(own.raw, own.distinct, own.partitions) for _, own in counted)
    for pieces, (raw, distinct, partitions, apart) in zip(every_set, figures, strict=True):
        run.control.check()
        if raw:
            names = _names(model, pieces)
            yield SetCount(names, raw, distinct, partitions, pieces, wanted.apart, apart)


def _may_be_unique(row: SetCount) -> bool:
    return row.is_undecided or (row.apart if row.taken_apart else row.distinct) == 1


def _add_twins(rows: list[SetCount], tester: SetTester) -> None:
    if len(rows) < 2:
        return
    _identity, *exchanges = Symmetry(tester.model, tester.wanted.symmetry).exchanges
    if not exchanges:
        return
    piece_maps = [exchange.pieces.tolist() for exchange in exchanges]
    names_by_pieces = {tuple(row.pieces): row.set for row in rows}
    for after in piece_maps:
        tester.run.control.check()
        for row in rows:
            twin = names_by_pieces.get(tuple(sorted(map(after.__getitem__, row.pieces))))
            if twin is not None and twin is not row.set and twin not in row.twins:
                row.twins.append(twin)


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


def _caption(row: SetCount) -> str:
    apart = f", {row.apart:,} apart" if row.apart else ""
    return f"{' '.join(row.set)}\n{row.distinct:,} distinct{apart}"
