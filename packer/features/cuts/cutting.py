"""The ways to cut a frame into rectangles, up to the shapes of the parts.

The search always cuts a part off the first cell that is left, and remembers what it has found for
each region. A region is an integer with a bit for each cell of the frame's *body*, line after line,
with an unused bit after each line. A line runs along the frame's short side.

A *knob* is a cell that sticks out of the body. It belongs to the part that it touches.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from packer.geometry.grids import SQUARE
from packer.geometry.shapes import decode, moved, neighbours
from packer.runs.units import Control
from packer.tiling.room import Room

# Regions that the search for cuts looks at between two checks for Ctrl-C. Each takes some 20 us.
_REGIONS_PER_CHECK = 512
# Bytes for each region and each tally that it remembers: a slot of a dict and a long integer.
_BYTES_PER_CUT_ENTRY = 120
# Bytes for each cell of each part that it has met: a pointer in a list.
_BYTES_PER_CELL_OF_A_PART = 8


@dataclass(frozen=True)
class Cuts:
    """`shapes` are sizes or drawings, as the key `frames` takes them, the largest first."""

    shapes: list[str]
    parts: list[list[int]]  # each with its cells, by their numbers in the frame
    shape_of_part: list[int]
    members: np.ndarray  # [cut]: the parts of one way to make it, by their shapes rising


class _Part(NamedTuple):
    mask: int  # its cells in the body
    size: int  # with its knobs
    tally: int  # what it adds to a tally
    number: int


# A *tally* has a field for each shape, which holds the number of parts of that shape. This has the
# tallies with which a region can be cut, each with the part that is cut off first.
_Ways = dict[int, _Part]
_NO_WAYS: _Ways = {}


def find_cuts(
    cells: np.ndarray,
    count: int,
    sizes: Collection[int],
    moves: Sequence[int],
    control: Control,
    room: Room,
) -> Cuts:
    """All cuts into `count` parts of these sizes. `moves` say which shapes are equal."""
    return _Cutter(cells, count, sizes, moves, control, room).cuts()


def _knobs(cells: np.ndarray) -> dict[int, int]:
    """Each cell whose one neighbour lies in a block of 2x2 cells, with that neighbour."""
    present = set(map(tuple, cells[:, :2].tolist()))

    def is_in_a_block(row: int, column: int) -> bool:
        return any(
            {(other_row, column), (row, other_column), (other_row, other_column)} <= present
            for other_row in (row - 1, row + 1)
            for other_column in (column - 1, column + 1)
        )

    beside = neighbours(SQUARE, cells)
    ends = np.flatnonzero((beside >= 0).sum(axis=1) == 1).tolist()
    touched = {end: int(beside[end].max()) for end in ends}
    return {end: cell for end, cell in touched.items() if is_in_a_block(*cells[cell, :2].tolist())}


def shape_name(cells: np.ndarray, moves: Sequence[int]) -> str:
    """A size such as "5x6", or else a drawing. It is the same after any of the moves."""
    names = []  # each after two numbers, by which one of them is picked
    for image in decode(moved(SQUARE, cells)[list(moves)]):
        height, width, _ = (image.max(axis=0) + 1).tolist()
        if height * width == len(cells):
            names.append((height, 0, f"{height}x{width}"))
            continue
        marks = np.full((height, width), ".")
        marks[image[:, 0], image[:, 1]] = "#"
        cells_on_top = int((image[:, 0] == 0).sum())
        names.append((cells_on_top, height, "/".join(map("".join, marks))))
    return min(names)[-1]


class _Cutter:
    def __init__(
        self,
        cells: np.ndarray,
        count: int,
        sizes: Collection[int],
        moves: Sequence[int],
        control: Control,
        room: Room,
    ) -> None:
        self.cells = cells
        self.count = count
        self.sizes = frozenset(sizes)
        self.smallest, self.largest = min(sizes, default=1), max(sizes, default=0)
        self.moves = moves
        self.control = control
        self.room = room

        knobs = _knobs(cells)
        body = [cell for cell in range(len(cells)) if cell not in knobs]
        places = cells[body, :2] - cells[body, :2].min(axis=0)
        if np.ptp(places[:, 1]) > np.ptp(places[:, 0]):
            places = places[:, ::-1]
        self.line = int(places[:, 1].max()) + 2  # bits from one line to the next
        bit_of = dict(zip(body, (places @ [self.line, 1]).tolist()))
        self.cells_at = {bit: [cell] for cell, bit in bit_of.items()}
        for knob, cell in knobs.items():
            self.cells_at[bit_of[cell]].append(knob)

        self.shapes: dict[str, int] = {}  # the number of each, in the order of discovery
        self.part_cells: list[list[int]] = []
        self.shape_of_part: list[int] = []
        self._parts_from: dict[int, list[_Part]] = {}
        self._known: list[dict[int, _Ways]] = [{} for _ in range(count + 1)]  # by parts left
        self._regions = 0  # looked at so far
        self._entries = 0  # remembered so far
        self._cells_held = 0  # in `part_cells`

    def cuts(self) -> Cuts:
        body = sum(1 << bit for bit in self.cells_at)
        tallies = self._ways(body, len(self.cells), self.count)
        members = [self._members(body, tally) for tally in tallies]
        self._known.clear()

        used = sorted({part for parts in members for part in parts})
        names = list(self.shapes)
        name_of = {part: names[self.shape_of_part[part]] for part in used}
        size_of = {name: len(self.part_cells[part]) for part, name in name_of.items()}
        shapes = sorted(size_of, key=lambda name: (-size_of[name], len(name), name))
        # Parts are numbered anew, so that their shapes rise with them.
        used.sort(key=lambda part: shapes.index(name_of[part]))
        new_number = {part: number for number, part in enumerate(used)}
        shape_of_part = [shapes.index(name_of[part]) for part in used]
        rows = [sorted(new_number[part] for part in parts) for parts in members]
        rows.sort(key=lambda parts: [shape_of_part[part] for part in parts])
        return Cuts(
            shapes,
            [sorted(self.part_cells[part]) for part in used],
            shape_of_part,
            np.array(rows, np.int32).reshape(-1, self.count),
        )

    def _members(self, region: int, tally: int) -> list[int]:
        """The parts of one cut with this tally."""
        self.control.check()
        parts = []
        for left in range(self.count, 0, -1):
            part = self._known[left][region][tally]
            parts.append(part.number)
            region ^= part.mask
            tally -= part.tally
        assert region == tally == 0
        return parts

    def _ways(self, region: int, size: int, left: int) -> _Ways:
        """The cuts of a region, which has `size` cells with its knobs, into `left` parts."""
        self._regions += 1
        if self._regions % _REGIONS_PER_CHECK == 0:
            self._check()

        ways: _Ways = {}
        later = left - 1
        known = self._known[later]
        least, most = size - later * self.largest, size - later * self.smallest
        first_cell = (region & -region).bit_length() - 1
        for part in self._parts_at(first_cell):
            if not least <= part.size <= most or (region & part.mask) != part.mask:
                continue
            rest = region ^ part.mask
            if not later:
                ways[part.tally] = part
                continue
            ways_of_rest = known.get(rest)
            if ways_of_rest is None:
                if self._fewest_parts(rest) > later:
                    continue
                ways_of_rest = self._ways(rest, size - part.size, later)
            for tally in ways_of_rest:
                ways[tally + part.tally] = part
        self._known[left][region] = ways or _NO_WAYS
        self._entries += 1 + len(ways)
        return ways

    def _check(self) -> None:
        self.control.check()
        held = self._entries * _BYTES_PER_CUT_ENTRY + self._cells_held * _BYTES_PER_CELL_OF_A_PART
        self.room.require(held, "the cuts of this frame")

    def _fewest_parts(self, region: int) -> int:
        """A lower bound.

        A run of cells in a line needs a part of its own if one of them has nothing above it.
        Adding those cells to the region carries one bit out of each such run.
        """
        tops = region & ~(region << self.line)
        return ((region + tops) & ~region).bit_count()

    def _parts_at(self, corner: int) -> list[_Part]:
        """The parts whose first cell is this bit."""
        if corner not in self._parts_from:
            parts = (self._part(bits) for bits in self._boxes(corner))
            self._parts_from[corner] = [part for part in parts if part is not None]
        return self._parts_from[corner]

    def _boxes(self, corner: int) -> Iterator[list[int]]:
        """The bits of each rectangle of the body that begins here, and is not too large."""
        for width in range(1, self.largest + 1):
            if corner + width - 1 not in self.cells_at:
                break
            bits: list[int] = []
            for height in range(self.largest // width):
                line = range(corner + height * self.line, corner + height * self.line + width)
                if not all(bit in self.cells_at for bit in line):
                    break
                bits = [*bits, *line]
                yield bits

    def _part(self, bits: list[int]) -> _Part | None:
        self._check()
        cells = [cell for bit in bits for cell in self.cells_at[bit]]
        if len(cells) not in self.sizes:
            return None
        name = shape_name(self.cells[cells], self.moves)
        shape = self.shapes.setdefault(name, len(self.shapes))
        self.part_cells.append(cells)
        self._cells_held += len(cells)
        self.shape_of_part.append(shape)
        tally = 1 << (shape * self.count.bit_length())
        return _Part(sum(1 << bit for bit in bits), len(cells), tally, len(self.part_cells) - 1)
