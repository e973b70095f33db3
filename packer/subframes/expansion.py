"""From partitions to packings: each row of a partition is expanded into the ways to pack it.

The packings of one partition are numbered, so a unit can name any range of them:

    [ROW, row, ...] for each row of the partition, then [RANK, first, stop, total]

Any other unit belongs to the search for the partitions.
"""

import bisect
import collections
import functools
import math
import threading
from collections.abc import Collection, Sequence

import numpy as np

from packer.cover.matrix import padded
from packer.frontier.graph import Graph
from packer.frontier.walk import WalkSearch
from packer.runs.units import Caching, Control, Search, Step, Unit
from packer.runs.work import SLICE
from packer.subframes.lists import BaseLists
from packer.subframes.multisets import multiset_count, multiset_of_rank
from packer.tiling.canonical import LeastImages, Likenesses
from packer.workers.algorithm_x import algorithm_x, make_plan

ROW, RANK = -10, -11  # keys of a unit's levels, which no other search uses

# Partitions in one step's output. Each becomes a unit, which a save has to write.
PARTITION_BATCH = 32

# Piece sets whose searches are kept at hand, and classes of one set's packings in one page.
_CACHED_SETS = 1 << 14
_CLASSES_IN_A_PAGE = 128

# Work for putting one packing together in Python; and the packings that a new partition is worth.
_WORK_PER_PACKING = 20_000
_PACKINGS_PER_PARTITION = 10

Partition = tuple[int, ...]  # its rows, rising


class _RowPackings:
    """One row's packings, one of each class, by their rank.

    They are listed page by page. Only the page in hand is held, with the unit that gives each page.
    """

    def __init__(self, search: Search) -> None:
        self.search = search
        self.lock = threading.Lock()
        self.page_units: list[Unit] = [[]]
        self.page_ranks = [0]  # the rank of each page's first packing
        self.page = np.zeros((0, 0), np.int32)
        self.first_rank = 0  # of the page in hand

    def packing(self, rank: int, control: Control) -> list[int]:
        with self.lock:
            number = bisect.bisect_right(self.page_ranks, rank) - 1
            while not 0 <= rank - self.first_rank < len(self.page):
                control.check()
                self._turn_to(number, control)
                number += 1
            return self.page[rank - self.first_rank].tolist()

    def _turn_to(self, number: int, control: Control) -> None:
        assert number < len(self.page_units), "a row has fewer classes than were counted"
        step = self.search.advance(self.page_units[number], SLICE, control)
        self.page = self.page[:0] if step.output is None else step.output
        self.first_rank = self.page_ranks[number]
        is_last_known = number == len(self.page_units) - 1
        if is_last_known and step.rest:
            (next_unit,) = step.rest
            self.page_units.append(next_unit)
            self.page_ranks.append(self.first_rank + len(self.page))


