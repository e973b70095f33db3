"""Partitions that a user gives, as rows of the puzzle's own lists."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from packer.cover.matrix import digest
from packer.errors import InputError, notes
from packer.native.wide import word_rows
from packer.runs.meter import NotQuick
from packer.runs.plan import Slot
from packer.runs.run import Run
from packer.runs.units import Control, Step, Unit
from packer.subframes.expansion import PARTITION_BATCH, Partition
from packer.subframes.lists import Lists
from packer.tiling.board import Board
from packer.tiling.layout import Layout

_WHOLE_LISTS = Slot[bool]("whole lists", bool)
_MOST_ORDERS = 10**7  # partitions, once congruent sub-frames are told apart

# Work for counting the packings of one piece set that a user gives. Whole lists are made instead
# if they take less than all those sets would.
_WORK_PER_GIVEN_SET = 3e6


@dataclass(frozen=True)
class GivenPartitions:
    """Each has one piece set for each sub-frame, and together the right number of each piece."""

    sets: np.ndarray  # [different set, piece]: its copies
    members: np.ndarray  # [partition, place on its line]: the set there
    lines: list[int]  # of the partitions, in `file`
    file: str

    def identity(self) -> str:
        return digest(self.sets, self.members)


def lists_for(given: GivenPartitions, layout: Layout, run: Run) -> Lists:
    """The whole lists, if those are cheaper than to count the given sets one by one."""
    if run.plan.get(_WHOLE_LISTS) is not False:
        try:
            with run.meter.patience(_WORK_PER_GIVEN_SET * len(given.sets)):
                return Lists(layout, run)
        except NotQuick:
            run.plan.put(_WHOLE_LISTS, False)
    counts = _counter_values(given, layout)
    only = [counts[_may_fill(counts, board)] for board in layout.boards]
    return Lists(layout, run, only=only)


def _counter_values(given: GivenPartitions, layout: Layout) -> np.ndarray:
    """For each set, its pieces and then its `use`."""
    used = given.sets.sum(axis=1) if layout.model.use else np.zeros(len(given.sets), np.int64)
    return np.column_stack([given.sets, used])


def _may_fill(counts: np.ndarray, board: Board) -> np.ndarray:
    """Which sets have the right area for a sub-frame, and only pieces that may lie there."""
    tiling = board.tiling
    low, high = tiling.matrix.low[tiling.counters], tiling.matrix.high[tiling.counters]
    gaps = tiling.cells - counts[:, : len(board.model.pieces)] @ board.model.sizes
    within_bounds = ((low <= counts) & (counts <= high)).all(axis=1)
    return within_bounds & (gaps >= 0) & (gaps <= tiling.most_gaps)


def as_rows(given: GivenPartitions, lists: Lists, congruent: list[list[int]]) -> list[Partition]:
    """The different partitions that can be packed.

    `congruent` has the groups of sub-frames among which a partition is unordered. If the layout
    tells them apart, the partition stands for each of its orders.
    """
    layout = lists.layout
    counts = _counter_values(given, layout)
    may_fill = np.array([_may_fill(counts, board) for board in layout.boards])
    rows = np.array(
        [_rows_of(counts, may_fill[kind], kind, lists) for kind in range(len(may_fill))]
    )

    # [sub-frame, place on a line, partition]: whether that set fills that sub-frame.
    fills = (rows >= 0)[layout.kind_of][:, given.members.T]
    places = _places(np.asarray(fills.all(axis=2)), congruent, given.file)
    if places is None:
        places = list(range(len(layout.kind_of)))
    sets = given.members[:, places]  # [partition, sub-frame]
    _check_areas(may_fill[layout.kind_of, sets], given, layout)

    can_be_packed = (rows[layout.kind_of, sets] >= 0).all(axis=1)
    if not can_be_packed.all():
        first = given.lines[int(can_be_packed.argmin())]
        failures = int((~can_be_packed).sum())
        notes.info(f"partitions that cannot be packed: {failures:,}; the first is on line {first}")
    sets = sets[can_be_packed]
    if len(congruent) < len(layout.kinds):
        sets = _in_every_order(sets, congruent)
    partitions = np.sort(rows[layout.kind_of, sets]).tolist()
    return list(dict.fromkeys(map(tuple, partitions)))


def _rows_of(counts: np.ndarray, may_fill: np.ndarray, kind: int, lists: Lists) -> np.ndarray:
    """The row of each set in one kind's list, or -1."""
    counters = lists.counters
    has_key = may_fill & (counts <= counters.most[: counts.shape[1]]).all(axis=1)
    keys = [counters.key(dict(enumerate(each))) for each in counts[has_key].tolist()]
    rows = np.full(len(counts), -1)
    rows[has_key] = lists.rows.find(kind, word_rows(keys, counters.width))
    return rows


