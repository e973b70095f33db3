"""Counting a puzzle for every way to take some cells out of its frame."""

import collections
import contextlib
import dataclasses
import itertools
import math
from collections.abc import Iterator

import numpy as np

from packer import limits
from packer.cover.matrix import Matrix
from packer.engine import methods
from packer.engine.goals import Count
from packer.engine.methods import GRAPH
from packer.engine.problem import Problem
from packer.engine.totals import keys_and_counts
from packer.errors import InputError, TimeLimit
from packer.frontier.counters import Counters, binding_counters
from packer.geometry.shapes import moved
from packer.model.changing import changed
from packer.model.frames import SubFrame
from packer.model.model import Model
from packer.runs.meter import NotQuick
from packer.runs.run import Run
from packer.runs.work import QUICK
from packer.solving.counting import Figures, count_packings
from packer.tiling.board import Board
from packer.tiling.tiling import Tiling
from packer.workers import answers

# Open cells up to which all rows are counted in one sweep. Each adds a bit to the keys.
_MOST_SWEPT_CELLS = 400

# The least work that one row takes by itself.
_WORK_PER_ROW = 3e6

MOST_ROWS = 1_000_000
Removed = tuple[tuple[int, int], ...]  # each cell as (sub-frame, its number there)


class Removals:
    """Iterating gives each way to remove the cells, in the order of the drawing."""

    def __init__(self, model: object, remove: int, symmetry: str, run: Run) -> None:
        if not isinstance(model, Model):
            raise InputError("an exact-cover problem has no cells to remove")
        self.model = model
        self.remove = remove
        self.symmetry = symmetry
        self.run = run
        self.cells = _open_cells(model)
        if remove >= len(self.cells):
            raise InputError(f"cannot remove {remove} of {len(self.cells)} cells")
        limits.require(_at_least_ways(len(self.cells), remove), MOST_ROWS, "rows or more")

        self._swept: dict[Removed, int] | None = None  # the raw counts that are not 0
        self._may_sweep = (
            methods.named(run.options.solver) is None
            and len(model.frames) == 1
            and not model.wraps
            and not model.rules  # a cell that is removed is no gap to them
            and not model.frames[0].optional.any()
            and len(self.cells) <= _MOST_SWEPT_CELLS
        )

    def __len__(self) -> int:
        return math.comb(len(self.cells), self.remove)

    def __iter__(self) -> Iterator[Removed]:
        return itertools.combinations(self.cells, self.remove)

    def name(self, cells: Removed) -> str:
        """Such as "r0c3 r2c1", with "l" for a layer and "A:" in front for one of `frames`."""
        words = []
        for number, cell in cells:
            frame = self.model.frames[number]
            spot = frame.spots[cell, : self.model.grid.dimensions].tolist()
            place = "".join([f"{axis}{value}" for axis, value in zip("rcl", spot)])
            words.append(f"{frame.name}:{place}" if self.model.separate else place)
        return " ".join(words)

    def figures(self, cells: Removed) -> Figures:
        if not self._may_sweep:
            return self._figures(cells)
        # The sweep may take the time of all rows. This row's own time begins when it ends.
        self._may_sweep = False
        control, seconds = self.run.control, self.run.control.seconds_left
        with (
            contextlib.suppress(NotQuick, TimeLimit, InputError),  # the last: too little memory
            self.run.plan.inside("sweep"),
            control.allowing(seconds * len(self)),
        ):
            self._swept = self._sweep()
        with control.allowing(seconds):
            return self._figures(cells)

    def _figures(self, cells: Removed) -> Figures:
        if self._swept is not None:
            raw = self._swept.get(tuple(sorted(cells)), 0)
            if raw == 0 or not self._is_symmetric_without(cells):
                return Figures(raw, distinct=raw)
        frames = tuple(
            _without(frame, [cell for own, cell in cells if own == number])
            for number, frame in enumerate(self.model.frames)
        )
        return count_packings(changed(self.model, frames=frames), self.symmetry, self.run)

    def _is_symmetric_without(self, cells: Removed) -> bool:
        """Whether some move takes what is left of the one frame onto itself."""
        left = np.delete(self.model.frames[0].cells, [cell for _, cell in cells], axis=0)
        images = np.sort(moved(self.model.grid, left))
        return bool((images[1:] == images[0]).all(axis=1).any())

    def _sweep(self) -> dict[Removed, int]:
        """All raw counts from one list, in which a gap on each cell is like a piece of its own."""
        (frame,) = self.model.frames
        all_optional = dataclasses.replace(frame, optional=np.ones(len(frame.cells), bool))
        model = changed(self.model, frames=(all_optional,), max_gaps=self.remove)
        board = Board(model, 0, self.run.control, is_part=False)
        tiling = _with_counter_for_each_gap(board.tiling, self.remove)
        once_each = np.ones(tiling.cells, np.int64)
        counters = Counters(np.append(binding_counters(board.tiling).most, once_each))

        with self.run.meter.patience(max(QUICK, _WORK_PER_ROW * len(self))):
            total = answers.count(Problem.of(tiling), Count(GRAPH, counters), self.run)
        keys, counts = keys_and_counts(total)

        # Counters are numbered from the first piece on, and the last of them are the gaps' own.
        sets = counters.unpack(keys, counters.most, counters.most)
        first_gap = tiling.ranges.extras.start - tiling.ranges.counters.start
        is_gap = sets.items >= first_gap
        # The graph bounds the gaps only from above, so some sets may have too few.
        has_enough = np.bincount(sets.owners[is_gap], minlength=len(sets)) == self.remove
        gaps = sets.items[is_gap & has_enough[sets.owners]].reshape(-1, self.remove) - first_gap
        raw: dict[Removed, int] = collections.defaultdict(int)
        for cells, count in zip(np.sort(board.order[gaps]).tolist(), counts[has_enough].tolist()):
            raw[tuple([(0, cell) for cell in cells])] += count
        return raw


