"""Which things a puzzle needs: its pieces with their copies, and a tray for each drawing."""

from typing import NamedTuple

import numpy as np

from packer import limits
from packer.errors import InputError, notes
from packer.geometry.shapes import decode, moves_by_hand
from packer.model.frames import SubFrame
from packer.model.model import Model
from packer.model.pieces import Piece
from packer.puzzles.values import known

PIECES, TRAY = "pieces", "tray"  # the values of `part`, beside the names of sub-frames
_MOST_PIECES = 5_000  # with all their copies
_MOST_CELLS = 200_000  # in those
_MOST_BALLS = 2_000  # in those, or in a frame; each has about a thousand triangles


class Blank(NamedTuple):
    """A piece to be made."""

    name: str
    cells: np.ndarray
    copies: int


class Tray(NamedTuple):
    name: str
    cells: np.ndarray
    marked: list[np.ndarray]  # the cells of each area whose outline is shown on the floor


class Stock(NamedTuple):
    blanks: list[Blank]
    trays: list[Tray]


def stock_of(model: Model, part: str | None) -> Stock:
    """`part` is "pieces", "tray", the name of a sub-frame for its tray alone, or None for all."""
    names = [frame.name for frame in model.frames]
    if part is not None:
        known([part], [PIECES, TRAY, *names], "part")
    stock = Stock(
        _blanks(model) if part in (None, PIECES) else [],
        _trays(model, part) if part != PIECES else [],
    )
    if not stock.blanks and not stock.trays:
        raise InputError("there is nothing to make: every piece has the count 0")
    if len(model.colour_names) > 1:
        notes.warning("only shapes are made: `colours` must be painted on afterwards")
    return stock


def _blanks(model: Model) -> list[Blank]:
    blanks = []
    for piece in model.pieces:
        _check_makeable(model, piece)
        cells = decode(piece.images[0])
        blanks += [Blank(name, cells, copies) for name, copies in _copies(model, piece).items()]
    limits.require(sum(blank.copies for blank in blanks), _MOST_PIECES, "pieces to make")
    cell_count = sum(blank.copies * len(blank.cells) for blank in blanks)
    most_cells = _MOST_BALLS if model.grid.balls else _MOST_CELLS
    limits.require(cell_count, most_cells, "cells in the pieces to make")
    return blanks


def _check_makeable(model: Model, piece: Piece) -> None:
    if not piece.connected:
        raise InputError(
            f"piece {piece.name} cannot be made: it would fall apart, "
            "since its cells do not all hang together by their sides"
        )
    turned = {piece.images[move] for move in moves_by_hand(model.grid, piece.images[0])}
    if model.grid.solid and not turned.issuperset(piece.orientations):
        raise InputError(
            f"piece {piece.name} cannot be made: `flips` turn it into its mirror image, "
            "which no solid can do. List each hand as a piece"
        )


def _copies(model: Model, piece: Piece) -> dict[str, int]:
    """For each of a piece's names, enough copies for any packing, and at least one."""
    room = sum(len(frame.cells) // piece.size for frame in model.frames)
    if model.use is not None:
        room = min(room, model.use[1])
    copies = dict.fromkeys(piece.names, 0)
    for entry in piece.entries:
        least, most = entry.count
        copies[entry.name] += max(least, min(most, room), 1)
    return copies


def _trays(model: Model, part: str | None) -> list[Tray]:
    if model.wraps:
        raise InputError("no flat tray can say `wrap`; --part pieces makes the pieces alone")
    chosen = [frame for frame in model.frames if part in (None, TRAY, frame.name)]
    if model.grid.balls:
        limits.require(sum(len(frame.cells) for frame in chosen), _MOST_BALLS, "balls on a base")
    if part not in (None, TRAY) or (model.separate and len(chosen) > 1):
        return [_tray(f"{TRAY} {frame.name}", [frame]) for frame in chosen]
    return [_tray(TRAY, chosen)]


def _tray(name: str, frames: list[SubFrame]) -> Tray:
    """The sub-frames of one drawing share a tray, since a wall between them would need room."""
    marked = [frame.cells for frame in frames] if len(frames) > 1 else []
    marked += [frame.cells[list(cells)] for frame in frames for _, cells in frame.placed]
    return Tray(name, np.concatenate([frame.cells for frame in frames]), marked)
