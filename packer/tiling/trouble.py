"""Where the trouble lies, in a puzzle that weights have refuted.

A *demand* is an item that must be covered, such as a cell or a piece. Demands are given up for as
long as weights refute what is left, so the few that remain cannot be met together. Where a
puzzle is one of many, no weights are fitted again, and the message only begins with the heaviest.
"""

import dataclasses

import numpy as np

from packer.cover import weights
from packer.cover.matrix import Matrix
from packer.errors import is_muted
from packer.model.surprises import in_words
from packer.native.arrays import Int64s
from packer.runs.units import Control
from packer.tiling.layout import Layout

# The work for all further fits, in products: they only serve the message, so it is small.
_WORK = 150_000_000
_MOST_FITS = 8
_MOST_NAMED = 12  # cells, and pieces


def trouble(layout: Layout, proof: Int64s, most_options: int, control: Control) -> str:
    """Say which cells and pieces cannot be served together. `proof` refutes the whole tiling."""
    matrix = layout.whole.matrix
    demands = _heaviest_first(np.flatnonzero(matrix.low), proof)
    if weights.refutes(matrix, proof, 0, most_options):
        demands = _of_use(demands, proof)
    fits = 0 if is_muted() else min(_WORK // max(weights.products(matrix), 1), _MOST_FITS)
    given_up = len(demands) // 2
    for _ in range(fits):
        kept = demands[: len(demands) - max(given_up, 1)]
        relaxed = _with_demands(matrix, kept)
        fitted = weights.fit(relaxed, control)
        if weights.refutes(relaxed, fitted, 0, most_options):
            demands = _of_use(kept, fitted)
            given_up = min(given_up, len(demands) // 2)
        elif given_up > 1:
            given_up //= 2
        else:
            break
    return _in_words(layout, demands)


def _of_use(demands: Int64s, proof: Int64s) -> Int64s:
    """An item whose weight is not positive adds nothing to the goal by being demanded."""
    return _heaviest_first(demands[proof[demands] > 0], proof)


def _heaviest_first(items: Int64s, fitted: Int64s) -> Int64s:
    return items[np.argsort(-fitted[items], kind="stable")]


def _with_demands(matrix: Matrix, demands: Int64s) -> Matrix:
    low = np.zeros_like(matrix.low)
    low[demands] = matrix.low[demands]
    return dataclasses.replace(matrix, low=low)


def _in_words(layout: Layout, demands: Int64s) -> str:
    ranges, low = layout.whole.ranges, layout.whole.matrix.low
    cells = demands[demands < ranges.cell_count]
    pieces = demands[(ranges.pieces.start <= demands) & (demands < ranges.pieces.stop)]
    deeds = []
    if len(cells):
        deeds.append(f"covers {_cells_in_words(layout, cells)}")
    if len(pieces):
        names = [layout.model.pieces[item - ranges.pieces.start].name for item in pieces]
        copies = [f"{n} of {name}" if n > 1 else name for name, n in zip(names, low[pieces])]
        deeds.append(f"has room for {in_words(copies, _MOST_NAMED)}")
    if len(cells) + len(pieces) < len(demands):
        deeds.append("keeps to the puzzle's other keys")
    return f"no arrangement {' and '.join(deeds)}, as weights on the cells and pieces prove"


def _cells_in_words(layout: Layout, cells: Int64s) -> str:
    """Of many cells, the heaviest are named."""
    every = [
        (frame, cell)
        for number, frame in enumerate(layout.model.frames)
        for cell in layout.cell_maps[number][layout.board_of(number).order]
    ]
    dimensions = layout.model.grid.dimensions
    names = []
    for item in cells if len(cells) > _MOST_NAMED else sorted(cells):
        frame, cell = every[item]
        inside = f" of {frame.name}" if layout.model.separate and layout.divided else ""
        names.append(f"{frame.spots[cell, :dimensions].tolist()}{inside}")
    which = "the cell" if len(cells) == 1 else "all of the cells"
    words = f"{which} {in_words(names, _MOST_NAMED)} (counted from 0)"
    most_gaps = layout.whole.matrix.high[layout.whole.ranges.gap]
    if most_gaps and any(frame.optional[cell] for frame, cell in (every[item] for item in cells)):
        return f"{words} but for at most {most_gaps:,} that may stay empty"
    return words
