"""The packings of one piece set that pass `where=`, and those that come apart."""

import dataclasses
import functools
from typing import NamedTuple

from packer.errors import muted
from packer.features.count import CountingTask
from packer.features.sets.figures import with_only
from packer.model.model import Model
from packer.puzzles.packing import Packing
from packer.runs.options import Progress
from packer.runs.plan import Slot
from packer.runs.run import Run
from packer.solving.sources import Wanted, one_packing


class SetFigures(NamedTuple):
    raw: int
    distinct: int | None
    partitions: int | None
    apart: int | None = None


_TESTED = Slot[list[SetFigures]]("tested", list[SetFigures])
_IN_HAND = Slot[SetFigures]("testing", SetFigures)


class SetTester:
    """A set is given as its pieces' numbers in `model`, and is searched as a puzzle of its own."""

    def __init__(self, model: Model, wanted: Wanted, run: Run) -> None:
        self.model = model
        self.wanted = wanted
        self.run = run

    def figures(self, sets: list[list[int]]) -> list[SetFigures]:
        plan = self.run.plan
        tested = plan.once(_TESTED, list)
        for pieces in sets[len(tested) :]:
            self.run.overall = Progress("piece sets", len(tested), len(tested) / len(sets), None)
            self.run.control.check()
            with muted():
                tested.append(plan.once(_IN_HAND, functools.partial(self._counted, pieces)))
            plan.drop(_IN_HAND)
        return tested

    def packing(self, pieces: list[int]) -> Packing:
        """One that is wanted. The set must have such a one."""
        if not pieces:
            return Packing(self.model, ())
        packing = one_packing(with_only(self.model, pieces), self.run, self._wanted_of(pieces))
        return self._in_whole_puzzle(packing, pieces)

    def _counted(self, pieces: list[int]) -> SetFigures:
        wanted = self._wanted_of(pieces)
        own = with_only(self.model, pieces)
        count = CountingTask(own, wanted.symmetry, wanted.where, wanted.apart, self.run).whole()
        assert count.raw is not None
        return SetFigures(count.raw, count.distinct, count.partitions, count.apart)

    def _wanted_of(self, pieces: list[int]) -> Wanted:
        where = self.wanted.where
        if where is None:
            return self.wanted
        return dataclasses.replace(
            self.wanted, where=lambda packing: where(self._in_whole_puzzle(packing, pieces))
        )

    def _in_whole_puzzle(self, packing: Packing, pieces: list[int]) -> Packing:
        """There each piece has all its names, and keeps its colour from set to set."""
        numbers = sorted(set(pieces))
        placements = tuple((numbers[own], frame, cells) for own, frame, cells in packing.placements)
        return Packing(self.model, placements, packing.moves)
