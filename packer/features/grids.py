"""`grids`: what a program needs to draw on each grid."""

import itertools
from typing import TypedDict

import numpy as np

from packer.errors import InputError
from packer.geometry.grids import GRIDS, Grid, Outline
from packer.geometry.piece_sets import FAMILIES
from packer.model.rules import RULES
from packer.puzzles.puzzle import Puzzle

_SMALL_SHAPE = "2x2"  # a size on every grid


class GridReport(TypedDict):
    name: str
    dimensions: int
    axes: list[list[float]]  # what a row, a column and a layer add to a cell's x, y and z
    # A cell's corners from above, by "row,column,layer" modulo 2. Where none are, there is no cell.
    outlines: dict[str, Outline]
    balls: bool  # in space, its cells are balls
    letters: bool  # letters can divide a drawing into sub-frames
    sets: dict[str, str]  # those whose pieces can lie in it, each with its own grid
    rules: list[str]
    wraps: bool  # it takes the key `wrap`
    scales: bool  # and `scale`
    chequered: bool  # and `colours = "chequered"`


def grids() -> dict[str, GridReport]:
    """Describe each grid, by its name."""
    return {name: _report(grid) for name, grid in GRIDS.items()}


def _report(grid: Grid) -> GridReport:
    spots = np.array(list(itertools.product((0, 1), (0, 1), (0, 1) if grid.solid else (0,))))
    spots = spots[(grid.spots_of(grid.cells_at(spots)) == spots).all(axis=1)]
    kinds = grid.kinds(grid.cells_at(spots))
    return GridReport(
        name=grid.name,
        dimensions=grid.dimensions,
        axes=grid.axes,
        outlines={
            ",".join(map(str, spot)): grid.outlines[kind] for spot, kind in zip(spots, kinds)
        },
        balls=grid.balls,
        letters=not grid.pointed,
        sets={name: own.name for own in (grid, *grid.planes) for name in FAMILIES[own].split()},
        rules=[rule for rule in RULES if _allows(grid, rules=rule)],
        wraps=not grid.balls,
        scales=_allows(grid, scale=2),
        chequered=grid.chequered,
    )


def _allows(grid: Grid, **keys: object) -> bool:
    try:
        Puzzle(grid=grid.name, frame=_SMALL_SHAPE, pieces={"shape": _SMALL_SHAPE}, **keys)
    except InputError:
        return False
    return True
