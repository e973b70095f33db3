"""Proofs by colouring: each piece covers one of a few numbers of dark cells. Can they add up?"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from packer.cover.sums import option_sums
from packer.model.model import Model
from packer.tiling.layout import Layout
from packer.tiling.reachable import Summand, reachable

# Bit operations that a proof by colouring may take, which is about a tenth of a second; and the
# entries of its table of pieces by dark cells.
_MOST_COLOURING_STEPS = 2 * 10**9
_MOST_COLOURING_ENTRIES = 10**6

# Cells in a piece, from which colouring every nth diagonal costs more than it proves.
_MOST_DIAGONAL_PERIOD = 11


class _Pattern(NamedTuple):
    words: str  # for the user
    is_dark: np.ndarray  # for each cell


def _patterns(model: Model, cells: np.ndarray) -> Iterator[_Pattern]:
    grid, diagonals = model.grid, cells.sum(axis=1)
    if grid.pointed:
        points_up = grid.kinds(cells) == 0
        yield _Pattern("chessboard parity: colour the triangles that point up", points_up)
    elif grid.right_angled:
        yield _Pattern("chessboard parity: colour the frame like a chessboard", diagonals % 2 == 0)
    for axis, name in enumerate(("row", "column", "layer")[: grid.dimensions]):
        stripes = cells[:, axis] // grid.period
        yield _Pattern(f"stripe parity: colour every second {name}", stripes % 2 == 0)
    size = model.pieces[0].size if len(model.pieces) == 1 else 0
    if 2 < size <= _MOST_DIAGONAL_PERIOD:
        for shift in range(size):
            words = f"stripe parity: colour one diagonal in {size}"
            yield _Pattern(words, diagonals % size == shift)


def _pieces_and_gap(layout: Layout) -> tuple[list[int], list[int], list[int]]:
    """The sizes, fewest copies and most copies of the pieces, and last of a gap of one cell."""
    model = layout.model
    has_gaps = any(board.tiling.gaps.any() for board in layout.boards)
    most_gaps = max(model.open_cells - model.area[0], 0) if has_gaps else 0
    fewest_gaps = max(model.open_cells - model.area[1], 0) if has_gaps else 0
    sizes = [*model.sizes.tolist(), 1]
    fewest = [*model.counts[0].tolist(), fewest_gaps]
    most = [*model.counts[1].tolist(), most_gaps]
    if len(model.pieces) == 1 and not has_gaps:
        fewest[0] = most[0] = model.open_cells // sizes[0]
    return sizes, fewest, most


def by_colouring(layout: Layout) -> str | None:
    model, area = layout.model, layout.model.open_cells
    sizes, fewest, most = _pieces_and_gap(layout)
    # Where the copies are not fixed, the area must come out right too. A piece then counts as
    # dark cells + area_unit x size, with a unit so large that the two sums cannot mix.
    area_unit = 0 if fewest == most else area + max(sizes) + 1
    steps = sum(most) * area * (area_unit + 1)
    if steps > _MOST_COLOURING_STEPS or len(sizes) * max(sizes) > _MOST_COLOURING_ENTRIES:
        return None

    of_boards = [_patterns(model, board.frame.cells[board.order]) for board in layout.boards]
    for patterns in zip(*of_boards):
        # [piece, n]: whether it can cover n dark cells. NO_PIECE is the last row, the gap's.
        can_cover = np.zeros((len(sizes), max(sizes) + 1), bool)
        dark_cells = 0
        for pattern, board, frames in zip(patterns, layout.boards, layout.kinds):
            darkness = np.zeros(board.ranges.total, np.int64)
            darkness[board.ranges.cells] = pattern.is_dark
            can_cover[board.pieces, option_sums(board.tiling.matrix, darkness)] = True
            dark_cells += len(frames) * int(np.count_nonzero(pattern.is_dark))
        summands = []
        for row, size, low, high in zip(can_cover.tolist(), sizes, fewest, most):
            values = [dark + size * area_unit for dark, possible in enumerate(row) if possible]
            summands.append(Summand(values, low, high))
        goal = dark_cells + area * area_unit
        if reachable(summands, goal) >> goal == 0:
            return (
                f"{patterns[0].words}, and however the pieces lie, "
                f"they cannot cover exactly its {dark_cells:,} dark cells"
            )
    return None
