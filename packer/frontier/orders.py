"""The orders in which a problem can be swept, and the tiling that each of them makes of it.

A puzzle comes with an order of its own, which goes in straight lines. That is the best for most
frames, but not for one with bends, arms or necks. A bare matrix has no order to begin with.
"""

import dataclasses
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from packer.cover.item_order import log_frontiers, narrow_order
from packer.cover.matrix import Matrix
from packer.frontier.cover_tiling import CoverTiling, renumbered
from packer.runs.units import Control
from packer.tiling.items import numbers_in
from packer.tiling.tiling import Tiling

# Work of finding an order and of making its tiling: in any case, and for each entry.
_ORDERING_WORK = 2_000_000
_ORDERING_WORK_PER_ENTRY = 150

# Bytes for each entry while that is done.
_ORDERING_BYTES_PER_ENTRY = 150

# By so much another order must lower the logarithm of the frontiers that a puzzle promises. Only
# its own order can look for pockets that no piece fills.
_LEAST_GAIN = 1.0


@dataclass(frozen=True)
class SweepOrder:
    """It is part of the stored format. For a bare matrix, see cover_tiling.py."""

    cells: np.ndarray
    pieces: np.ndarray  # the items of a bare matrix that are kept in tables


class Sweeps:
    """`own` is the matrix as a tiling, if it is a puzzle's."""

    def __init__(self, matrix: Matrix, own: Tiling | None) -> None:
        self.matrix = matrix
        self.own = own
        self._latest: tuple[SweepOrder, Tiling] | None = None

    @property
    def ordering_work(self) -> float:
        return _ORDERING_WORK + _ORDERING_WORK_PER_ENTRY * len(self.matrix.items)

    def fits_in(self, memory: int) -> bool:
        """A puzzle's placements have been given their room before."""
        return self.own is not None or _ORDERING_BYTES_PER_ENTRY * len(self.matrix.items) <= memory

    @property
    def may_have_better_order(self) -> bool:
        """A puzzle's frame that fills its box has none."""
        own = self.own
        if own is None:
            return False
        return own.boxed is None or own.boxed.max() >= own.cells

    @cached_property
    def _cover(self) -> CoverTiling:
        return CoverTiling(self.matrix)

    def first_order(self, effort: float, control: Control, with_pieces: bool = True) -> SweepOrder:
        """A good order for a bare matrix."""
        return SweepOrder(*self._cover.roles(effort, control, with_pieces))

    def better_order(self, control: Control) -> SweepOrder | None:
        """An order that promises far fewer frontiers than a puzzle's own, if one is found."""
        own = self.own
        assert own is not None
        not_in_frontiers = [*numbers_in(own.counters).tolist(), own.gap]
        matrix = own.matrix.without_items(not_in_frontiers)
        is_cell = np.arange(len(matrix.low)) < own.cells
        cells = narrow_order(matrix, is_cell, np.inf, control)
        gain = log_frontiers(matrix, np.arange(own.cells)) - log_frontiers(matrix, cells)
        return SweepOrder(cells, cells[:0]) if gain >= _LEAST_GAIN else None

    def tiling(self, order: SweepOrder | None) -> Tiling:
        """Its `origin` is that of the puzzle's tiling, or else names the matrix's options."""
        if order is None:
            assert self.own is not None
            return self.own
        if self._latest is None or self._latest[0] is not order:
            if self.own is None:
                self._latest = order, self._cover.tiling(order.cells, order.pieces)
            else:
                self._latest = order, _in_order(self.own, order.cells)
        return self._latest[1]


def _in_order(tiling: Tiling, cells: np.ndarray) -> Tiling:
    """The same tiling, in which cell n is what was `cells[n]`. It has lost its geometry."""
    numbers = np.arange(tiling.ranges.total, dtype=np.int32)
    numbers[cells] = np.arange(len(cells))
    old = tiling.matrix
    matrix, options = renumbered(old, numbers, cells, old.low, old.high)
    return dataclasses.replace(
        tiling.select(options),
        matrix=matrix,
        known_free=tiling.free_counters,
        neighbours=None,
        boxed=None,
        squares=None,
    )
