"""Any exact-cover problem as a tiling, so that it can be swept.

Its items take three roles. Those that are covered exactly once are the cells. Those that occur all
along the sweep are the pieces, which the tables keep track of. All others are conditions.

An option without a cell gets one of its own, which a further option can fill instead. So the sweep
decides there whether to choose it. Such cells are numbered after the problem's own items.
"""

import numpy as np

from packer.cover.item_order import live_ranges, narrow_order, places_of_options
from packer.cover.matrix import Matrix, offsets
from packer.cover.sums import transposed
from packer.native.arrays import Int64s
from packer.runs.units import Control
from packer.tiling.items import ItemRanges
from packer.tiling.tiling import Tiling

# An item is like a piece if it is live for the first share of the sweep, and has options at the
# second share of the places, and at so many.
_PIECE_SHARE_OF_SWEEP = 0.6
_PIECE_SHARE_OF_PLACES = 1 / 3
_FEWEST_PIECE_PLACES = 4

# Such items past which their keys would be too wide for the tables.
_MOST_PIECES = 256

# Fewer such items are cheaper in the frontiers. And where one option has more of them than the
# second number, they are the problem itself: a graph that ignored them would rule nothing out.
_FEWEST_PIECES = 4
_MOST_PIECES_OF_AN_OPTION = 2

NO_ORIGIN = -1  # Of an option which says that one of the problem's is not chosen.


