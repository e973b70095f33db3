"""The figures of the solutions for which a function of the user's is true."""

from packer.cover.problem import ExactCover
from packer.model.model import Model
from packer.puzzles.packing import Packing
from packer.runs.run import Run
from packer.solving.counting import Figures
from packer.solving.sources import ChoiceSource, PackingSource, Wanted, Where, first_of_class
from packer.solving.stream import OBJECTS_AT_ONCE, Solutions
from packer.tiling.symmetry import Symmetry


def figures_where(
    where: Where, problem: Model | ExactCover, symmetry: str, run: Run, at_most: int | None
) -> Figures:
    """The count stops at `at_most` distinct solutions. It leaves nothing in the plan."""
    with run.plan.scratch():
        if isinstance(problem, ExactCover):
            source = ChoiceSource(problem, Wanted(where=where), run)
            return Figures(Solutions(source, run, at_most).count())

        every = Solutions(PackingSource(problem, Wanted(raw=True), run), run, None)
        is_divided = len(problem.frames) > 1
        is_first, kinds = first_of_class(problem, symmetry), Symmetry(problem, symmetry).kinds
        raw = distinct = 0
        partitions = set()
        for packing in (each for some in every.batches(OBJECTS_AT_ONCE) for each in some.objects()):
            run.control.check()
            if not where(packing):
                continue
            raw += 1
            distinct += is_first(packing)
            if is_divided:
                partitions.add(_partition(packing, kinds))
            if distinct == at_most:
                break
    return Figures(raw, distinct, len(partitions) if is_divided else None)


def _partition(packing: Packing, kinds: list[list[int]]) -> tuple[object, ...]:
    """The piece sets of a packing. Those of one kind of sub-frame are in no order."""
    sets: list[list[int]] = [[] for _ in packing.model.frames]
    for piece, frame, _ in sorted(packing.placements):
        sets[frame].append(piece)
    return tuple(tuple(sorted(tuple(sets[frame]) for frame in kind)) for kind in kinds)
