"""The proof by weights, as a worker. It can only show that a puzzle has no packing."""

from packer.cover.weights import MAX_ITEMS, products
from packer.engine.goals import Find, Goal
from packer.engine.worker import Unfit
from packer.tiling.obstacles import Impossible, by_weights
from packer.workers.job import Job, MethodWorker

# Work of fitting the weights: in any case, and for each product that it takes.
_FIT_WORK = 5_000_000
_FIT_WORK_PER_PRODUCT = 0.7

# Weights seldom rule a puzzle out, so they are fitted only before a search so many times as long.
_SEARCH_PER_FIT = 20

# They wait until a search for solutions has failed for longer than they take. Before a count they
# come sooner, since that would otherwise go through the whole of a hopeless tree.
_SHARE_IN_FINDING = 0.3
_SHARE_OTHERWISE = 1


class Weights(MethodWorker[Goal]):
    name = "weights"

    def __init__(self, job: Job[Goal]) -> None:
        super().__init__(job)
        if self.problem.layout is None or len(self.problem.matrix.low) > MAX_ITEMS:
            raise Unfit("weights need a whole puzzle that is not too large")

    def least_turn(self) -> float:
        return _FIT_WORK + _FIT_WORK_PER_PRODUCT * products(self.problem.matrix)

    def share(self) -> float:
        return _SHARE_IN_FINDING if isinstance(self.goal, Find) else _SHARE_OTHERWISE

    def stake(self, rival_work: float) -> float:
        return rival_work / _SEARCH_PER_FIT

    def advance(self) -> None:
        """Raises Impossible, which has the proof in words."""
        if self.goal.has_solution:
            raise Unfit("there is a packing")
        assert self.problem.layout is not None
        self.run.meter.spend(self.least_turn())
        proof = by_weights(self.problem.layout, self.run.control)
        if proof:
            raise Impossible(proof)
        raise Unfit("no weights rule it out")