class CoverTiling:
    """Makes tilings whose packings are a matrix's solutions. Their `origin` names its options."""

    def __init__(self, matrix: Matrix) -> None:
        assert not matrix.repeat
        self.origin = matrix.fitting()
        self.matrix = matrix if len(self.origin) == len(matrix) else matrix.select(self.origin)
        self._leave_out_idle_limits()
        has_cell = self._have(self._is_cell())
        if not has_cell.all():
            self._add_cells(np.flatnonzero(~has_cell))

    def _is_cell(self) -> np.ndarray:
        return (self.matrix.low == 1) & (self.matrix.high == 1)

    def _leave_out_idle_limits(self) -> None:
        """Take those items out of the options that the cells have no room to cover too often.

        A frontier would keep their counts, and so merge with few others.
        """
        matrix, is_cell = self.matrix, self._is_cell()
        is_idle = (matrix.low == 0) & (matrix.high > 1)
        if not is_idle.any():
            return
        areas = np.bincount(matrix.owners[is_cell[matrix.items]], minlength=len(matrix))
        entry_areas = areas[matrix.owners]
        # How often the item would be covered if options like this one filled all cells.
        filling = matrix.marks.astype(np.int64) * is_cell.sum() // np.maximum(entry_areas, 1)
        may_bind = (filling > matrix.high[matrix.items]) | (entry_areas == 0) | (matrix.marks < 0)
        is_idle[matrix.items[may_bind]] = False
        self.matrix = matrix.without_items(np.flatnonzero(is_idle).tolist())

    def _have(self, items: np.ndarray) -> np.ndarray:
        """Which options have one of the items that are flagged."""
        matrix = self.matrix
        return np.bincount(matrix.owners[items[matrix.items]], minlength=len(matrix)) > 0

    def _add_cells(self, options: Int64s) -> None:
        old = self.matrix
        cells = len(old.low) + np.arange(len(options))
        ones = np.ones(len(options), np.int64)
        sizes = np.append(old.sizes, ones)
        sizes[options] += 1
        at = np.append(old.starts[options], ones * len(old.items))
        self.matrix = Matrix(
            starts=offsets(sizes),
            items=np.insert(old.items, at, np.tile(cells, 2)),
            marks=np.insert(old.marks, at, 1),
            low=np.append(old.low, ones),
            high=np.append(old.high, ones),
        )
        self.origin = np.append(self.origin, ones * NO_ORIGIN)

    def roles(
        self, effort: float, control: Control, with_tables: bool = True
    ) -> tuple[Int64s, Int64s]:
        """The cells in a good order, and the pieces. The order gets about so much work."""
        if not len(self.matrix):
            return np.flatnonzero(self._is_cell()), np.zeros(0, np.int64)
        is_cell = self._is_cell()
        order = narrow_order(self.matrix, is_cell, effort, control)
        is_piece = self._pieces(order) & with_tables
        if is_piece[order].any():
            order = narrow_order(self.matrix, is_cell & ~is_piece, effort, control)
        return order, np.flatnonzero(is_piece)

    def _everywhere(self, places: Int64s) -> np.ndarray:
        """Which items occur all along a sweep in which the options have these places."""
        matrix = self.matrix
        count = len(matrix.low)
        used_places, ranks = np.unique(places, return_inverse=True)
        pairs = np.sort(ranks[matrix.owners] * count + matrix.items)
        ranks, items = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], count)
        firsts, lasts = live_ranges(ranks, items, count)
        lives_long = lasts - firsts + 1 >= _PIECE_SHARE_OF_SWEEP * len(used_places)
        enough = max(_PIECE_SHARE_OF_PLACES * len(used_places), _FEWEST_PIECE_PLACES)
        return lives_long & (np.bincount(items, minlength=count) >= enough)

    def _pieces(self, order: Int64s) -> np.ndarray:
        """Which items are better kept in tables than in the frontiers."""
        matrix = self.matrix
        places = places_of_options(matrix, order)
        is_piece = self._everywhere(places)
        is_piece[matrix.items[matrix.marks < 0]] = False
        without_cell = ~self._have(self._is_cell() & ~is_piece)
        is_piece[order[places[without_cell]]] = False

        most_of_an_option = np.bincount(matrix.owners[is_piece[matrix.items]]).max(initial=0)
        is_useful = _FEWEST_PIECES <= is_piece.sum() <= _MOST_PIECES
        return is_piece & (is_useful and most_of_an_option <= _MOST_PIECES_OF_AN_OPTION)

    def tiling(self, cells: Int64s, pieces: Int64s) -> Tiling:
        matrix = self.matrix
        is_condition = np.ones(len(matrix.low), bool)
        is_condition[cells] = is_condition[pieces] = False
        ranges = ItemRanges(len(cells), len(pieces), condition_count=int(is_condition.sum()))
        numbers = np.empty(len(matrix.low), np.int32)
        numbers[cells] = np.arange(len(cells))
        numbers[pieces] = np.arange(ranges.pieces.start, ranges.pieces.stop)
        numbers[is_condition] = np.arange(ranges.conditions.start, ranges.conditions.stop)

        # A bound that cannot be reached is lowered, since a key has bits for all of it.
        all_marks = np.bincount(matrix.items, np.abs(matrix.marks), len(matrix.low))
        low, high = np.zeros((2, ranges.total), np.int64)
        low[numbers] = matrix.low
        high[numbers] = np.minimum(matrix.high, np.maximum(all_marks, matrix.low))

        swept, options = renumbered(matrix, numbers, cells, low, high)
        none_free = np.zeros(ranges.counters.stop - ranges.counters.start, bool)
        return Tiling(swept, ranges, self.origin[options], known_free=none_free)


def renumbered(
    matrix: Matrix, numbers: np.ndarray, cells: Int64s, low: Int64s, high: Int64s
) -> tuple[Matrix, Int64s]:
    """The matrix for a sweep of `cells` in this order, and the old number of each of its options.

    `numbers` has the new number of each item, and the bounds are those of the new items.
    """
    by_place = np.argsort(places_of_options(matrix, cells), kind="stable")
    ranks = np.argsort(by_place).astype(np.int32)
    # Transposing twice leaves the items of each option rising.
    item_starts, options, marks = transposed(
        matrix.starts, numbers[matrix.items], matrix.marks, len(low)
    )
    starts, items, marks = transposed(item_starts, ranks[options], marks, len(matrix))
    return Matrix(starts, items, marks, low, high), by_place
