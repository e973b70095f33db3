"""Pieces in their places, in the user's names and coordinates."""

import collections
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from packer.model.model import Model, Placement
from packer.model.pieces import Entry
from packer.model.slides import Slide, level_of

Spot = tuple[int, ...]  # (row, column) or (row, column, layer), from 0 in the user's drawing


class Placed(NamedTuple):
    """One piece of a packing."""

    name: str
    cells: list[Spot]  # in rising order
    frame: int  # the number of its sub-frame


class ColouredPlaced(Placed):
    """A piece that could lie on the same cells with its colours elsewhere.

    It unpacks into the same three values as any other.
    """

    colours: list[str | None]  # the colour on each of its cells


@dataclass(frozen=True, repr=False)
class Arrangement:
    model: Model
    placements: tuple[Placement, ...]
    moves: tuple[Slide, ...] | None = None  # those that take it apart, if they were asked for

    @property
    def level(self) -> list[int] | None:
        """How many moves it takes to split the whole, and then its parts."""
        return None if self.moves is None else level_of(self.moves)

    @cached_property
    def pieces(self) -> list[Placed]:
        names = names_of(self.model, self.placements)
        return [
            placed(self.model, placement, name) for placement, name in zip(self.placements, names)
        ]

    def as_json(self) -> dict[str, Any]:
        pieces = [record(self.model, piece) for piece in self.pieces]
        if self.moves is None:
            return {"pieces": pieces}
        moves = [slide.as_json() for slide in self.moves]
        return {"pieces": pieces, "level": self.level, "moves": moves}


def start_of(model: Model) -> list[Placement]:
    """Return the placements of the pieces that lie in the frame from the start."""
    return [
        (piece, number, cells)
        for number, frame in enumerate(model.frames)
        for piece, cells in frame.placed
    ]


def placed(model: Model, placement: Placement, name: str | None = None) -> Placed:
    """Return a placement as users see it, under `name` or else its piece's first name."""
    piece, frame, cells = placement
    name = name or model.pieces[piece].name
    spot_of = model.spots[frame]
    spots = [spot_of[cell] for cell in cells]
    if piece not in model.colours_shown:
        return Placed(name, sorted(spots), frame)
    colour_at = dict(zip(spots, model.pieces[piece].colours))
    coloured = ColouredPlaced(name, sorted(spots), frame)
    coloured.colours = [model.colour_names[colour_at[spot]] or None for spot in coloured.cells]
    return coloured


def record(model: Model, piece: Placed) -> dict[str, object]:
    """Return a piece as it stands in JSON."""
    fields: dict[str, object] = {"name": piece.name, "cells": list(map(list, piece.cells))}
    if model.separate:
        fields["frame"] = piece.frame
    if isinstance(piece, ColouredPlaced):
        fields["colours"] = piece.colours
    return fields


def names_of(model: Model, placements: Iterable[Placement]) -> list[str]:
    """Return a name for each placement. Copies that have several names get them in turn."""
    used: dict[tuple[int, int], int] = collections.defaultdict(int)  # by piece and entry
    names = []
    for piece, frame, _ in placements:
        entries = model.pieces[piece].entries
        chosen = 0
        if len(entries) > 1:
            ranks = {
                number: _rank(model, entry, used[piece, number])
                for number, entry in enumerate(entries)
                if entry.may_lie_in(frame)
            }
            chosen = min(ranks, key=ranks.__getitem__)
            used[piece, chosen] += 1
        names.append(entries[chosen].name)
    return names


def _rank(model: Model, entry: Entry, used: int) -> tuple[bool, bool, int]:
    """Entries that must still be used come first, and among them the most confined."""
    least, most = entry.count
    sub_frames = len(model.frames) if entry.frames is None else len(entry.frames)
    return used >= most, used >= least, sub_frames
