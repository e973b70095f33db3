"""Sizes such as "6x10", "3x4x5" and "hexagon 4", as the spots of their cells."""

import math
import re
from collections.abc import Sequence

import numpy as np

from packer import limits
from packer.errors import InputError
from packer.geometry.grids import Grid

FLAT_FIGURES = "hexagon|triangle"
PILES = "pyramid|tetrahedron|octahedron"

_NUMBER = r"\s*(\d{1,12})\s*"
_BOX = re.compile(rf"{_NUMBER}[x×*]{_NUMBER}(?:[x×*]{_NUMBER})?", re.IGNORECASE)
_FIGURE = re.compile(rf"\s*({FLAT_FIGURES}){_NUMBER}", re.IGNORECASE)
_PILE = re.compile(rf"\s*({PILES}){_NUMBER}", re.IGNORECASE)

RowEnds = list[tuple[int, int]]  # the first and the last column of each row


def is_size(text: str) -> bool:
    return bool(_BOX.fullmatch(text) or _FIGURE.fullmatch(text)) or is_pile(text)


def is_pile(text: str) -> bool:
    """Whether it is a size that only balls have, such as "pyramid 5"."""
    return bool(_PILE.fullmatch(text))


def sides_of(text: str) -> list[int]:
    """Return the two or three numbers of a size such as "6x10", and none for any other text."""
    box = _BOX.fullmatch(text)
    return [int(side) for side in box.groups() if side] if box else []


def cells_of_size(figure: str, sides: Sequence[int], grid: Grid) -> int:
    """Count a size's cells without making them. `figure` is its word, and "" for a box."""
    if not figure:
        return math.prod(sides) * (2 if grid.pointed else 1)
    side = sides[0]
    return {
        "hexagon": 6 * side**2 if grid.pointed else 3 * side * (side - 1) + 1,
        "triangle": side**2 if grid.pointed else math.comb(side + 1, 2),
        "pyramid": side * (side + 1) * (2 * side + 1) // 6,
        "tetrahedron": math.comb(side + 2, 3),
        "octahedron": side * (2 * side**2 + 1) // 3,
    }[figure]


def spots_of_size(text: str, grid: Grid) -> np.ndarray:
    """Return a size's spots. Their columns may start anywhere, also below 0."""
    pile = _PILE.fullmatch(text)
    figure = pile or _FIGURE.fullmatch(text)
    sides = [int(figure[2]), int(figure[2])] if figure else sides_of(text)
    if 0 in sides:
        raise InputError(f"{text.strip()!r} has no cells")
    has_the_figure = grid.balls if pile else grid.slanted
    if len(sides) > grid.dimensions or (figure and not has_the_figure):
        raise InputError(f"{text.strip()!r} is no size on the {grid.name} grid")
    name = figure[1].lower() if figure else ""
    limits.require(cells_of_size(name, sides, grid), limits.CELLS, "cells")
    limits.require(max(sides), limits.SIDE, "cells along one side")
    if pile:
        return _pile(name, sides[0])
    if not grid.slanted:
        rows, columns, layers = sides if len(sides) == 3 else [*sides, 1]
        return np.argwhere(np.ones((rows, columns, layers), bool))
    if not figure:
        ends = _parallelogram(sides[0], sides[1], grid)
    elif name == "hexagon":
        ends = _hexagon(sides[0], grid)
    else:
        ends = [(-row, row) for row in range(sides[0])]
    spots = [
        (row, column, 0)
        for row, (first, last) in enumerate(ends)
        for column in range(first, last + 1, grid.pitch)
    ]
    return np.array(spots)


def _pile(name: str, side: int) -> np.ndarray:
    """Each layer is a rectangle. It has the same middle as the last, so it grows back or left."""
    shrinking = range(side, 0, -1)
    if name == "pyramid":
        rectangles = [(length, length) for length in shrinking]
    elif name == "octahedron":
        rectangles = [(length, length) for length in (*range(1, side), *shrinking)]
    else:  # a tetrahedron, which stands on an edge
        rectangles = list(enumerate(shrinking, 1))
    first_rectangle = np.array(rectangles[0])
    layers = []
    for layer, rectangle in enumerate(rectangles):
        top, left = (first_rectangle - rectangle - layer) // 2
        layers.append(np.argwhere(np.ones((*rectangle, 1), bool)) + np.array([top, left, layer]))
    spots = np.concatenate(layers)
    return spots - spots.min(axis=0)


def _parallelogram(height: int, length: int, grid: Grid) -> RowEnds:
    if grid.pointed:
        return [(row + 1, row + 2 * length) for row in range(height)]
    return [(row, row + 2 * (length - 1)) for row in range(height)]


def _hexagon(side: int, grid: Grid) -> RowEnds:
    """Each row sticks out one column more at both ends, up to the middle."""
    height = 2 * side if grid.pointed else 2 * side - 1
    top_right = 2 * side if grid.pointed else 2 * (side - 1)
    bulges = [min(row, height - 1 - row) for row in range(height)]
    return [(-bulge, top_right + bulge) for bulge in bulges]
