"""A strip's placements, which are read off one member that is long enough: the *sample*.

The packings that a symmetry leaves as they are make a strip too, whose cells and options are
orbits. If the symmetry swaps the two ends, that strip is *folded*. It runs from the middle
outwards, so that only its first few sections differ from the others:

    sections of the frame    0 1 2 3 4 5 6        0 1 2 3 4 5
    sections of the strip    3 2 1 0 1 2 3        2 1 0 0 1 2
"""

import dataclasses
from typing import NamedTuple

import numpy as np

from packer.cover.matrix import Matrix, offsets
from packer.frontier.sweep import sweep_of
from packer.frontier.windows import Sweep
from packer.model.model import Model
from packer.native.arrays import Int64s
from packer.tiling.board import Board
from packer.tiling.orbits import Orbits, orbit_leaders
from packer.tiling.tiling import Tiling, by_first_cell

# Cells of the largest sample. A strip that needs more is too wide for a window anyway.
CELLS_OF_A_SAMPLE = 20_000

# Sections that a sample has to spare, so that its far end is never in sight.
_SPARE_SECTIONS = 4


class Strip(NamedTuple):
    """Some sections, of which the last is repeated for ever."""

    sweep: Sweep
    section_starts: Int64s  # For each place, the first place of its section,
    section_ends: Int64s  # and that of the next section.


def sample_length(reach: int, folded: bool) -> int:
    """The sections that a sample needs, if no piece spans more than `reach`."""
    one_side = reach + _SPARE_SECTIONS
    return 2 * (_first_regular(reach) + one_side) if folded else one_side


def _first_regular(reach: int) -> int:
    """A section of a folded strip in which no piece starts that crosses the fold."""
    return reach // 2 + 1


def _sections_of_cells(model: Model, axis: int) -> np.ndarray:
    """The section that each cell of the frame lies in."""
    spots = model.frames[0].spots
    along = spots[:, axis]
    if model.grid.slanted and axis == 1:
        # Each row begins one column further right, and a step along it takes two columns.
        along = along - spots[:, 0]
        return (along - along.min()) // 2
    return along


class Sample:
    """The strips that it gives are None where a window would be too wide."""

    def __init__(self, board: Board, axis: int, reach: int) -> None:
        assert not board.ranges.condition_count and board.tiling.colours is None
        self.board = board
        self.reach = reach
        self.sections = _sections_of_cells(board.model, axis)[board.order]  # of the tiling's cells
        self.length = int(self.sections.max()) + 1

    def strip(self) -> Strip | None:
        """That of all packings."""
        assert self.length >= sample_length(self.reach, folded=False)
        numbers = self._numbers(self.sections)
        return _strip_of(_renumbered(self.board.tiling, numbers), np.sort(self.sections), 0)

    def swaps_ends(self, item_map: np.ndarray) -> bool:
        images = self.sections[item_map[: len(self.sections)]]
        if np.array_equal(images, self.sections):
            return False
        assert np.array_equal(images, self.length - 1 - self.sections), "a symmetry keeps the axis"
        return True

    def strip_fixed_by(self, item_map: np.ndarray) -> Strip | None:
        """That of the packings which a symmetry leaves as they are."""
        assert self.length >= sample_length(self.reach, folded=True)
        sections, regular = self.sections, 0
        if self.swaps_ends(item_map):
            sections = np.abs(2 * sections - (self.length - 1)) // 2
            regular = _first_regular(self.reach)
        numbers = self._numbers(sections)
        new_map = np.empty_like(item_map)
        new_map[numbers] = numbers[item_map]
        fixed = Orbits(_renumbered(self.board.tiling, numbers), new_map[None]).fixed_by(0)
        if not len(fixed.matrix):  # Then its cells need not be orbits, and any sections will do.
            return _strip_of(fixed, np.arange(fixed.cells), 0)
        leading_cells = np.unique(orbit_leaders(new_map)[: len(sections)])
        return _strip_of(fixed, np.sort(sections)[leading_cells], regular)

    def _numbers(self, sections: np.ndarray) -> np.ndarray:
        """A new number for each item, such that every section's cells come in the same order."""
        spots = self.board.frame.spots[self.board.order]
        # The longer side of the cross-section changes more slowly, which keeps pieces compact.
        in_first = spots[self.sections == 0]
        axes = np.argsort(np.ptp(in_first, axis=0), kind="stable")
        order = np.lexsort([*spots.T[axes], self.sections, sections])
        numbers = np.arange(self.board.ranges.total)
        numbers[order] = np.arange(len(order))
        return numbers


def _renumbered(tiling: Tiling, numbers: np.ndarray) -> Tiling:
    """Only the cells' numbers change, and so the bounds stay."""
    old = tiling.matrix
    matrix = Matrix.from_entries(old.owners, numbers[old.items], len(old), old.low, old.high)
    neighbours = None
    if tiling.neighbours is not None:
        neighbours = np.empty_like(tiling.neighbours)
        renamed = np.where(tiling.neighbours < 0, -1, numbers[tiling.neighbours])
        neighbours[numbers[: tiling.cells]] = renamed
    renumbered = dataclasses.replace(
        tiling, matrix=matrix, neighbours=neighbours, boxed=None, squares=None
    )
    return renumbered.select(by_first_cell(matrix))


def _strip_of(tiling: Tiling, sections: np.ndarray, regular: int) -> Strip | None:
    """`sections` has that of each cell, rising. All from section `regular` on are alike."""
    assert len(sections) == tiling.cells
    sweep = sweep_of(tiling)
    if sweep is None:
        return None
    assert not sweep.gaps.any(), "the gaps need no counting"
    starts = offsets(np.bincount(sections))

    def look(number: int) -> list[list[list[int]]]:
        """For each place of a section, the cells of the options that start there."""
        places = range(starts[number], starts[number + 1])
        return [_forms_at(tiling, sweep, place) for place in places]

    last = regular
    assert look(last) == look(last + 1), "the sample is long enough"
    while last and look(last - 1) == look(last):
        last -= 1
    own = sections[: starts[last + 1]]
    return Strip(sweep, starts[own], starts[own + 1])


def _forms_at(tiling: Tiling, sweep: Sweep, place: int) -> list[list[int]]:
    matrix = tiling.matrix
    options = range(sweep.firsts[place], sweep.firsts[place + 1])
    item_lists = (matrix.items[matrix.starts[each] : matrix.starts[each + 1]] for each in options)
    return sorted((items[items < tiling.cells] - place).tolist() for items in item_lists)
