"""A tiling in the forms that Algorithm X searches fastest.

They have the same count as the tiling, but cannot be swept.
"""

import dataclasses

import numpy as np

from packer.cover.matrix import Matrix, offsets
from packer.tiling.anchors import IN_EVERY_CASE
from packer.tiling.regions import MOST_DISTANCES, Regions
from packer.tiling.tiling import Tiling

# Pieces still to be laid, below which a subtree is too small to pay for a flood fill.
_PIECES_FOR_FLOOD_FILL = 10

_WORD_BITS = 64
_SMALLEST_PIECE = 3  # cells: `Regions` takes it that no piece fits in a region of one or two


def regions_of(tiling: Tiling) -> Regions | None:
    """What lets Algorithm X drop the options that shut in a region which cannot be filled.

    None unless all cells fit in one word and every piece is connected and large enough.
    """
    if tiling.cells > _WORD_BITS or min(tiling.piece_sizes, default=0) < _SMALLEST_PIECE:
        return None
    links = tiling.links
    if not links or len(links) > MOST_DISTANCES:
        return None
    is_cell = tiling.matrix.high[tiling.ranges.cells] > 0  # `in_box` adds items that are none
    needs_piece = tiling.matrix.low[tiling.ranges.cells] > 0
    needs_piece[tiling.optional] = False
    if not needs_piece.any():
        return None

    # The size of a region proves something only if none of its cells may stay empty.
    unfillable_sizes = np.zeros(0, bool)
    if (needs_piece == is_cell).all():
        unfillable_sizes = np.array(tiling.waste(_WORD_BITS - 1)) > 0
    flood_levels = 0
    if unfillable_sizes.any():
        flood_levels = int(is_cell.sum()) // max(tiling.piece_sizes) - _PIECES_FOR_FLOOD_FILL

    padding = (0,) * (MOST_DISTANCES - len(links))
    return Regions(
        (*links, *padding),
        (*map(_word, links.values()), *padding),
        len(links),
        _word(is_cell),
        _word(needs_piece),
        _word(unfillable_sizes),
        flood_levels,
    )


def in_box(tiling: Tiling) -> Tiling:
    """The tiling with an unused item in each hole of its frame, if the box fits in one word.

    Neighbours are then the same few distances apart everywhere, which `regions_of` needs.
    """
    if tiling.boxed is None or tiling.neighbours is None:
        return tiling
    box_cells = int(tiling.boxed.max()) + 1
    if box_cells <= tiling.cells or box_cells > _WORD_BITS:
        return tiling
    ranges = tiling.ranges.with_cells(box_cells)
    new_items = np.append(tiling.boxed, np.arange(box_cells, ranges.total)).astype(np.int32)

    low, high = np.zeros((2, ranges.total), np.int64)
    low[new_items] = tiling.matrix.low
    high[new_items] = tiling.matrix.high
    items = new_items[tiling.matrix.items]
    matrix = dataclasses.replace(tiling.matrix, items=items, low=low, high=high)

    neighbours = np.full((box_cells, tiling.neighbours.shape[1]), -1)
    neighbours[tiling.boxed] = np.where(tiling.neighbours < 0, -1, tiling.boxed[tiling.neighbours])
    return dataclasses.replace(
        tiling, matrix=matrix, ranges=ranges, neighbours=neighbours, boxed=None, squares=None
    )


def in_cases(tiling: Tiling) -> tuple[Matrix, np.ndarray | None]:
    """The matrix in which the second anchor is thinned out too, and its options' multipliers.

    An option gets one copy for each case that it has a part in (see anchors.py). The case is that
    copy's colour on one more item, so all options of a solution agree on it.
    """
    if tiling.cases is None or tiling.multipliers is None:
        return tiling.matrix, tiling.multipliers
    options, cases = tiling.cases.nonzero()
    copies = tiling.matrix.select(options)
    coloured = cases != IN_EVERY_CASE
    ends = copies.starts[1:][coloured]
    case_item = tiling.ranges.total
    matrix = Matrix(
        copies.starts + offsets(coloured),
        np.insert(copies.items, ends, case_item),
        np.insert(copies.marks, ends, -cases[coloured]),
        np.append(copies.low, 0),
        np.append(copies.high, 1),
    )
    return matrix, tiling.multipliers[options] * tiling.cases[options, cases]


def _word(flags: np.ndarray) -> int:
    """Up to 64 flags as the bits of a signed word."""
    data = np.packbits(flags, bitorder="little").tobytes()
    return int.from_bytes(data.ljust(8, b"\0"), "little", signed=True)
