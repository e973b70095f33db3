"""Hunting with the shape beam alone, before any placements are made.

A large set is as a rule packed sooner than its placements could be made, and those may not even fit
in the memory. Only if the beam fails does it take its turns in the usual hunt.
"""

import math
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import Self

import numpy as np

from packer.cover.matrix import Matrix
from packer.engine.goals import Find, by_options
from packer.engine.methods import BEAM, Method
from packer.engine.portfolio import Portfolio
from packer.engine.problem import Problem
from packer.model.model import Model, Placement
from packer.runs.plan import Slot
from packer.runs.run import Run
from packer.solving.classes import PackingClasses
from packer.solving.fullest import showing_fullest
from packer.solving.preparing import most_entries
from packer.tiling.board import NO_PIECE
from packer.workers.beam import Beam
from packer.workers.job import Job
from packer.workers.staff import portfolio_for

# Entries of all placements, from which the shape beam goes before they are made; and the work that
# it gets for each of them and each packing, which is about what making them and starting takes.
_ENTRIES_WORTH_SPARING = 1_000_000
_WORK_PER_ENTRY = 100

_SEEN = Slot[list[Placement]]("seen", list[Placement])
_SCOPE = "unplaced"

_NOTHING = np.zeros(0, np.int32)
_NO_OPTIONS = Problem(Matrix.from_entries(_NOTHING, _NOTHING, 0, _NOTHING, _NOTHING))


class SeenPlacements:
    """It numbers placements as they are met, where no layout has numbered them all."""

    def __init__(self, placements: list[Placement]) -> None:
        self._placements = placements
        self._numbers = {placement: number for number, placement in enumerate(placements)}

    @property
    def placement_count(self) -> int:
        return len(self._placements)

    @property
    def pieces(self) -> np.ndarray:
        return np.array([*(piece for piece, _, _ in self._placements), NO_PIECE])

    def placement(self, number: int) -> Placement:
        return self._placements[number]

    def number_of(self, placement: Placement) -> int:
        if placement not in self._numbers:
            self._numbers[placement] = len(self._placements)
            self._placements.append(placement)
        return self._numbers[placement]


class UnplacedHunt:
    def __init__(self, model: Model, symmetry: str, wanted: int, run: Run) -> None:
        from packer.workers.shape_beam import shape_passes

        self.model = model
        self.symmetry = symmetry
        with run.plan.inside(_SCOPE):
            self.seen = SeenPlacements(run.plan.once(_SEEN, list))
            self.goal = Find(None, wanted, self._classes, run.plan)
            self._portfolio = Portfolio(self.goal, run)
        passes = shape_passes(model, self.seen.number_of)
        if passes is not None:
            self._portfolio.add(Beam(Job(_NO_OPTIONS, self.goal, run, portfolio_for), passes))

    @classmethod
    def if_worthwhile(
        cls, model: Model, symmetry: str, method: Method | None, wanted: int, run: Run
    ) -> Self | None:
        if method not in (None, BEAM) or most_entries(model) <= _ENTRIES_WORTH_SPARING:
            return None
        return cls(model, symmetry, wanted, run)

    def rows(self, is_last_resort: bool) -> Iterator[np.ndarray]:
        """As a rule, it gives up when a packing takes longer than the layout would."""
        patience = math.inf if is_last_resort else _WORK_PER_ENTRY * most_entries(self.model)
        portfolio, goal = self._portfolio, self.goal
        found_at = portfolio.spent
        with showing_fullest(self.model, self._fullest):
            while True:
                rows = goal.hand_out()
                if len(rows):
                    found_at = portfolio.spent
                    yield rows
                if goal.settled or not portfolio.workers or portfolio.spent > found_at + patience:
                    return
                portfolio.give_turn()

    @property
    def packings(self) -> list[list[Placement]]:
        return [list(map(self.seen.placement, numbers)) for numbers in self.goal.solutions]

    def _fullest(self) -> list[Placement]:
        return [] if self.goal.solutions else list(map(self.seen.placement, self.goal.fullest()))

    @cached_property
    def _packing_classes(self) -> PackingClasses:
        return PackingClasses(self.model, self.symmetry)

    def _classes(self, solutions: list[list[int]]) -> Sequence[Hashable]:
        if self.symmetry == "none":
            return by_options(solutions)
        return [self._packing_classes.of(map(self.seen.placement, each)) for each in solutions]
