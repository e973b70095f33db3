"""The weights of a whole tiling, fitted ever more closely, and the costs that they give."""

from collections.abc import Generator

import numpy as np

from packer.native.arrays import Floats
from packer.optimum.costs import GAP_COST, Accounts, Costs
from packer.optimum.scaling import Scaling
from packer.runs.units import Control
from packer.tiling.tiling import Tiling

# Rounds of scaling at each temperature, in the first cooling, the second, and so on.
_SCALING_ROUNDS = (30, 300, 2400)


class Guides:
    def __init__(self, tiling: Tiling, control: Control) -> None:
        self.control = control
        self._accounts = Accounts(tiling)
        control.check()
        self.scaling = Scaling(tiling)
        self.weights: list[Floats] = []  # at each temperature of the last cooling
        self.tightest = self._accounts.costs(np.zeros(tiling.ranges.total), control)
        self._costs: dict[int, Costs] = {}  # by the temperature
        self._coolings = 0

    @property
    def least_gaps(self) -> int:
        return -(-self.tightest.base // GAP_COST)  # rounded up

    def cooling_is_due(self, work: int) -> bool:
        """After the first, each waits until the search has done as much work as it takes."""
        if self._coolings == len(_SCALING_ROUNDS):
            return False
        return not self._coolings or work >= self.scaling.work(_SCALING_ROUNDS[self._coolings])

    def cool(self) -> Generator[int, None, None]:
        self.weights = yield from self.scaling.cool(_SCALING_ROUNDS[self._coolings])
        self._costs.clear()
        self._coolings += 1
        # The weights for no temperature are extrapolated, so the coldest may be the better ones.
        rivals = self.costs_at(-1), self.costs_at(-2), self.tightest
        self.tightest = max(rivals, key=lambda costs: costs.base)

    def costs_at(self, temperature: int) -> Costs:
        """By its number, from the hottest on."""
        if temperature not in self._costs:
            self._costs[temperature] = self._accounts.costs(self.weights[temperature], self.control)
        return self._costs[temperature]