def _open_cells(model: Model) -> list[tuple[int, int]]:
    def place_in_drawing(cell: tuple[int, int]) -> tuple[int, list[int]]:
        frame, number = cell
        drawing = frame if model.separate else 0
        return drawing, model.frames[frame].spots[number].tolist()

    cells = [(n, cell) for n, frame in enumerate(model.frames) for cell in frame.open.tolist()]
    return sorted(cells, key=place_in_drawing)


def _at_least_ways(cells: int, remove: int) -> int:
    """The number of ways, or a huge lower bound that is quicker to work out and to print."""
    most_factors, huge = 64, 10**18
    return min(math.comb(cells, min(remove, cells - remove, most_factors)), huge)


def _without(frame: SubFrame, cells: list[int]) -> SubFrame:
    kept = np.ones(len(frame.cells), bool)
    kept[cells] = False
    if not kept.any():
        raise InputError(f"nothing is left of sub-frame {frame.name}")
    new_numbers = np.cumsum(kept) - 1
    return dataclasses.replace(
        frame,
        spots=frame.spots[kept],
        cells=frame.cells[kept],
        optional=frame.optional[kept],
        colours=frame.colours[kept],
        placed=tuple(
            (piece, tuple(new_numbers[list(own)].tolist())) for piece, own in frame.placed
        ),
    )


def _with_counter_for_each_gap(tiling: Tiling, gaps: int) -> Tiling:
    """The tiling with at least so many gaps, in which extra n counts the gap on cell n."""
    old, old_ranges = tiling.matrix, tiling.ranges
    ranges = dataclasses.replace(old_ranges, extra_count=tiling.cells)

    def bounds(of_old: np.ndarray, of_extras: int) -> np.ndarray:
        return ranges.values(
            cells=of_old[old_ranges.cells],
            pieces=of_old[old_ranges.pieces],
            use=of_old[old_ranges.use],
            extras=of_extras,
            gap=of_old[old_ranges.gap],
        )

    low, high = bounds(old.low, 0), bounds(old.high, 1)
    low[ranges.gap] = max(low[ranges.gap], gaps)
    options = np.append(old.owners, np.flatnonzero(tiling.gaps))
    old_items = np.where(old.items == old_ranges.gap, ranges.gap, old.items)
    items = np.append(old_items, ranges.extras.start + tiling.optional)
    matrix = Matrix.from_entries(options, items, len(old), low, high)
    return Tiling(matrix, ranges, tiling.origin, tiling.neighbours, tiling.piece_sizes)