class Expansion(Caching):
    """A search whose outputs are packings, one of each class, as rows of placements."""

    def __init__(
        self,
        lists: BaseLists,
        partitions: Search,
        graphs: Sequence[Graph | None],
        batch: int,
        among: Collection[Partition] | None = None,
    ) -> None:
        """`partitions` lists them: all, or just those `among`.

        A kind of sub-frame with one of `graphs` is packed on that, any other by Algorithm X.
        """
        layout = self.layout = lists.layout
        self.rows = lists.rows
        self.ranges = lists.ranges
        self.partitions = partitions
        self.walks = [None if each is None else WalkSearch(each, lists.counters) for each in graphs]
        self.batch = batch
        self.among = among
        self.classes = lists.classes_fixed_by(layout.symmetry.identity)
        self.option_maps = [
            board.orbits(layout.symmetry.own_maps(board.number)).options for board in layout.boards
        ]
        # Symmetry (b) needs these only to see if a partition's image is `among` the given ones.
        exchanges = layout.symmetry.exchanges if among is not None else []
        self.row_maps = [lists.rows_after(exchange) for exchange in exchanges]
        self.reset()

    def reset(self) -> None:
        self._likenesses = Likenesses(self.layout)
        self._packings_of = functools.lru_cache(_CACHED_SETS)(self._new_row_packings)
        self._least_walks = [
            None if walk is None else LeastImages(walk, walk.graph.tiling.origin, maps)
            for walk, maps in zip(self.walks, self.option_maps)
        ]

    def fingerprint(self) -> str:
        of_walks = "".join("x" if walk is None else walk.fingerprint() for walk in self.walks)
        return self.partitions.fingerprint() + of_walks

    def advance(self, unit: Unit, budget: int, control: Control) -> Step:
        units = [unit] if _is_range(unit) else self._next_partitions(unit, budget, control)
        packings: list[list[int]] = []
        room = min(self.batch, max(budget // _WORK_PER_PACKING, 1))
        while room > 0 and units and _is_range(units[0]):
            *row_levels, (_, first, stop, total) = units.pop(0)
            partition = tuple(row for _, row, _, _ in row_levels)
            end = min(stop, first + room)
            packings += self._packings(partition, range(first, end), control)
            if end < stop:
                units.insert(0, [*row_levels, [RANK, end, stop, total]])
            room -= (end - first) + _PACKINGS_PER_PARTITION
        return Step([len(packings)], units, padded(packings) if packings else None)

    def _next_partitions(self, unit: Unit, budget: int, control: Control) -> list[Unit]:
        """A unit for each of some more partitions, and then what is left of the search for them."""
        step = self.partitions.advance(unit, budget, control)
        found = [] if step.output is None else np.sort(step.output).tolist()
        return [*(self._unit_of([row for row in rows if row >= 0]) for rows in found), *step.rest]

    def _unit_of(self, partition: list[int]) -> Unit:
        uses = collections.Counter(partition)
        total = math.prod(multiset_count(int(self.classes[row]), n) for row, n in uses.items())
        row_levels = [[ROW, row, row + 1, len(self.classes)] for row in partition]
        return [*row_levels, [RANK, 0, total, total]]

    def _new_row_packings(self, row: int) -> _RowPackings:
        kind = self.rows.list_of(row)
        maps = self.option_maps[kind]
        counts = self.rows.counts_of(row)[self.ranges.counters]
        batch = int(min(self.classes[row], _CLASSES_IN_A_PAGE)) * len(maps)
        walk, least_walk = self.walks[kind], self._least_walks[kind]
        if walk is not None and least_walk is not None:
            return _RowPackings(least_walk.around(walk.using(counts, batch)))
        tiling = self.layout.boards[kind].tiling.with_counts(counts)
        search = algorithm_x(tiling.matrix, make_plan(tiling.matrix), batch)
        return _RowPackings(LeastImages(search, tiling.origin, maps))

    def _packings(self, partition: Partition, ranks: range, control: Control) -> list[list[int]]:
        """A rank has one digit for each different row: which multiset of its classes is meant."""
        layout = self.layout
        # Rows rise by kind, so this is the first placement of each row's sub-frame.
        firsts = [int(layout.firsts[frame]) for frames in layout.kinds for frame in frames]
        digits = [
            (self._packings_of(row), int(self.classes[row]), uses)
            for row, uses in collections.Counter(partition).items()
        ]
        exchanges = self._exchanges_to_compare(partition)
        packings = []
        for rank in ranks:
            parts = []
            for row_packings, classes, uses in digits:
                rank, digit = divmod(rank, multiset_count(classes, uses))
                for member in multiset_of_rank(digit, classes, uses):
                    parts.append(row_packings.packing(member, control))
            packing = [
                first + option
                for first, part in zip(firsts, parts)
                for option in part
                if option >= 0
            ]
            if not exchanges or self._is_least(packing, exchanges):
                packings.append(packing)
        return packings

    def _exchanges_to_compare(self, partition: Partition) -> list[int]:
        """Those, but the identity, that take a partition to one which is expanded too."""
        others = range(1, len(self.layout.symmetry.exchanges))
        if self.among is None:
            return list(others)
        return [
            number
            for number in others
            if tuple(sorted(self.row_maps[number][list(partition)].tolist())) in self.among
        ]

    def _is_least(self, packing: list[int], exchanges: list[int]) -> bool:
        likenesses = self._likenesses.after_exchanges(packing)
        return all(likenesses[0] <= likenesses[number] for number in exchanges)


def _is_range(unit: Unit) -> bool:
    """Whether a unit is a range of one partition's packings."""
    if not unit:
        return False
    key, _, _, _ = unit[-1]
    return key == RANK
