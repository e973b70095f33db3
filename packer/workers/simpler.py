"""Counting a bare matrix by way of simpler ones: its independent parts, or its reduced form."""

import functools
from abc import abstractmethod

import numpy as np

from packer.cover.matrix import Matrix
from packer.cover.reduction import ENTRIES_FOR_A_REDUCTION, MOST_REDUCTION_WORK, can_be_reduced
from packer.cover.sums import item_groups
from packer.engine.goals import Count
from packer.engine.portfolio import Portfolio
from packer.engine.problem import Problem
from packer.engine.totals import Total
from packer.engine.worker import Unfit
from packer.runs.plan import Slot
from packer.workers.algorithm_x import CoverPlan, reduced_by, reduced_plan
from packer.workers.job import Job, MethodWorker

_PART = Slot[Total]("part", Total)
_REDUCTION = Slot[CoverPlan | None]("plan", CoverPlan | None)

# Either look comes before any bet, as it is short and may make the bets needless.
_SHARE = 100

# Work of looking for independent parts, for each entry of the matrix.
_PARTS_WORK_PER_ENTRY = 100

# The reduced matrix is counted in place of the whole if it has at most this share of its entries.
_MOST_ENTRIES_KEPT = 0.9


class _Product(MethodWorker[Count]):
    """The count is the product of those of some simpler matrices. Each gets all methods."""

    def __init__(self, job: Job[Count]) -> None:
        super().__init__(job)
        if self.problem.tiling is not None:
            raise Unfit("a puzzle's other workers see to that themselves")
        self._portfolio_for = job.portfolio_for
        self._factors: list[Matrix] = []
        self._in_hand: tuple[Count, Portfolio] | None = None

    @abstractmethod
    def _simpler_matrices(self) -> list[Matrix]:
        """Raises Unfit if there are none."""

    def share(self) -> float:
        return _SHARE

    def stake(self, rival_work: float) -> float:
        """It only looks against a rival. If both have found something, the first goes on."""
        return 0 if self._factors else rival_work

    def work_left(self, spent_by_all: float) -> float | None:
        """No method is quicker on the whole matrix, so this worker leads whatever it takes."""
        return 0 if self._factors else None

    def advance(self) -> None:
        self._factors = self._factors or self._simpler_matrices()
        product = 1
        for number, matrix in enumerate(self._factors):
            count_it = functools.partial(self._count, matrix)
            product *= self.run.plan.once(_PART.of(number), count_it).packings
            if product == 0:
                break
        self.goal.settle_with(Total(product))

    def _count(self, matrix: Matrix) -> Total:
        if self._in_hand is None:
            goal = Count(self.goal.method)
            self._in_hand = goal, self._portfolio_for(Problem(matrix), goal, self.run)
        goal, portfolio = self._in_hand
        portfolio.finish()
        self._in_hand = None
        return goal.total


class IndependentParts(_Product):
    """Problems with no item in common. The smallest comes first, as it may have no solution."""

    name = "parts"

    def least_turn(self) -> float:
        return _PARTS_WORK_PER_ENTRY * self.problem.entries

    def _simpler_matrices(self) -> list[Matrix]:
        matrix = self.problem.matrix
        self.run.meter.spend(self.least_turn())
        labels, group_of_item = np.unique(item_groups(matrix), return_inverse=True)
        group_of_option = group_of_item[matrix.items[matrix.starts[:-1]]]
        groups = zip(_members(group_of_item, len(labels)), _members(group_of_option, len(labels)))
        # Items that are neither needed nor used make no part.
        used = [(items, own) for items, own in groups if len(own) or matrix.low[items].any()]
        if len(used) < 2:
            raise Unfit("all its items hang together")
        parts = []
        for items, options in used:
            part = matrix.select(options)
            own_items = np.searchsorted(items, part.items).astype(np.int32)
            low, high = matrix.low[items], matrix.high[items]
            parts.append(Matrix(part.starts, own_items, part.marks, low, high, matrix.repeat))
        return sorted(parts, key=len)


def _members(groups: np.ndarray, count: int) -> list[np.ndarray]:
    """For each of `count` groups, the places at which it occurs in `groups`, rising."""
    ends = np.cumsum(np.bincount(groups, minlength=count))
    return np.split(np.argsort(groups, kind="stable"), ends[:-1])


class ReducedMatrix(_Product):
    """The matrix without what rules out nothing (see cover/reduction.py)."""

    name = "reduction"

    def __init__(self, job: Job[Count]) -> None:
        super().__init__(job)
        if self.problem.entries < ENTRIES_FOR_A_REDUCTION * len(self.problem.matrix):
            raise Unfit("its options are too small to be reduced")
        self._is_resumed = self.run.plan.has(_REDUCTION)

    def least_turn(self) -> float:
        return 0 if self._factors or self._is_resumed else MOST_REDUCTION_WORK

    def _simpler_matrices(self) -> list[Matrix]:
        plan = self.run.plan.once(_REDUCTION, self._plan_that_pays)
        if plan is None:
            raise Unfit("reducing leaves nearly all of it")
        return [reduced_by(plan, self.problem.matrix)]

    def _plan_that_pays(self) -> CoverPlan | None:
        matrix = self.problem.matrix
        if not can_be_reduced(matrix):
            return None
        plan = reduced_plan(matrix)
        entries_kept = len(reduced_by(plan, matrix).items)
        return plan if entries_kept <= _MOST_ENTRIES_KEPT * len(matrix.items) else None