def _places(fills: np.ndarray, congruent: list[list[int]], file: str) -> list[int] | None:
    """For each sub-frame, the place of its set on a line; None if no order suits all lines.

    `fills[frame, place]` says that all sets in that place fill the sub-frame. The sub-frames' own
    order is taken if it suits. Lists may have been combined in another, which is taken if it is
    the only one.
    """
    if fills.diagonal().all():
        return list(range(len(fills)))
    orders = list(itertools.islice(_orders(fills, congruent, set(range(len(fills)))), 2))
    if len(orders) > 1:
        cause = (
            "it is open which set is for which sub-frame: give the sets in the sub-frames' order"
        )
        raise InputError(cause, file=file)
    return [orders[0][frame] for frame in range(len(fills))] if orders else None


def _orders(fills: np.ndarray, groups: list[list[int]], free: set[int]) -> Iterator[dict[int, int]]:
    """The ways to give each group of congruent sub-frames some of the `free` places."""
    if not groups:
        yield {}
        return
    frames, *later_groups = groups
    suitable = [place for place in sorted(free) if fills[frames[0], place]]
    for places in itertools.combinations(suitable, len(frames)):
        for later in _orders(fills, later_groups, free.difference(places)):
            yield {**dict(zip(frames, places)), **later}


def _check_areas(may_fill: np.ndarray, given: GivenPartitions, layout: Layout) -> None:
    if may_fill.all():
        return
    partition, frame = np.argwhere(~may_fill)[0].tolist()
    name = layout.model.frames[frame].name
    cause = (
        f"set {frame + 1} has the wrong area or pieces for sub-frame {name}: "
        "a line has one set for each sub-frame, in their order"
    )
    raise InputError(cause, given.lines[partition], given.file)


def _in_every_order(sets: np.ndarray, congruent: list[list[int]]) -> np.ndarray:
    orders = math.prod(math.factorial(len(frames)) for frames in congruent)
    if orders * len(sets) > _MOST_ORDERS:
        raise InputError(f"with --raw, these are over {_MOST_ORDERS:,} partitions in all orders")
    frames = [frame for group in congruent for frame in group]
    ordered = []
    for groups in itertools.product(*map(itertools.permutations, congruent)):
        permuted = np.empty_like(sets)
        permuted[:, frames] = sets[:, [frame for group in groups for frame in group]]
        ordered.append(permuted)
    return np.concatenate(ordered)


class PartitionList:
    """A search that only hands out some partitions. Its unit is a range of them."""

    def __init__(self, partitions: Sequence[Partition]) -> None:
        assert partitions
        self.partitions = np.array(partitions, np.int32)

    def fingerprint(self) -> str:
        return digest(self.partitions)

    def advance(self, unit: Unit, budget: int, control: Control) -> Step:
        total = len(self.partitions)
        ((_, first, stop, _),) = unit or [[0, 0, total, total]]
        end = min(stop, first + PARTITION_BATCH)
        rest = [[[0, end, stop, total]]] if end < stop else []
        return Step([end - first], rest, self.partitions[first:end])
