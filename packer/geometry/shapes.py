"""Shapes: sets of cells up to translation.

A cell's *code* is one integer that holds its three coordinates and a tag, such as its colour. Codes sort as the cells
do, and adding two adds their cells. A shape is the sorted codes of its cells, moved close to the origin.
"""

import numpy as np

from packer.geometry.grids import Grid

Shape = tuple[int, ...]
TAGS = 1 << 9
_SIDE = 1 << 18
_SCALES = np.array([_SIDE * _SIDE * TAGS, _SIDE * TAGS, TAGS])


def encode(cells: np.ndarray) -> np.ndarray:
    return cells @ _SCALES


def decode(codes: np.ndarray | Shape | list[Shape]) -> np.ndarray:
    return np.asarray(codes)[..., None] // _SCALES % _SIDE


def settle(grid: Grid, cells: np.ndarray) -> np.ndarray:
    """The codes of cells [..., cell, coordinate], each group translated as near to the origin as it goes."""
    return encode(cells - cells.min(axis=-2, keepdims=True) // grid.period * grid.period)


def shape_of(grid: Grid, cells: np.ndarray, tags: np.ndarray | int = 0) -> Shape:
    return tuple(sorted((settle(grid, cells) + tags).tolist()))


def moved(grid: Grid, cells: np.ndarray) -> np.ndarray:
    """The settled codes of cells [..., cell, coordinate] after each move: [..., move, cell]."""
    return settle(grid, cells[..., None, :, :] @ grid.moves.transpose(0, 2, 1))


def images(grid: Grid, shapes: list[Shape]) -> list[list[Shape]]:
    """For each of some shapes of one size, its image under each move."""
    if not shapes:
        return []
    codes = moved(grid, decode(shapes)) + (np.array(shapes) % TAGS)[:, None, :]
    return [list(map(tuple, each)) for each in np.sort(codes).tolist()]


def find(codes: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The index in `codes` of each wanted one, or -1."""
    order = np.argsort(codes)
    places = order[np.minimum(np.searchsorted(codes[order], wanted), len(codes) - 1)]
    return np.where(codes[places] == wanted, places, -1)


def neighbours(grid: Grid, cells: np.ndarray) -> np.ndarray:
    """For each cell and each of the grid's steps, the index of the cell there, or -1."""
    codes = settle(grid, cells)
    return find(codes, codes[:, None] + encode(grid.steps))


def components(beside: np.ndarray) -> np.ndarray:
    """For each cell, the first cell of its connected part. `beside` is a table of neighbours."""
    table, label = beside.tolist(), [-1] * len(beside) + [0]
    for first in range(len(table)):
        if label[first] < 0:
            label[first], front = first, [first]
            for cell in front:
                for other in table[cell]:
                    if label[other] < 0:
                        label[other] = first
                        front.append(other)
    return np.array(label[:-1], np.int64)


def connected(grid: Grid, cells: np.ndarray) -> bool:
    return not components(neighbours(grid, cells)).any()
