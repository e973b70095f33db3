"""Laying the pieces that have holes, before a sweep starts.

A hole that no piece can fill must lie on a hole of the frame. A sweep would come to that too late,
when other pieces have long taken the cells around it.
"""

from typing import NamedTuple

import numpy as np

from packer.canvas.canvas import Canvas, rim_of
from packer.canvas.patches import ALONG_ROW, BEHIND, LONG_SIDE, MIDDLE
from packer.native.arrays import Bools, Int64s


class LaidPieces(NamedTuple):
    orientation: int
    bits: Int64s  # Of the canvas.


def _enclosed(canvas: Canvas) -> Bools:
    """[orientation, bit]: the cells of a patch that it shuts in."""
    covers = canvas.covers[:, ALONG_ROW].T  # By bits, so that each shift moves whole rows.
    free = np.ascontiguousarray(~covers)
    outside = free & rim_of(ALONG_ROW)[:, None]
    reached = 0
    while reached < np.count_nonzero(outside):
        reached = int(np.count_nonzero(outside))
        for far in canvas.distances(LONG_SIDE):
            outside[far:] |= outside[:-far] & free[far:]
            outside[:-far] |= outside[far:] & free[:-far]
    return (free & ~outside).T


def homes_of_holed_pieces(canvas: Canvas) -> dict[int, list[LaidPieces]]:
    """For each piece with a hole too small for any piece, all the ways in which it can lie."""
    enclosed = _enclosed(canvas)
    hole_sizes = enclosed.sum(axis=1)
    is_holed = (hole_sizes > 0) & (hole_sizes < canvas.shapes.sizes.min())
    beside_open = np.flatnonzero(canvas.filled[:-1] & ~canvas.filled[1:])
    homes: dict[int, list[LaidPieces]] = {}
    for orientation in np.flatnonzero(is_holed).tolist():
        rows, columns = np.divmod(np.flatnonzero(enclosed[orientation]), LONG_SIDE)
        hole = (rows - BEHIND) * canvas.pitch + (columns - MIDDLE)
        firsts = beside_open[:, None] - hole[-1]
        cells = firsts + canvas.cells_of(orientation, 0)
        fits = ~canvas.filled[cells].any(axis=1) & canvas.filled[firsts + hole].all(axis=1)
        own = homes.setdefault(int(canvas.pieces[orientation]), [])
        own += [LaidPieces(orientation, bits) for bits in cells[fits]]
    return homes


def lay_holed_pieces(
    canvas: Canvas, homes: dict[int, list[LaidPieces]], random: np.random.Generator
) -> list[LaidPieces] | None:
    """Each of their copies in a random home, or None if they have got in each other's way."""
    taken = np.zeros(len(canvas.filled), bool)
    laid = []
    for piece in sorted(homes, key=lambda piece: len(homes[piece])):
        shuffled = (homes[piece][number] for number in random.permutation(len(homes[piece])))
        for _ in range(canvas.copies[piece]):
            home = next((each for each in shuffled if not taken[each.bits].any()), None)
            if home is None:
                return None
            taken[home.bits] = True
            laid.append(home)
    return laid
